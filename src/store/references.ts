// What a page of the timeline refers to. Those records may be any number of pages away.
import { between, max, sql } from "drizzle-orm";
import type { Run } from "../../schema/state.ts";
import { completions, decisions, messages, runs } from "../../schema/tables/index.ts";
import type { CitedRow } from "../../schema/timeline.ts";
import { type Database, read } from "./database.ts";
import { among, inSession } from "./sql.ts";
import type { TimelinePage } from "./timeline.ts";

const OPENING_LENGTH = 200;
const CITED = 2_000;
/** A result's last decision is looked for among this many entries after the page's last result. */
const LATER_ENTRIES = 10_000;

type PageRecords = TimelinePage["records"];

export type NamedRun = Pick<
  Run,
  | "id"
  | "entry"
  | "label"
  | "origin"
  | "parent"
  | "requesterIsSubagent"
  | "cancelled"
  | "replacedBy"
>;

type NamedRow = Omit<CitedRow, "madeGoodBy"> & { madeGoodBy: string | null };

export interface References {
  /** Rows of other pages that this page names. */
  cited: NamedRow[];
  /** The runs that this page names, wherever they began. */
  runs: Map<string, NamedRun>;
  /** The `entry` of each completion that a decision is about, by its id. */
  completionEntries: Map<string, number>;
  /** The latest decision on each completion of this page, by the completion's id. */
  lastDecisions: Map<string, { entry: number | null; reason: string }>;
}

function namedRows(records: PageRecords, more: string[]): string[] {
  const named = [
    ...more,
    ...[...records.decisions, ...records.withheld].flatMap(({ evidence }) => evidence),
    ...[...records.withheld, ...records.completions].flatMap(({ releasedAs }) => releasedAs ?? []),
    ...records.messages.flatMap(({ edits }) => edits ?? []),
    ...records.messages.flatMap(({ madeGoodBy }) => madeGoodBy ?? []),
  ];
  const onPage = new Set(records.messages.map(({ id }) => id));
  return [...new Set(named)].filter((id) => !onPage.has(id)).slice(0, CITED);
}

function namedRuns(records: PageRecords): string[] {
  const named = [
    ...[...records.completions, ...records.decisions].map(({ run }) => run),
    ...records.runs.flatMap(({ parent, replaces, replacedBy }) => [parent, replaces, replacedBy]),
    ...records.messages.flatMap((row) => [
      ...row.tells.map(({ run }) => run),
      ...reopenedRuns(row),
    ]),
    ...records.rounds.flatMap(({ announces }) => announces),
    ...records.cancels.flatMap((cancel) => cancel.runs),
  ];
  return [...new Set(named)].filter((id) => id !== null).slice(0, CITED);
}

/** A completion's id is a JSON list that begins with its run. */
export function reopenedRuns({ reopened }: { reopened: string[] }): string[] {
  return [...new Set(reopened.map((id): string => JSON.parse(id)[0]))];
}

/** Selects these rows, the rows that made them good, and so on. */
function selectRows(db: Database, key: string, ids: string[]) {
  const { id, entry, seq, state, madeGoodBy } = messages;
  const text = sql<string>`substr(${messages.text} ->> '$', 1, ${OPENING_LENGTH})`;
  const chain = sql`with recursive chain(link) as (
      select value from json_each(${JSON.stringify(ids)})
      union select ${madeGoodBy} from chain cross join ${messages}
        where ${inSession("messages", key, sql`${id} = link`)})
    select link from chain`;
  return db
    .select({ id, entry, seq, state, text, madeGoodBy })
    .from(messages)
    .where(inSession("messages", key, sql`${id} in (${chain})`));
}

function selectRuns(db: Database, key: string, ids: string[]) {
  const { id, entry, origin, parent, requesterIsSubagent, cancelled, replacedBy } = runs;
  const label = sql<string | null>`substr(${runs.label} ->> '$', 1, ${OPENING_LENGTH})`;
  return db
    .select({ id, entry, label, origin, parent, requesterIsSubagent, cancelled, replacedBy })
    .from(runs)
    .where(inSession("runs", key, among(id, ids)));
}

function selectLastDecisions(db: Database, key: string, of: PageRecords["completions"]) {
  const { completionId, entry, reason } = decisions;
  const places = of.map((one) => one.entry);
  const [first, last] = places.length > 0 ? [Math.min(...places), Math.max(...places)] : [0, 0];
  const isNear = between(entry, first, last && last + LATER_ENTRIES);
  const ids = of.map(({ id }) => id);
  // Beside `max`, SQLite takes the other columns from the row that has the maximum.
  return db
    .select({ completionId, entry: max(entry), reason })
    .from(decisions)
    .where(inSession("decisions", key, isNear, among(completionId, ids)))
    .groupBy(completionId);
}

/** `moreRows` are the ids of rows to cite besides those that the records themselves name. */
export async function readReferences(
  db: Database,
  key: string,
  records: PageRecords,
  moreRows: string[],
): Promise<References> {
  const decided = records.decisions.map(({ completionId }) => completionId);
  const [cited, named, places, latest] = await read(db, [
    selectRows(db, key, namedRows(records, moreRows)),
    selectRuns(db, key, namedRuns(records)),
    db
      .select({ id: completions.id, entry: completions.entry })
      .from(completions)
      .where(inSession("completions", key, among(completions.id, decided))),
    selectLastDecisions(db, key, records.completions),
  ]);
  return {
    cited,
    runs: new Map(named.map((run) => [run.id, run])),
    completionEntries: new Map(places.map((one) => [one.id, one.entry])),
    lastDecisions: new Map(latest.map((one) => [one.completionId, one])),
  };
}
