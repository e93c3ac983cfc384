// Small queries about a session. The Claude Code route needs them, because its events do not say
// which round or run they belong to.
import { and, desc, eq, gte, inArray, lt, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { limits } from "../../schema/constants.ts";
import type {
  MessageRecord,
  Round,
  Run,
  SessionAddress,
  SessionRecord,
} from "../../schema/state.ts";
import {
  completions,
  groups,
  messages,
  rounds,
  runs,
  sessions,
} from "../../schema/tables/index.ts";
import { type Database, read } from "./database.ts";
import { inSession, isOwed, isPending } from "./sql.ts";

type RunFacts = Pick<Run, "id" | "origin" | "parent" | "completed" | "stoppedAt" | "vanished">;
type RoundFacts = Pick<
  Round,
  "id" | "origin" | "inbound" | "announces" | "at" | "endSeq" | "lastStep"
>;

const runFacts = {
  id: runs.id,
  origin: runs.origin,
  parent: runs.parent,
  completed: runs.completed,
  stoppedAt: runs.stoppedAt,
  vanished: runs.vanished,
};

/**
 * Matches a prefix as a range, which can use the primary key. `like` would read all of a session's
 * rows.
 */
function startsWith(id: SQLiteColumn, prefix: string): SQL | undefined {
  return and(gte(id, prefix), lt(id, `${prefix}\u{10FFFF}`));
}

/** The `+` stops SQLite from using the index on `entry`, so that it uses the range on the id. */
function newestFirst(entry: SQLiteColumn): SQL {
  return desc(sql`+${entry}`);
}

/** Matches the id `<name>`, and every id that starts with `<name>/`. */
function isNamed(id: SQLiteColumn, name: string): SQL | undefined {
  return and(startsWith(id, name), or(eq(id, name), startsWith(id, `${name}/`)));
}

/** The newest of the rounds named `<name>` or `<name>/…`, whether or not it has ended. */
export async function readLatestRound(
  db: Database,
  { key }: SessionAddress,
  name: string,
): Promise<RoundFacts | undefined> {
  const { id, origin, inbound, announces, at, endSeq, lastStep } = rounds;
  const [[round]] = await read(db, [
    db
      .select({ id, origin, inbound, announces, at, endSeq, lastStep })
      .from(rounds)
      .where(inSession("rounds", key, isNamed(id, name)))
      .orderBy(newestFirst(rounds.entry))
      .limit(1),
  ]);
  return round;
}

export async function readRun(
  db: Database,
  { key }: SessionAddress,
  id: string,
): Promise<RunFacts | undefined> {
  const [[run]] = await read(db, [
    db
      .select(runFacts)
      .from(runs)
      .where(inSession("runs", key, eq(runs.id, id))),
  ]);
  return run;
}

/** The newest of the runs named `<name>` or `<name>/…`. */
export async function readLatestRun(
  db: Database,
  { key }: SessionAddress,
  name: string,
): Promise<RunFacts | undefined> {
  const [[run]] = await read(db, [
    db
      .select(runFacts)
      .from(runs)
      .where(inSession("runs", key, isNamed(runs.id, name)))
      .orderBy(newestFirst(runs.entry))
      .limit(1),
  ]);
  return run;
}

export async function readChats(
  db: Database,
  { key }: SessionAddress,
): Promise<SessionRecord["chats"]> {
  const [[session]] = await read(db, [
    db.select({ chats: sessions.chats }).from(sessions).where(eq(sessions.key, key)),
  ]);
  return session?.chats ?? [];
}

/** The unfinished runs whose group has a result that is owed. */
export async function readAwaitedRuns(
  db: Database,
  { key, tenant }: SessionAddress,
): Promise<string[]> {
  const owed = db
    .select({ group: completions.groupId })
    .from(completions)
    .where(and(eq(completions.tenant, tenant), inSession("completions", key, isOwed)));
  const [open] = await read(db, [
    db
      .select({ unfinished: groups.unfinished })
      .from(groups)
      .where(inSession("groups", key, inArray(groups.id, owed))),
  ]);
  return open.flatMap(({ unfinished }) => unfinished).slice(0, limits.listLength);
}

/** The rows that the `messages` hook recorded, and that have had no receipt. */
export async function readPendingSends(
  db: Database,
  { key, tenant }: SessionAddress,
): Promise<Pick<MessageRecord, "id" | "round">[]> {
  const isSend = and(eq(messages.tenant, tenant), eq(messages.source, "message"));
  const [pending] = await read(db, [
    db
      .select({ id: messages.id, round: messages.round })
      .from(messages)
      .where(inSession("messages", key, isPending, isSend))
      .limit(limits.listLength),
  ]);
  return pending;
}

export async function readOwedRuns(
  db: Database,
  { key, tenant }: SessionAddress,
): Promise<string[]> {
  const [owed] = await read(db, [
    db
      .select({ run: completions.run })
      .from(completions)
      .where(and(eq(completions.tenant, tenant), inSession("completions", key, isOwed)))
      .limit(limits.listLength),
  ]);
  return owed.map(({ run }) => run);
}
