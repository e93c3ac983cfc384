import type { ReadAnswer } from "../../schema/reads.ts";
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

/** The number of a session's latest entry, or 0. Erased entries leave gaps, so it is no count. */
export async function lastEntryOf(reads: TimelineReads, session: string): Promise<number> {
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

/** Reads the `count` entries that end at `last`. `after` is 0 where there are no earlier ones. */
export async function readBack(
  reads: TimelineReads,
  session: string,
  last: number,
  count: number,
): Promise<{ range: Range; after: number }> {
  let range = EMPTY_RANGE;
  let before: number | undefined = last + 1;
  while (before !== undefined && range.entries.length < count) {
    const limit = Math.min(LARGEST_PAGE, count - range.entries.length);
    const page: ReadAnswer<"timeline"> = await reads.timeline({ session, before, limit });
    range = joined({ ...EMPTY_RANGE, ...page }, range);
    before = page.previous;
  }
  return { range, after: before === undefined ? 0 : before - 1 };
}
