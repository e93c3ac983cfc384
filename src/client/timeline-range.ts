import type { CitedRow, CitedRun, Entry } from "../../schema/timeline.ts";
import type { Reads } from "./reads.ts";

export type TimelineReads = Pick<Reads, "timeline">;

export interface Range {
  entries: Entry[];
  cited: CitedRow[];
  citedRuns: CitedRun[];
}

export const EMPTY_RANGE: Range = { entries: [], cited: [], citedRuns: [] };

export function joined(earlier: Range, later: Range): Range {
  return {
    entries: earlier.entries.concat(later.entries),
    cited: earlier.cited.concat(later.cited),
    citedRuns: earlier.citedRuns.concat(later.citedRuns),
  };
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
  let range = EMPTY_RANGE;
  for (let after = start; after < last; ) {
    const limit = Math.min(LARGEST_PAGE, last - after);
    const page = await reads.timeline({ session, after, limit });
    const { cited = [], citedRuns = [], next } = page;
    // Where some entries have been erased, a page reaches further than its length.
    const entries = page.entries.filter(({ entry }) => entry <= last);
    range = joined(range, { entries, cited, citedRuns });
    if (next === undefined || entries.length === 0) break;
    after = next;
  }
  return range;
}
