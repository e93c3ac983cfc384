import { SIGNING_PREFIX } from "../../schema/constants.ts";

const HMAC = { name: "HMAC", hash: "SHA-256" };

/** Gives the headers that authenticate one request, such as `GET /v1/stats?days=1`. */
export type Credentials = (request: string, body: string) => Promise<Record<string, string>>;

export function createCredentials(untrimmed: string): Credentials {
  // A key read from a file often ends in a line break, and an unset variable is no key at all.
  const key = untrimmed?.trim();
  if (!key) throw new TypeError("replyonce: the key is missing");
  if (!key.startsWith(SIGNING_PREFIX)) return async () => ({ authorization: `Bearer ${key}` });
  const secret = decodeSecret(key.slice(SIGNING_PREFIX.length));
  return (request, body) => sign(secret, request, body);
}

function decodeSecret(base64: string): Uint8Array<ArrayBuffer> {
  try {
    return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  } catch {
    throw new TypeError(`replyonce: what follows ${SIGNING_PREFIX} in the key must be base64`);
  }
}

/** Standard Webhooks, version 1. */
async function sign(
  secret: Uint8Array<ArrayBuffer>,
  request: string,
  body: string,
): Promise<Record<string, string>> {
  // The standard signs the id but not the URL. With the request in the id, the service refuses
  // these headers on any other.
  const id = `${crypto.randomUUID()} ${request}`;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = await crypto.subtle.importKey("raw", secret, HMAC, false, ["sign"]);
  const content = new TextEncoder().encode(`${id}.${timestamp}.${body}`);
  const signature = new Uint8Array(await crypto.subtle.sign(HMAC, key, content));
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${btoa(String.fromCharCode(...signature))}`,
  };
}
