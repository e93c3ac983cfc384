import { ERROR_LENGTH, receiptOf } from "./results.ts";
import type { Outgoing, Receipt, Send } from "./types.ts";

/** Node's and Bun's codes for a connection that was never made, so that nothing can have arrived. */
const NEVER_CONNECTED = new Set<unknown>([
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "UND_ERR_CONNECT_TIMEOUT",
  "ConnectionRefused",
  "FailedToOpenSocket",
]);
const WRAPPERS = 8;

/** Calls the host's `send` once, and turns whatever it does into a receipt. */
export async function attempt(send: Send, message: Outgoing): Promise<Receipt> {
  try {
    return await receiptOf(await send(message));
  } catch (error) {
    // A timeout or a reset can come after the platform took the message.
    const state = neverConnected(error, WRAPPERS) ? "retry" : "unknown";
    return { state, error: String(error).slice(0, ERROR_LENGTH) };
  }
}

/** Libraries wrap the socket's error: as `cause`, as grammY's `error`, or as Slack's `original`. */
function neverConnected(thrown: unknown, depth: number): boolean {
  if (typeof thrown !== "object" || thrown === null || depth === 0) return false;
  const { code, syscall, cause, error, original, errors } = thrown as Record<string, unknown>;
  if (NEVER_CONNECTED.has(code) || syscall === "connect") return true;
  const isUnconnected = (inner: unknown): boolean => neverConnected(inner, depth - 1);
  // Node tries each of a host's addresses, and reports them together.
  if (Array.isArray(errors) && errors.length > 0) return errors.every(isUnconnected);
  return [cause, error, original].some(isUnconnected);
}

/** Waits that long, or until one of the signals is aborted. */
export function pause(
  seconds: number,
  signals: (AbortSignal | undefined)[] = [],
): Promise<undefined> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      for (const signal of signals) signal?.removeEventListener("abort", done);
      resolve(undefined);
    };
    const timer = setTimeout(done, seconds * 1000);
    for (const signal of signals) signal?.addEventListener("abort", done);
    if (signals.some((signal) => signal?.aborted)) done();
  });
}
