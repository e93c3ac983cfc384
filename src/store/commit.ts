import { type InStatement, LibsqlError } from "@libsql/client/http";
import { eq, getTableName } from "drizzle-orm";
import type {
  Changes,
  IdSets,
  RecordMaps,
  SessionRecord,
  SessionState,
} from "../../schema/state.ts";
import { sessions, type TableName, tableNames, tables } from "../../schema/tables/index.ts";
import { type Database, storageFault } from "./database.ts";
import { markErased } from "./erased-runs.ts";
import { Writer } from "./writer.ts";

const sessionWriter = new Writer(sessions, ["key"]);
const writers = Object.fromEntries(
  tableNames.map((name) => {
    // A session keeps only its latest chats in memory, so it may insert an older one a second time.
    const insert = name === "chats" ? "insert or ignore" : "insert";
    return [name, new Writer(tables[name], ["session_key", "id"], insert)];
  }),
) as Record<TableName, Writer>;

/**
 * Stores the changes that were decided on `known`, in one batch. Returns false, with nothing
 * stored, if the fence fails or an inserted id already exists.
 */
export async function commit(
  db: Database,
  known: SessionState,
  changes: Changes,
  assumed: IdSets,
): Promise<boolean> {
  const { session, records, erase } = changes;
  const stored = erase ? {} : known.records;
  const batch = [
    // The fence normally leaves inserted ids to their primary keys. An erase empties the tables
    // before its inserts, so then the fence must check every assumed id itself.
    fence(known.session, assumed, erase ? {} : records),
    ...(erase ? eraseRecords(db, session.key) : []),
    ...writeSession(known.session, session),
    ...tableNames.flatMap((name) => writeRecords(name, stored, changes)),
  ];
  try {
    await db.$client.batch(batch, "write");
    return true;
  } catch (error) {
    if (error instanceof LibsqlError && error.code.startsWith("SQLITE_CONSTRAINT")) return false;
    throw storageFault(error);
  }
}

/**
 * Aborts the batch where another writer has moved the session on, or where an id that was taken
 * to be new exists. It must break a constraint to do so: an update of no rows aborts nothing.
 * The ids of inserted records are left to their primary keys.
 */
function fence(
  { key, version }: SessionRecord,
  assumed: IdSets,
  inserted: RecordMaps,
): InStatement {
  let sql = `insert into sessions (key) select null
    where coalesce((select version from sessions where key = ?1), 0) <> ?2`;
  const args = [key, version];
  for (const name of Object.keys(assumed) as TableName[]) {
    const ids = [...(assumed[name] ?? [])].filter((id) => !inserted[name]?.has(id));
    if (ids.length === 0) continue;
    args.push(JSON.stringify(ids));
    sql += ` or exists (select 1 from ${getTableName(tables[name])}
      where session_key = ?1 and id in (select value from json_each(?${args.length})))`;
  }
  return { sql, args };
}

function eraseRecords(db: Database, key: string): InStatement[] {
  const marks = db.run(markErased(eq(tables.runs.sessionKey, key))).getQuery();
  const deletes = tableNames.map((name) => {
    const butMarks = name === "expectedRuns" ? "and erased_spawn is null" : "";
    const sql = `delete from ${getTableName(tables[name])} where session_key = ? ${butMarks}`;
    return { sql, args: [key] };
  });
  return [{ sql: marks.sql, args: marks.params as string[] }, ...deletes];
}

function writeSession(stored: SessionRecord, session: SessionRecord): InStatement[] {
  if (stored.version === 0) return sessionWriter.insert([session]);
  return sessionWriter.update(stored, session, [session.key]);
}

function writeRecords(name: TableName, stored: RecordMaps, changes: Changes): InStatement[] {
  const records = changes.records[name];
  if (!records) return [];
  const { key: sessionKey, tenant } = changes.session;
  const added = [];
  const updates = [];
  for (const record of records.values()) {
    const before = stored[name]?.get(record.id);
    if (before) updates.push(...writers[name].update(before, record, [sessionKey, record.id]));
    else added.push(record);
  }
  return [...updates, ...writers[name].insert(added, { sessionKey, tenant })];
}
