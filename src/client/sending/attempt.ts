import { receiptOf } from "./results.ts";
import { receiptOfThrown } from "./thrown.ts";
import type { Outgoing, Receipt, Send } from "./types.ts";

/** Calls the host's `send` once, and turns whatever it does into a receipt. */
export async function attempt(send: Send, message: Outgoing): Promise<Receipt> {
  try {
    return await receiptOf(await send(message));
  } catch (error) {
    return receiptOfThrown(error);
  }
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
