// Reads just enough of many rounds' rows to say which of those rounds have answered.
import { getTableColumns, gt, isNotNull, isNull, lte, or, sql } from "drizzle-orm";
import type { MessageRecord, Round } from "../../schema/state.ts";
import { messages, rounds } from "../../schema/tables/index.ts";
import { type Database, read } from "./database.ts";
import { among, inSession, selectRecords } from "./sql.ts";

/** An acknowledgement is short, so the opening of a text is enough to tell it from an answer. */
const OPENING_LENGTH = 600;
const ROWS = 2_000;
/** A row may name a round after that round has ended. This many later rows are looked through. */
const LATE_ROWS = 1_000;

export async function readRounds(db: Database, key: string, ids: string[]): Promise<Round[]> {
  if (ids.length === 0) return [];
  const [found] = await read(db, [
    selectRecords(db, "rounds", inSession("rounds", key, among(rounds.id, ids))),
  ]);
  return found;
}

/** The rows that may belong to these rounds, with every long field cut short. */
export async function readRowOpenings(
  db: Database,
  key: string,
  of: Round[],
): Promise<MessageRecord[]> {
  const { sessionKey: _key, tenant: _tenant, ...columns } = getTableColumns(messages);
  const shortened = {
    text: sql<string>`substr(${messages.text} ->> '$', 1, ${OPENING_LENGTH})`,
    files: sql`iif(${messages.files} = '[]', '[]', '[""]')`.mapWith(messages.files),
    payload: sql<unknown>`iif(${messages.payload} is null, null, 1)`,
    whole: sql<null>`null`,
    error: sql<null>`null`,
    tells: sql`'[]'`.mapWith(messages.tells),
  };
  const ids = of.map(({ id }) => id);
  const where = inSession(
    "messages",
    key,
    gt(messages.seq, Math.min(...of.map(({ afterSeq }) => afterSeq))),
    lte(
      messages.seq,
      Math.max(...of.map(({ endSeq, afterSeq }) => endSeq ?? afterSeq)) + LATE_ROWS,
    ),
    or(among(messages.round, ids), isNull(messages.round), isNotNull(messages.rewrites)),
  );
  const [rows] = await read(db, [
    db
      .select({ ...columns, ...shortened })
      .from(messages)
      .where(where)
      .orderBy(messages.seq)
      .limit(ROWS),
  ]);
  return rows;
}
