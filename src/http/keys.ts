import { hash, timingSafeEqual } from "node:crypto";
import type { Key, Signature, TenantKey } from "../../schema/caller.ts";
import { SIGNING_PREFIX } from "../../schema/constants.ts";
import { Refused } from "../../schema/problem.ts";
import type { Settings } from "../../schema/settings.ts";
import { openSessionKey } from "./session-keys.ts";
import type { SignedRequest } from "./signatures.ts";

/** Digests all have one length, so comparing them does not reveal how long a key is. */
function digestOf(token: string): Buffer {
  return hash("sha256", token, "buffer");
}

function refuse(detail: string): never {
  throw new Refused("unauthorized", detail);
}

/** Tells which key a request was made with, or refuses it. */
export class Keys {
  readonly #bearers: { key: TenantKey; digest: Buffer }[];
  readonly #signers: TenantKey[];
  readonly #fullKeys: TenantKey[];

  constructor(byTenant: Settings["keys"]) {
    const keys = Object.entries(byTenant).flatMap(([tenant, own]) =>
      own.map(({ key, scope }): TenantKey => ({ tenant, scope, secret: key })),
    );
    const isSigning = (key: TenantKey): boolean => key.secret.startsWith(SIGNING_PREFIX);
    this.#signers = keys.filter(isSigning);
    this.#bearers = keys
      .filter((key) => !isSigning(key))
      .map((key) => ({ key, digest: digestOf(key.secret) }));
    this.#fullKeys = keys.filter((key) => key.scope === "full");
  }

  ofBearer(authorization: string | null, now: number): Key {
    const token = /^bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (!token) refuse("Send a key as `Authorization: Bearer <key>`, or sign the call.");
    const digest = digestOf(token);
    // Every key is compared, so that the time taken does not depend on which one matches.
    const [match] = this.#bearers.filter((bearer) => timingSafeEqual(bearer.digest, digest));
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
