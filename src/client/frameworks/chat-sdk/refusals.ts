// What an adapter's error says about the message. Adapters each bring their own copy of the error
// classes, and some pass on their platform's, so errors are told apart by their fields.
import type { SendResult } from "../../index.ts";
import { receiptOfThrown } from "../../sending/thrown.ts";

interface AdapterError {
  message?: string;
  code?: string;
  status?: number;
  /** Slack's answer. */
  data?: { error?: string };
  /** What the HTTP client threw, from the Chat SDK's adapters and from Slack's client. */
  originalError?: AdapterError;
  original?: AdapterError;
}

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

/** Throws what the bot can judge by itself, and its owner should see. A known wait is routine. */
export function resultOf(thrown: unknown): SendResult {
  const error: AdapterError = Object(thrown);
  const { code = "", message = "", data } = error;
  const status = error.status ?? (error.originalError ?? error.original)?.status ?? 0;
  const { state, afterSeconds } = receiptOfThrown(thrown);
  // Discord's adapter only quotes the platform's answer.
  const quoted = status === 429 ? /"retry_after":\s*([\d.]+)/.exec(message)?.[1] : undefined;
  const wait = quoted === undefined ? afterSeconds : Number(quoted);
  if (wait !== undefined || data?.error === "service_unavailable")
    return { state: "retry", afterSeconds: wait };
  if (state === "retry") throw thrown;
  // Telegram refuses an edit that changes nothing.
  if (message.includes("message is not modified")) return {};
  const isRefused = REFUSED.has(code) || (status >= 400 && status < 500);
  if (isRefused && !SLACK_FAULTS.has(data?.error ?? "")) return { state: "failed", error: message };
  throw thrown;
}
