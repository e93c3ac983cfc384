// Reads what a host's `send` returned. Many hosts return the platform's own answer as it came.
import { limits } from "../../../schema/constants.ts";
import type { Id } from "../types.ts";
import type { Receipt, SendResult } from "./types.ts";

export const ERROR_LENGTH = 1_000;
const STATES: readonly Receipt["state"][] = ["delivered", "failed", "unknown", "retry"];
export const RATE_LIMIT = /rate.?limit|too.many.requests/i;
/** Slack's names for a fault on its side, which may come after it took the message. */
const SERVER_FAULT = /^(internal_error|fatal_error|request_timeout|service_unavailable)$/;
const REFUSAL = /^(fail|error|reject|refus|undeliver)/;

/** A `SendResult`, or the JSON of a platform such as Slack or Telegram. */
interface Returned extends SendResult {
  ok?: unknown;
  error_code?: number;
  description?: string;
  parameters?: { retry_after?: number };
  /** Discord's rate limit. */
  retry_after?: number;
}

export async function receiptOf(returned: unknown): Promise<Receipt> {
  const result = await resultOf(returned);
  const state = stateOf(result);
  const ownId = state === "delivered" ? idIn(result) : undefined;
  const error = result.error ?? (result.ok === false ? result.description : undefined);
  const delay = result.afterSeconds ?? result.parameters?.retry_after ?? result.retry_after;
  return {
    state,
    afterSeconds: state === "retry" ? toDelay(delay) : undefined,
    platformMessageId: result.platformMessageId ?? ownId,
    error: error ? messageOf(error).slice(0, ERROR_LENGTH) : undefined,
  };
}

async function resultOf(returned: unknown): Promise<Returned> {
  if (returned === false) return { state: "failed", error: "The send returned false." };
  const response: Partial<Response> & { statusCode?: number } = Object(returned);
  const { statusCode, status = statusCode, headers } = response;
  if (typeof status !== "number" || !headers) return Object(returned);
  // Slack refuses with a 200, and Telegram gives its wait in the body.
  const body: Returned = Object(await response.json?.().catch(() => undefined));
  const refusal = body.ok === false ? body : undefined;
  const afterSeconds = toDelay(retryAfterIn(headers));
  if (status < 300)
    return refusal ? { ...refusal, afterSeconds } : { platformMessageId: idIn(body) };
  const error = refusal?.error ?? refusal?.description ?? `HTTP ${status}`;
  return { ...refusal, state: stateOfStatus(status), afterSeconds, error };
}

function stateOf(result: Returned): Receipt["state"] {
  const { state, ok, error, error_code: status, retry_after, platformMessageId } = result;
  const word = String(state ?? "").toLowerCase();
  const known = STATES.find((one) => one === word);
  if (known) return known;
  if (RATE_LIMIT.test(word) || typeof retry_after === "number") return "retry";
  const isError = ok === false || (Boolean(error) && !ok && !word && !platformMessageId);
  // Any other word is the platform's own for a message that it took, such as "sent" or "queued".
  if (!isError) return REFUSAL.test(word) ? "failed" : "delivered";
  if (status !== undefined) return stateOfStatus(status);
  if (RATE_LIMIT.test(messageOf(error))) return "retry";
  return SERVER_FAULT.test(String(error)) ? "unknown" : "failed";
}

/** As Slack, Telegram and Discord name it. Without it a draft cannot be edited, and its text goes out twice. */
function idIn(answer: object): Id | undefined {
  const { ts, message_id, result, id } = Object(answer);
  const found = ts ?? message_id ?? result?.message_id ?? id;
  const isId =
    typeof found === "string"
      ? found !== "" && found.length <= limits.idLength
      : Number.isSafeInteger(found);
  return isId ? found : undefined;
}

function messageOf(error: unknown): string {
  return String(Object(error).message ?? error);
}

/** A 503 says that the request was not handled. After another 5xx, it may have been. */
export function stateOfStatus(status: number): Receipt["state"] {
  if ([408, 429, 503].includes(status)) return "retry";
  return status >= 500 && status < 600 ? "unknown" : "failed";
}

/** `headers` are fetch's, or a plain object as Node's. */
export function retryAfterIn(headers: unknown): unknown {
  const fields = Object(headers);
  return typeof fields.get === "function" ? fields.get("retry-after") : fields["retry-after"];
}

/** Hosts pass on a `Retry-After` header as it came: a string, or missing. */
export function toDelay(written: unknown): number | undefined {
  const seconds = Number(written ?? Number.NaN);
  return seconds >= 0 ? Math.min(seconds, limits.delaySeconds) : undefined;
}
