import type { Draft } from "./draft.ts";

/**
 * Counts are kept by the quarter hour, since midnight in every time zone falls on a quarter hour.
 */
const PERIOD = 15 * 60_000;

/** Adds the call's decisions to the session's counts. */
export function count(draft: Draft): void {
  if (draft.notes.length === 0) return;
  const { session } = draft;
  const period = Math.max(session.period, draft.now - (draft.now % PERIOD));
  const isNewPeriod = period > session.period;
  if (isNewPeriod && session.period > 0) {
    const ended = { period: session.period, counts: session.periodCounts };
    draft.add("tallies", { id: `${session.period}`, ...ended });
  }
  const counts = { ...session.counts };
  const periodCounts = isNewPeriod ? {} : { ...session.periodCounts };
  for (const { reason } of draft.notes) {
    counts[reason] = (counts[reason] ?? 0) + 1;
    periodCounts[reason] = (periodCounts[reason] ?? 0) + 1;
  }
  draft.update({ counts, period, periodCounts });
}
