import { timingSafeEqual } from "node:crypto";
import type { Key, Signature, TenantKey } from "../../schema/caller.ts";
import { SIGNING_PREFIX } from "../../schema/constants.ts";
import { Refused } from "../../schema/problem.ts";
import type { ServiceSettings } from "../../schema/settings.ts";
import { openSessionKey } from "./session-keys.ts";
import type { SignedRequest } from "./signatures.ts";

const encoder = new TextEncoder();

/** A token of another length is compared with itself, so the time does not reveal a key's length. */
function isSame(token: Uint8Array, secret: Uint8Array): boolean {
  const isAsLong = token.length === secret.length;
  return timingSafeEqual(token, isAsLong ? secret : token) && isAsLong;
}

function refuse(detail: string): never {
  throw new Refused("unauthorized", detail);
}

/** Tells which key a request was made with, or refuses it. */
export class Keys {
  readonly #bearers: { key: TenantKey; bytes: Uint8Array }[];
  readonly #signers: TenantKey[];
  readonly #fullKeys: TenantKey[];

  constructor(byTenant: ServiceSettings["keys"]) {
    const keys = Object.entries(byTenant).flatMap(([tenant, own]) =>
      own.map(({ key, scope }): TenantKey => ({ tenant, scope, secret: key })),
    );
    const isSigning = (key: TenantKey): boolean => key.secret.startsWith(SIGNING_PREFIX);
    this.#signers = keys.filter(isSigning);
    this.#bearers = keys
      .filter((key) => !isSigning(key))
      .map((key) => ({ key, bytes: encoder.encode(key.secret) }));
    this.#fullKeys = keys.filter((key) => key.scope === "full");
  }

  ofBearer(authorization: string | null, now: number): Key {
    const token = /^bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (!token) refuse("Send a key as `Authorization: Bearer <key>`, or sign the call.");
    const bytes = encoder.encode(token);
    // Every key is compared, so that the time taken does not depend on which one matches.
    const [match] = this.#bearers.filter((bearer) => isSame(bytes, bearer.bytes));
    if (match) return match.key;

    const { tenant, session, expiresAt } =
      openSessionKey(token, this.#fullKeys) ?? refuse("This key is not known.");
    if (now >= expiresAt) {
      refuse(`This session key expired at ${new Date(expiresAt).toISOString()}.`);
    }
    return { tenant, scope: "session", session };
  }

  ofSignature(request: SignedRequest): { key: TenantKey; signature: Signature } {
    for (const key of this.#signers) {
      const signature = request.signatureBy(key.secret);
      if (signature) return { key, signature };
    }
    return refuse("The signature matches no key.");
  }
}
