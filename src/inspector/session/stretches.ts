import type { Entry } from "../../../schema/timeline.ts";

/** Entries that follow each other, in one round or outside any. */
export interface Stretch {
  round: string | undefined;
  entries: [Entry, ...Entry[]];
}

function roundOf(entry: Entry, running: string | undefined): string | undefined {
  switch (entry.type) {
    case "round":
      return entry.id;
    case "run":
    case "completion":
      return running;
    case "decision":
    case "cancel":
      return entry.round ?? running;
    default:
      return entry.round;
  }
}

/**
 * Groups entries by round without reordering them. So a round gets a second stretch if other
 * entries come in between, or if its text is released later. A subagent's entries join the round
 * that was running.
 */
export function stretchesOf(entries: Entry[]): Stretch[] {
  const stretches: Stretch[] = [];
  // The entries may begin inside a round, whose end then comes before any round's start.
  const edge = entries.find(({ type }) => type === "round" || type === "ending");
  let running = edge?.type === "ending" ? edge.round : undefined;
  for (const entry of entries) {
    const round = roundOf(entry, running);
    const last = stretches.at(-1);
    if (last && last.round === round) last.entries.push(entry);
    else stretches.push({ round, entries: [entry] });

    if (entry.type === "round") running = entry.id;
    const isEnd =
      (entry.type === "ending" && entry.action !== "nudge") ||
      (entry.type === "cancel" && entry.round !== undefined);
    if (isEnd && round === running) running = undefined;
  }
  return stretches;
}
