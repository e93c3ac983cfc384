import { eq, gt, type SQL, sql } from "drizzle-orm";
import type { Lookups, RecordMaps, SessionRecord } from "../../schema/state.ts";
import { messages, sessions, tableNames, tables } from "../../schema/tables/index.ts";
import { liveTables } from "../../schema/tables/sessions.ts";
import { type Database, read } from "./database.ts";
import { filtersFor, type TableFilter } from "./searches.ts";
import { among, inSession, selectRecords } from "./sql.ts";

/** Records from one snapshot of the database, with the session's row as it then stood. */
export interface LoadedRecords {
  session: SessionRecord | undefined;
  records: RecordMaps;
}

async function find(db: Database, key: string, filters: TableFilter[]): Promise<LoadedRecords> {
  const [[session], ...lists] = await read(db, [
    db.select().from(sessions).where(eq(sessions.key, key)),
    ...filters.map(([table, where]) => selectRecords(db, table, where)),
  ]);
  const records: Record<string, Map<string, unknown>> = {};
  for (const [index, [table]] of filters.entries()) {
    for (const record of lists[index] ?? []) {
      records[table] = (records[table] ?? new Map()).set(record.id, record);
    }
  }
  return { session, records: records as RecordMaps };
}

/**
 * A cold load. It reads only the records that the session's row names as live, so its cost does not
 * grow with the session's history.
 */
export function load(db: Database, key: string): Promise<LoadedRecords> {
  const live = (field: string): SQL =>
    sql`(select ${sessions.live} ->> ${field} from ${sessions} where ${sessions.key} = ${key})`;
  const named = liveTables.map((table): TableFilter => {
    const isLive = sql`${tables[table].id} in (select value from json_each(${live(table)}))`;
    return [table, inSession(table, key, isLive)];
  });
  const rows: TableFilter = [
    "messages",
    inSession("messages", key, gt(messages.seq, live("afterSeq"))),
  ];
  return find(db, key, [...named, rows]);
}

export function lookUp(
  db: Database,
  session: SessionRecord,
  lookups: Lookups,
): Promise<LoadedRecords> {
  const byId = tableNames.flatMap((table): TableFilter[] => {
    const ids = [...(lookups.assumed[table] ?? []), ...(lookups.needed[table] ?? [])];
    return ids.length > 0
      ? [[table, inSession(table, session.key, among(tables[table].id, ids))]]
      : [];
  });
  const searched = [...lookups.searches.values()].flatMap((search) => filtersFor(session, search));
  return find(db, session.key, [...byId, ...searched]);
}
