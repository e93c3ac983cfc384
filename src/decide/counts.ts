import type { Draft } from "./draft.ts";

const HOUR = 3_600_000;

/** Adds the call's decisions to the session's counts. */
export function count(draft: Draft): void {
  if (draft.notes.length === 0) return;
  const { session } = draft;
  const hour = Math.max(session.hour, draft.now - (draft.now % HOUR));
  const isNewHour = hour > session.hour;
  if (isNewHour && session.hour > 0) {
    draft.add("tallies", { id: `${session.hour}`, hour: session.hour, counts: session.hourCounts });
  }
  const counts = { ...session.counts };
  const hourCounts = isNewHour ? {} : { ...session.hourCounts };
  for (const { reason } of draft.notes) {
    counts[reason] = (counts[reason] ?? 0) + 1;
    hourCounts[reason] = (hourCounts[reason] ?? 0) + 1;
  }
  draft.update({ counts, hour, hourCounts });
}
