// Decides from a receiver's answers whether to carry on, slow down or give up, as Standard Webhooks
// recommends.
import type { Receiver } from "../store/receivers.ts";
import type { Failure } from "./post.ts";

const DAY_MS = 86_400_000;
const GONE = 410;
/** These say that the receiver is overloaded, so they slow down all of its events. */
const OVERLOADED = [429, 502, 504];
const FIRST_PAUSE_MS = 5_000;
const LONGEST_PAUSE_MS = 5 * 60_000;
/** A mistaken `Retry-After` must not silence a receiver for good. */
const LONGEST_RETRY_AFTER_MS = DAY_MS;
/** Time alone is not enough to give up, since the service may have been off for most of it. */
const GIVE_UP = { afterMs: 3 * DAY_MS, failures: 10 };

export type Standing = Omit<Receiver, "tenant" | "setting" | "dropped">;

/**
 * A receiver's standing after some posts. `outcomes` has `undefined` for each event that it took,
 * and `jitter` is a random number from 0 to 1.
 */
export function standingAfter(
  before: Standing,
  outcomes: (Failure | undefined)[],
  now: number,
  jitter: number,
): Standing {
  const faults = outcomes.filter((outcome) => outcome !== undefined);
  const tookNone = faults.length === outcomes.length;
  const failures = tookNone ? before.failures + 1 : 0;
  const failingSince = tookNone ? (before.failingSince ?? now) : null;
  const gone = faults.find(({ status }) => status === GONE);
  const isHopeless = failures >= GIVE_UP.failures && now - (failingSince ?? now) >= GIVE_UP.afterMs;
  const pauseMs = Math.max(0, ...faults.map((fault) => pauseFor(fault, failures, jitter)));
  return {
    triedAt: now,
    failures,
    failingSince,
    error: (gone ?? faults.at(-1))?.message ?? null,
    pausedUntil: pauseMs > 0 ? now + Math.ceil(pauseMs) : null,
    stoppedAt: gone || isHopeless ? now : null,
  };
}

function pauseFor({ status, retryAfterMs = 0 }: Failure, failures: number, jitter: number): number {
  const asked = Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS);
  // Any other status may be about the one event, which must not hold up the rest.
  if (status !== undefined && !OVERLOADED.includes(status)) return asked;
  const backoff = Math.min(FIRST_PAUSE_MS * 2 ** Math.max(0, failures - 1), LONGEST_PAUSE_MS);
  return Math.max(asked, backoff * (1 + jitter / 4));
}

export function mayPost({ stoppedAt, pausedUntil }: Standing, now: number): boolean {
  return stoppedAt === null && (pausedUntil ?? 0) <= now;
}
