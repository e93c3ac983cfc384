// Posts one event to its receiver, signed as Standard Webhooks.
import { hash } from "node:crypto";
import type { PushedEvent } from "../../schema/events.ts";
import type { Webhook } from "../../schema/settings.ts";
import { timeView } from "../../schema/views.ts";
import { sign } from "../http/signatures.ts";
import { itemView } from "../store/attention.ts";
import type { Push } from "../store/pushes.ts";

/** Standard Webhooks recommends 15 to 30. */
const TIMEOUT_SECONDS = 15;

/** Why the receiver did not take an event. It never quotes the URL, which may hold a secret. */
export interface Failure {
  message: string;
  /** Absent where the receiver did not answer. */
  status?: number;
  retryAfterMs?: number;
}

/** `Retry-After` is a number of seconds or a date. Anything else is ignored. */
function retryAfterOf({ headers }: Response): number | undefined {
  const given = headers.get("retry-after") ?? "";
  const wait = Number.isNaN(Number(given)) ? Date.parse(given) - Date.now() : Number(given) * 1000;
  return wait > 0 ? wait : undefined;
}

function eventOf({ type, at, data }: Push): PushedEvent {
  const timestamp = timeView(at);
  return { type, timestamp, data: type === "attention.added" ? itemView(data) : JSON.parse(data) };
}

/** An event's `webhook-id`. It is the same on every try, so that a receiver can drop a repeat. */
function idOf({ sessionKey, id, at }: Push): string {
  return `msg_${hash("sha256", JSON.stringify([sessionKey, id, at])).slice(0, 32)}`;
}

export async function postEvent(
  { url, secret }: Webhook,
  push: Push,
): Promise<Failure | undefined> {
  const body = JSON.stringify(eventOf(push));
  const id = idOf(push);
  const seconds = Math.floor(Date.now() / 1000);
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": `${seconds}`,
    "webhook-signature": sign(secret, id, seconds, body),
  };
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    // A redirect would send the event to a server that the operator never chose.
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      signal,
      redirect: "manual",
    });
    await response.body?.cancel();
    if (response.ok) return undefined;
    const { status } = response;
    const message = `The receiver answered HTTP ${status}.`;
    return { message, status, retryAfterMs: retryAfterOf(response) };
  } catch {
    const fault = signal.aborted ? `did not answer in ${TIMEOUT_SECONDS} s` : "cannot be reached";
    return { message: `The receiver ${fault}.` };
  }
}
