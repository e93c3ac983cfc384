import { between, eq, gt, lt, sql } from "drizzle-orm";
import { limits } from "../../schema/constants.ts";
import type { Query } from "../../schema/reads.ts";
import type { Records, SessionRecord } from "../../schema/state.ts";
import { sessions, tables } from "../../schema/tables/index.ts";
import { type Database, read } from "./database.ts";
import { bytesIn, inSession, rowBytes, selectRecords } from "./sql.ts";

const { rounds, withheld, endings, runs, completions, decisions, cancels } = tables;

/** The tables whose records are entries of the timeline, and how large each record is. */
const SIZES = {
  rounds: bytesIn(rounds.inbound, rounds.announces, rounds.startedFor, rounds.advised),
  messages: rowBytes,
  withheld: bytesIn(withheld.text, withheld.files, withheld.payload),
  endings: bytesIn(endings.answer),
  runs: bytesIn(runs.label, runs.task, runs.children),
  completions: bytesIn(completions.findings, completions.verdict),
  decisions: bytesIn(decisions.evidence),
  cancels: bytesIn(cancels.runs, cancels.madeDue),
};

type Entered = keyof typeof SIZES;
const entered = Object.keys(SIZES) as Entered[];

export interface TimelinePage {
  session: SessionRecord | undefined;
  records: { [T in Entered]: Records[T][] };
  /** The next page's `after`, if there is one. */
  next?: number;
  /** The earlier page's `before`, if there is one. */
  previous?: number;
}

/**
 * The entries that follow `after`, or else those that come just before `before`. It reads up to a
 * count and a number of bytes, and always the nearest entry.
 */
export async function readTimelinePage(
  db: Database,
  key: string,
  { after, before, limit }: Query<"timeline">,
): Promise<TimelinePage> {
  // Erasing leaves gaps among the entries, so a page's ends cannot be worked out from the query.
  const sizes = entered.map((name) => {
    const { entry } = tables[name];
    const isBefore = before === undefined ? undefined : lt(entry, before);
    return sql`select entry, ${SIZES[name]} as size from ${tables[name]}
      where ${inSession(name, key, gt(entry, after), isBefore)}`;
  });
  const order = before === undefined ? sql`order by entry` : sql`order by entry desc`;
  const [nearest] = await read(db, [
    db
      .select({ entry: sql<number>`entry`, used: sql<number>`sum(size) over (${order}) - size` })
      .from(sql`(${sql.join(sizes, sql` union all `)} ${order} limit ${limit + 1})`),
  ]);
  const fitting = nearest.slice(0, limit).filter(({ used }) => used < limits.pageBytes);
  const ends = [fitting[0]?.entry ?? 0, fitting.at(-1)?.entry ?? 0];
  const [first, last] = [Math.min(...ends), Math.max(...ends)];
  const [[session], ...lists] = await read(db, [
    db.select().from(sessions).where(eq(sessions.key, key)),
    ...entered.map((name) =>
      selectRecords(db, name, inSession(name, key, between(tables[name].entry, first, last))),
    ),
  ]);
  const records = Object.fromEntries(entered.map((name, index) => [name, lists[index]]));
  const page = { session, records: records as TimelinePage["records"] };
  if (fitting.length === nearest.length) return page;
  return before === undefined ? { ...page, next: last } : { ...page, previous: first };
}
