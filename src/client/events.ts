import { limits, SIGNING_PREFIX } from "../../schema/constants.ts";
import type { PushedEvent } from "../../schema/events.ts";
import { ReplyonceError } from "./error.ts";

/**
 * A request as its receiver got it, and the secret to check it with.
 *
 * @example
 * const received: ReceivedEvent = { secret, headers: request.headers, body: await request.text() };
 */
export interface ReceivedEvent {
  /** The tenant's `secret` in `REPLYONCE_WEBHOOKS`. */
  secret: string;
  /** A `Headers`, or a plain object such as Node's `request.headers`. */
  headers: { get(name: string): string | null } | Record<string, string | string[] | undefined>;
  /** Exactly as it arrived. JSON that was parsed and written again has another signature. */
  body: string | Uint8Array | ArrayBuffer;
}

const HMAC = { name: "HMAC", hash: "SHA-256" };

/**
 * Checks that a pushed event came from replyonce in the last five minutes, by Standard Webhooks, and
 * returns it. Otherwise it throws a `ReplyonceError` with the code `unauthorized`. An event can
 * arrive twice, and then has the same `id`.
 *
 * @example
 * const event = await verifyEvent({ secret, headers: request.headers, body: await request.text() });
 * if (event.type === "attention.added") console.warn(event.data.kind, event.data.session);
 */
export async function verifyEvent(received: ReceivedEvent): Promise<PushedEvent & { id: string }> {
  const key = await crypto.subtle.importKey("raw", secretOf(received), HMAC, false, ["verify"]);
  const body = bodyOf(received);
  const id = headerOf(received, "webhook-id");
  const seconds = headerOf(received, "webhook-timestamp");
  const signatures = headerOf(received, "webhook-signature").split(" ");
  if (!(Math.abs(Date.now() / 1000 - Number(seconds)) <= limits.signatureSeconds)) {
    refuse("The event's `webhook-timestamp` is not within 5 minutes of this machine's time.");
  }

  const content = new TextEncoder().encode(`${id}.${seconds}.${body}`);
  for (const signature of signatures) {
    const bytes = signature.startsWith("v1,") && fromBase64(signature.slice("v1,".length));
    if (bytes && (await crypto.subtle.verify(HMAC, key, bytes, content))) {
      return { ...JSON.parse(body), id };
    }
  }
  return refuse("The event's signature does not match its body and this secret.");
}

function secretOf({ secret }: ReceivedEvent): Uint8Array<ArrayBuffer> {
  const given = secret?.trim() ?? "";
  const bytes = given.startsWith(SIGNING_PREFIX) && fromBase64(given.slice(SIGNING_PREFIX.length));
  if (bytes && bytes.length > 0) return bytes;
  throw new TypeError(`replyonce: the secret must be ${SIGNING_PREFIX} and then base64`);
}

function bodyOf({ body }: ReceivedEvent): string {
  if (typeof body === "string") return body;
  if (body?.byteLength !== undefined) return new TextDecoder().decode(body);
  throw new TypeError("replyonce: the body must be the request's own text or bytes, not parsed");
}

function headerOf({ headers }: ReceivedEvent, name: string): string {
  const value =
    typeof headers.get === "function"
      ? headers.get(name)
      : Object.entries(headers).find(([given]) => given.toLowerCase() === name)?.[1];
  return value ? [value].flat().join(" ") : refuse(`The event has no \`${name}\` header.`);
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  } catch {
    return undefined;
  }
}

function refuse(message: string): never {
  throw new ReplyonceError("unauthorized", message);
}
