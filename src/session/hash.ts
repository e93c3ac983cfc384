import { hash } from "node:crypto";
import type { SessionAddress } from "../../schema/state.ts";

/**
 * A hash of 132 bits. Session keys and fingerprints are both stored, so this function must never
 * change.
 */
function digestOf(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 22);
}

/** A session's key is a hash, because a Durable Object's name holds at most 1,024 bytes. */
export function addressOf(tenant: string, name: string): SessionAddress {
  return { key: digestOf(JSON.stringify([tenant, name])), tenant, name };
}

function inKeyOrder(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A field added later must be absent by default, or calls from before it would stop matching. */
export function fingerprintOf(content: object): string {
  return digestOf(JSON.stringify(content, inKeyOrder));
}
