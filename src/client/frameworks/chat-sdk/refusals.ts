// What an adapter's error says about the message. Adapters each bring their own copy of the error
// classes, and some pass on their platform's, so errors are told apart by their fields.
import type { SendResult } from "../../index.ts";

interface AdapterError {
  message?: string;
  code?: string;
  status?: number;
  retryAfter?: number;
  retryAfterMs?: number;
  /** Slack's answer. */
  data?: { error?: string };
  /** What the HTTP client threw, from the Chat SDK's adapters and from Slack's client. */
  originalError?: AdapterError;
  original?: AdapterError;
}

const RATE_LIMITED = new Set(["RATE_LIMITED", "slack_webapi_rate_limited_error"]);
const REFUSED = new Set([
  "ADAPTER_NOT_FOUND",
  "AUTH_FAILED",
  "INVALID_THREAD_ID",
  "NOT_FOUND",
  "NOT_IMPLEMENTED",
  "PERMISSION_DENIED",
  "VALIDATION_ERROR",
  "slack_webapi_platform_error",
]);
/** Slack gives these in the form of a refusal, although it may have posted the message. */
const SLACK_FAULTS = new Set(["fatal_error", "internal_error", "request_timeout"]);

/** Throws where the message may have arrived. */
export function resultOf(thrown: unknown): SendResult {
  const error: AdapterError = Object(thrown);
  const { code = "", message = "", data } = error;
  const inner = error.originalError ?? error.original;
  const status = error.status ?? inner?.status ?? 0;
  if (RATE_LIMITED.has(code) || status === 429 || data?.error === "service_unavailable") {
    return { state: "retry", afterSeconds: waitOf(error) };
  }
  // Telegram refuses an edit that changes nothing.
  if (message.includes("message is not modified")) return {};
  const isRefused = REFUSED.has(code) || (status >= 400 && status < 500 && status !== 408);
  if (isRefused && !SLACK_FAULTS.has(data?.error ?? "")) return { state: "failed", error: message };
  // The bot looks in `cause` for a connection that was never made, which is safe to try again.
  throw inner ? new Error(message, { cause: inner }) : thrown;
}

function waitOf({ retryAfter, retryAfterMs, message = "" }: AdapterError): number | undefined {
  if (retryAfterMs !== undefined) return retryAfterMs / 1000;
  // Discord's adapter only quotes the platform's answer.
  const quoted = /"retry_after":\s*([\d.]+)/.exec(message)?.[1];
  return retryAfter ?? (quoted === undefined ? undefined : Number(quoted));
}
