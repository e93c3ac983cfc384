import { limits } from "../../../schema/constants.ts";
import type { Outgoing, Receipt, Send } from "./types.ts";

const ERROR_LENGTH = 1_000;
const DEFAULT_RETRY_SECONDS = 1;
const STATES: readonly Receipt["state"][] = ["delivered", "failed", "unknown", "retry"];

/** Calls the host's `send` once, and turns whatever it does into a receipt. */
export async function attempt(send: Send, message: Outgoing): Promise<Receipt> {
  try {
    const result = (await send(message)) ?? {};
    const written = String(result.state ?? "delivered").toLowerCase();
    const state = STATES.find((known) => known === written);
    // The service would refuse that receipt, and the outbox would then send the message again.
    if (!state) throw new TypeError(`send returned a state that is not ${STATES.join(", ")}`);
    return {
      state,
      afterSeconds: state === "retry" ? toDelay(result.afterSeconds) : undefined,
      platformMessageId: result.platformMessageId ?? undefined,
      error: result.error ? String(result.error).slice(0, ERROR_LENGTH) : undefined,
    };
  } catch (error) {
    // A timeout or a reset can come after the platform took the message.
    return { state: "unknown", error: String(error).slice(0, ERROR_LENGTH) };
  }
}

/** Hosts pass on a `Retry-After` header as it came: a string, or missing. */
function toDelay(written: unknown): number {
  const seconds = Number(written ?? Number.NaN);
  return seconds >= 0 ? Math.min(seconds, limits.delaySeconds) : DEFAULT_RETRY_SECONDS;
}

/** Waits that long, or until the signal is aborted. */
export function pause(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, seconds * 1000);
    if (signal?.aborted) done();
    else signal?.addEventListener("abort", done);
  });
}
