// A session key is stored nowhere. It holds its session and its expiry, sealed with the key that
// made it, so it stops working as soon as that key leaves REPLYONCE_KEYS.
import { createHmac } from "node:crypto";
import type { TenantKey } from "../../schema/caller.ts";
import { isSameSecret } from "./signatures.ts";

const SESSION_KEY = /^ros_([\w-]+)\.([\w-]+)$/;

export interface Claims {
  session: string;
  /** In Unix milliseconds. */
  expiresAt: number;
}

/**
 * The HMAC that proves who made a session key. It uses a signing key as text, while `sign` decodes
 * it first, so a seal can never be used as a call's signature.
 */
function sealOf({ tenant, secret }: TenantKey, encodedClaims: string): string {
  const content = JSON.stringify(["session key", tenant, encodedClaims]);
  return createHmac("sha256", secret).update(content).digest("base64url");
}

export function makeSessionKey(maker: TenantKey, { session, expiresAt }: Claims): string {
  const encoded = Buffer.from(JSON.stringify([session, expiresAt])).toString("base64url");
  return `ros_${encoded}.${sealOf(maker, encoded)}`;
}

/**
 * Returns a session key's claims and tenant, or undefined unless one of `makers` made the token.
 */
export function openSessionKey(
  token: string,
  makers: TenantKey[],
): (Claims & { tenant: string }) | undefined {
  const [, encoded, seal] = SESSION_KEY.exec(token) ?? [];
  if (!encoded || !seal) return undefined;
  const maker = makers.find((key) => isSameSecret(seal, sealOf(key, encoded)));
  if (!maker) return undefined;
  const [session, expiresAt] = JSON.parse(Buffer.from(encoded, "base64url").toString());
  return { tenant: maker.tenant, session, expiresAt };
}
