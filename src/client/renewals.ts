export const DEFAULT_LEASE_SECONDS = 30;
/** Two renewals in a row may fail before the lease lapses. */
const RENEWALS_A_LEASE = 3;
const SHORTEST_INTERVAL_MS = 50;
/** A session's object is evicted after 10 idle seconds, and the next call would wait for its load. */
const LONGEST_INTERVAL_MS = 8_000;

/** Keeps a lease alive, until the function that it returns is called. */
export function renewEvery(
  leaseSeconds: number | undefined,
  renew: () => Promise<unknown>,
): () => void {
  const share = ((leaseSeconds ?? DEFAULT_LEASE_SECONDS) * 1000) / RENEWALS_A_LEASE;
  const interval = Math.min(Math.max(share, SHORTEST_INTERVAL_MS), LONGEST_INTERVAL_MS);
  const timer = setInterval(() => void renew(), interval);
  // Node's timers keep a process alive, and a Worker's are plain numbers.
  (timer as { unref?(): void }).unref?.();
  return () => clearInterval(timer);
}
