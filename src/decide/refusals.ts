import { Refused } from "../../schema/refused.ts";

export function conflict(key: string): Refused {
  return new Refused("idempotency-conflict", `This ${key} was already used with other content.`);
}

/** Refuses a call that reuses the key of a stored one, unless it is the same call. */
export function requireReplay(
  stored: { fingerprint: string | null },
  call: { fingerprint: string },
  key: string,
): void {
  if (stored.fingerprint !== call.fingerprint) throw conflict(key);
}

/** A 400 for a field that is well formed, but cannot be right in this session. */
export function invalidField(pointer: string, detail: string): Refused {
  return new Refused("invalid-request", `${pointer}: ${detail}`, { errors: [{ pointer, detail }] });
}
