import type { CitedRow, Entry } from "../../schema/timeline.ts";
import type { Reads } from "./reads.ts";

export type TimelineReads = Pick<Reads, "timeline">;

export interface Range {
  entries: Entry[];
  cited: CitedRow[];
}

const LARGEST_PAGE = 1_000;

export async function countEntries(reads: TimelineReads, session: string): Promise<number> {
  return (await reads.timeline({ session, limit: 1 })).total;
}

/**
 * Reads the entries after `start`, up to `last`. That may take several requests, since a page of
 * long texts ends early.
 */
export async function readRange(
  reads: TimelineReads,
  session: string,
  start: number,
  last: number,
): Promise<Range> {
  const range: Range = { entries: [], cited: [] };
  for (let after = start; after < last; ) {
    const limit = Math.min(LARGEST_PAGE, last - after);
    const { entries, cited = [], next } = await reads.timeline({ session, after, limit });
    range.entries.push(...entries);
    range.cited.push(...cited);
    if (next === undefined || entries.length === 0) break;
    after = next;
  }
  return range;
}
