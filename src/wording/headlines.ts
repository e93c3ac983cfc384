// The three counts that the page and the command show first. Each is a sum over some reasons.

import type { Counts } from "../../schema/tables/sessions.ts";

export function sumOf(parts: { counts: Counts }[]): Counts {
  const total: Counts = {};
  for (const [reason, count] of parts.flatMap(({ counts }) => Object.entries(counts))) {
    total[reason] = (total[reason] ?? 0) + count;
  }
  return total;
}

export interface Headline {
  id: "duplicates" | "rescued" | "skipped";
  label: string;
  /** Exactly what is counted. */
  meaning: string;
  reasons: string[];
  count: number;
}

const HEADLINES: Omit<Headline, "count">[] = [
  {
    id: "duplicates",
    label: "Duplicates stopped",
    meaning: "Repeats, and notes written after the reply, that were withheld.",
    reasons: ["duplicate", "scratchpad"],
  },
  {
    id: "rescued",
    label: "Replies rescued",
    meaning: "Replies that no send tool or block carried, and fallbacks for untold results.",
    reasons: ["bare", "fallback"],
  },
  {
    id: "skipped",
    label: "Announces skipped",
    meaning: "Subagent results that the user already had, so the parent was not prompted.",
    reasons: ["already-delivered", "already-summarised"],
  },
];

/** These count decisions as they were made. A later release or failed send takes none back. */
export function headlines(counts: Counts): Headline[] {
  return HEADLINES.map((headline) => ({
    ...headline,
    count: headline.reasons.reduce((sum, reason) => sum + (counts[reason] ?? 0), 0),
  }));
}
