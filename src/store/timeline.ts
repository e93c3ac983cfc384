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
}

/** The entries that follow `after`, up to a count and a number of bytes, and always the first. */
export async function readTimelinePage(
  db: Database,
  key: string,
  { after, limit }: Query<"timeline">,
): Promise<TimelinePage> {
  const upTo = (table: Entered, last: number): SQL | undefined =>
    inSession(table, key, gt(tables[table].entry, after), lte(tables[table].entry, last));
  const sizes = entered.map(
    (table) =>
      sql`select entry, ${SIZES[table]} as size from ${tables[table]} where ${upTo(table, after + limit)}`,
  );
  const used = sql`select entry, sum(size) over (order by entry) - size as used
    from (${sql.join(sizes, sql` union all `)})`;
  const [[fitting]] = await read(db, [
    db
      .select({ last: sql<number | null>`max(entry)` })
      .from(sql`(${used})`)
      .where(sql`used < ${limits.pageBytes}`),
  ]);
  const [[session], ...lists] = await read(db, [
    db.select().from(sessions).where(eq(sessions.key, key)),
    ...entered.map((table) => selectRecords(db, table, upTo(table, fitting?.last ?? after))),
  ]);
  const records = Object.fromEntries(entered.map((table, index) => [table, lists[index]]));
  return { session, records: records as TimelinePage["records"] };
}
