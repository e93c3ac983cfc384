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
  id: "stopped" | "caught" | "skipped";
  label: string;
  /** Exactly what is counted. */
  meaning: string;
  reasons: string[];
  count: number;
}

const HEADLINES: Omit<Headline, "count">[] = [
  {
    id: "stopped",
    label: "Repeats and notes stopped",
    meaning: "Texts that repeated a reply, or were the agent's notes beside one.",
    reasons: ["duplicate", "scratchpad"],
  },
  {
    id: "caught",
    label: "Missed replies caught",
    meaning: "Answers left outside a <message> block, and lines for results that were not told.",
    reasons: ["bare", "fallback"],
  },
  {
    id: "skipped",
    label: "Announces skipped",
    meaning: "Subagent results that the user already had, so the parent was not prompted.",
    reasons: ["already-delivered", "already-summarised"],
  },
];

/** A later release or failed send takes no count back, so a label names a decision and no arrival. */
export function headlines(counts: Counts): Headline[] {
  return HEADLINES.map((headline) => ({
    ...headline,
    count: headline.reasons.reduce((sum, reason) => sum + (counts[reason] ?? 0), 0),
  }));
}
