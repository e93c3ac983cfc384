// What a page of the timeline refers to. Those records may be any number of pages away.
import { between, eq, gt, isNull, lte, max, min, sql } from "drizzle-orm";
import type { Run } from "../../schema/state.ts";
import {
  completions,
  decisions,
  groupAnnounces,
  messages,
  runs,
  withheld,
} from "../../schema/tables/index.ts";
import type { CitedRow } from "../../schema/timeline.ts";
import { type Database, read } from "./database.ts";
import { grouped } from "./grouped.ts";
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
  /** Which offer of its announce each announcing decision is, by the decision's `entry`. */
  offers: Map<number, number>;
  /** How many results each group's announce was made of, by its id. */
  announceSizes: Map<string, number>;
  /** The unreleased texts that rest on each of this page's missing rows, by the row's id. */
  withheldOn: Map<string, { text: string }[]>;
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

/** Selects every announce of these decisions' results, up to the last of these decisions. */
function selectOffers(db: Database, key: string, of: PageRecords["decisions"]) {
  const { entry, action, completionId, announceId } = decisions;
  const ids = of.map((one) => one.completionId);
  const first = db
    .select({ entry: min(sql`+${completions.entry}`) })
    .from(completions)
    .where(inSession("completions", key, among(completions.id, ids)));
  const isNear = [gt(entry, first), lte(entry, Math.max(0, ...of.map((one) => one.entry)))];
  return db
    .select({ entry, completionId, announceId })
    .from(decisions)
    .where(inSession("decisions", key, ...isNear, eq(action, "announce"), among(completionId, ids)))
    .orderBy(entry);
}

function selectAnnounceSizes(db: Database, key: string, of: PageRecords["decisions"]) {
  const { id, members } = groupAnnounces;
  const ids = of.map(({ announceId }) => announceId);
  return db
    .select({ id, size: sql<number>`json_array_length(${members})` })
    .from(groupAnnounces)
    .where(inSession("groupAnnounces", key, among(id, ids)));
}

/** A text is withheld after the rows that it rests on, so the scan starts at the first of them. */
function selectWithheldOn(db: Database, key: string, of: PageRecords["messages"]) {
  const row = sql<string>`rests_on.value`;
  const text = sql<string>`substr(${withheld.text} ->> '$', 1, ${OPENING_LENGTH})`;
  const isLater = gt(
    withheld.entry,
    Math.min(Number.MAX_SAFE_INTEGER, ...of.map((one) => one.entry)),
  );
  const isOnThem = among(
    row,
    of.map(({ id }) => id),
  );
  return db
    .select({ row, text })
    .from(sql`${withheld} cross join json_each(${withheld.evidence}) as rests_on`)
    .where(inSession("withheld", key, isLater, isNull(withheld.releasedAs), isOnThem))
    .orderBy(withheld.entry)
    .limit(CITED);
}

/** `moreRows` are the ids of rows to cite besides those that the records themselves name. */
export async function readReferences(
  db: Database,
  key: string,
  records: PageRecords,
  moreRows: string[],
): Promise<References> {
  const decided = records.decisions.map(({ completionId }) => completionId);
  const announcing = records.decisions.filter(({ action }) => action === "announce");
  const missing = records.messages.filter((row) => row.attentionAt !== null || row.dismissal);
  const [cited, named, places, latest, offers, sizes, kept] = await read(db, [
    selectRows(db, key, namedRows(records, moreRows)),
    selectRuns(db, key, namedRuns(records)),
    db
      .select({ id: completions.id, entry: completions.entry })
      .from(completions)
      .where(inSession("completions", key, among(completions.id, decided))),
    selectLastDecisions(db, key, records.completions),
    selectOffers(db, key, announcing),
    selectAnnounceSizes(db, key, announcing),
    selectWithheldOn(db, key, missing),
  ]);
  const ofEach = grouped(offers, (one) => JSON.stringify([one.completionId, one.announceId]));
  return {
    cited,
    runs: new Map(named.map((run) => [run.id, run])),
    completionEntries: new Map(places.map((one) => [one.id, one.entry])),
    lastDecisions: new Map(latest.map((one) => [one.completionId, one])),
    offers: new Map(
      [...ofEach.values()].flatMap((all) => all.map(({ entry }, index) => [entry, index + 1])),
    ),
    announceSizes: new Map(sizes.map(({ id, size }) => [id, size])),
    withheldOn: grouped(kept, ({ row }) => row),
  };
}
