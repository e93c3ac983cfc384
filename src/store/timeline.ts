import { eq, gt, lte, type SQL, sql } from "drizzle-orm";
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
  next: number | undefined;
}

/** The entries that follow `after`, up to a count and a number of bytes, and always the first. */
export async function readTimelinePage(
  db: Database,
  key: string,
  { after, limit }: Query<"timeline">,
): Promise<TimelinePage> {
  const upTo = (table: Entered, last: number): SQL | undefined =>
    inSession(table, key, gt(tables[table].entry, after), lte(tables[table].entry, last));
  // Erasing leaves gaps among the entries, so the page's end cannot be worked out from `after`.
  const sizes = entered.map(
    (table) => sql`select entry, ${SIZES[table]} as size from ${tables[table]}
      where ${inSession(table, key, gt(tables[table].entry, after))}`,
  );
  const [following] = await read(db, [
    db
      .select({
        entry: sql<number>`entry`,
        used: sql<number>`sum(size) over (order by entry) - size`,
      })
      .from(sql`(${sql.join(sizes, sql` union all `)} order by entry limit ${limit + 1})`),
  ]);
  const fitting = following.slice(0, limit).filter(({ used }) => used < limits.pageBytes);
  const last = fitting.at(-1)?.entry ?? after;
  const [[session], ...lists] = await read(db, [
    db.select().from(sessions).where(eq(sessions.key, key)),
    ...entered.map((table) => selectRecords(db, table, upTo(table, last))),
  ]);
  const records = Object.fromEntries(entered.map((table, index) => [table, lists[index]]));
  const next = fitting.length < following.length ? last : undefined;
  return { session, records: records as TimelinePage["records"], next };
}
