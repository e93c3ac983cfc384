// What a page of the timeline refers to. Those records may be any number of pages away.
import { sql } from "drizzle-orm";
import type { Route } from "../../schema/message.ts";
import { completions, messages, runs } from "../../schema/tables/index.ts";
import type { CitedRow } from "../../schema/timeline.ts";
import { type Database, read } from "./database.ts";
import { among, inSession } from "./sql.ts";
import type { TimelinePage } from "./timeline.ts";

const OPENING_LENGTH = 200;
const CITED_ROWS = 2_000;

export interface References {
  /** Rows of other pages that this page names as evidence, as edited, or as a release. */
  cited: CitedRow[];
  /** The `entry` of each completion that a decision is about, by its id. */
  completionEntries: Map<string, number>;
  /** The origin of each run that has a completion on this page, by its id. */
  origins: Map<string, Route | null>;
}

function citedIds(records: TimelinePage["records"]): string[] {
  const named = [
    ...[...records.decisions, ...records.withheld].flatMap(({ evidence }) => evidence),
    ...[...records.withheld, ...records.completions].flatMap(({ releasedAs }) => releasedAs ?? []),
    ...records.messages.flatMap(({ edits }) => edits ?? []),
  ];
  const onPage = new Set(records.messages.map(({ id }) => id));
  return [...new Set(named)].filter((id) => !onPage.has(id)).slice(0, CITED_ROWS);
}

export async function readReferences(
  db: Database,
  key: string,
  records: TimelinePage["records"],
): Promise<References> {
  const { id, entry, seq, state } = messages;
  const text = sql<string>`substr(${messages.text} ->> '$', 1, ${OPENING_LENGTH})`;
  const decided = records.decisions.map(({ completionId }) => completionId);
  const completed = records.completions.map(({ run }) => run);
  const [cited, places, origins] = await read(db, [
    db
      .select({ id, entry, seq, state, text })
      .from(messages)
      .where(inSession("messages", key, among(id, citedIds(records)))),
    db
      .select({ id: completions.id, entry: completions.entry })
      .from(completions)
      .where(inSession("completions", key, among(completions.id, decided))),
    db
      .select({ id: runs.id, origin: runs.origin })
      .from(runs)
      .where(inSession("runs", key, among(runs.id, completed))),
  ]);
  return {
    cited,
    completionEntries: new Map(places.map((one) => [one.id, one.entry])),
    origins: new Map(origins.map((run) => [run.id, run.origin])),
  };
}
