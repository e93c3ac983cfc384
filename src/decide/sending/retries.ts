// When a send is tried again. The client follows the same rule while the service is down.
import { limits } from "../../../schema/constants.ts";

const LONGEST_BACKOFF_SECONDS = 60;
/** A platform's own wait is stretched to this share of the backoff, or "retry in 0 s" would spin. */
const LEAST_SHARE_OF_BACKOFF = 1 / 16;
/** Without a pause, the second try would meet the same broken connection. */
const SECONDS_AFTER_DOUBT = 0.5;

/** A row's earlier tries. Waiting behind another row is not one. */
export interface Tries {
  /** When the row was recorded. */
  at: number;
  /** Tries that definitely did not arrive. */
  retries: number;
  /** Tries that may have arrived. */
  doubts: number;
}

interface Outcome {
  state: "delivered" | "failed" | "unknown" | "retry";
  afterSeconds?: number;
}

/** How long to wait before the next try. Undefined where this one was the last. */
export function secondsToNextTry(tries: Tries, outcome: Outcome, now: number): number | undefined {
  if (outcome.state === "unknown") return tries.doubts === 0 ? SECONDS_AFTER_DOUBT : undefined;
  if (outcome.state !== "retry") return undefined;
  // The count matters for a row that spent its hour waiting in line.
  const isSpent =
    now - tries.at >= limits.retrySeconds * 1000 && tries.retries + 1 >= limits.retries;
  if (isSpent) return undefined;
  const backoff = 2 ** tries.retries;
  const least = Math.min(backoff * LEAST_SHARE_OF_BACKOFF, LONGEST_BACKOFF_SECONDS);
  return Math.max(outcome.afterSeconds ?? Math.min(backoff, LONGEST_BACKOFF_SECONDS), least);
}

export function withTry({ at, retries, doubts }: Tries, { state }: Outcome): Tries {
  return {
    at,
    retries: retries + Number(state === "retry"),
    doubts: doubts + Number(state === "unknown"),
  };
}
