// Erases the records that have outlived the retention period, whether or not their session is in use.
import { and, count, eq, gt, isNotNull, isNull, lte, not, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { sessions, tableNames, tables } from "../../../schema/tables/index.ts";
import { type Database, read, rethrowStorageFault, type Select } from "../database.ts";
import { among, isOwed, isPending } from "../sql.ts";
import { ERASES_TEXT, inSessions, isOneOf, type RecordTable, valuesIn } from "./sql.ts";
import { type Blank, blankWhere, tidy } from "./tidy.ts";

const { cancels, completions, endings, messages, pushes, rounds, runs, withheld } = tables;

/** A decision has no text, and goes with its completion. */
const DATED = [rounds, endings, messages, withheld, runs, completions, cancels];
/** How often a session is swept while it keeps having old records. */
const RESWEEP_MS = 3_600_000;
/** The most records that one transaction takes from a table, so that hooks never wait long for it. */
const RECORDS = 2_000;

export interface Horizon {
  now: number;
  /** Records of this time or earlier are erased, unless they are still needed. */
  cutoff: number;
  /** Records of this time or earlier are erased even so. */
  lastCutoff: number;
}

type Dated = RecordTable & { at: SQLiteColumn };

/** The keys of some sessions that may hold expired records. */
export async function sessionsToSweep(
  db: Database,
  { cutoff }: Horizon,
  limit: number,
): Promise<string[]> {
  const [due] = await read(db, [
    db
      .select({ key: sessions.key })
      .from(sessions)
      .where(and(isNotNull(sessions.name), lte(sessions.sweptTo, cutoff)))
      .orderBy(sessions.sweptTo)
      .limit(limit),
  ]);
  return due.map(({ key }) => key);
}

/** For each table, which of its records have expired. A record comes before those that it names. */
function expiries(keys: string[], horizon: Horizon): [Dated, SQL | undefined][] {
  const { now, cutoff, lastCutoff } = horizon;
  const unless = (table: Dated, ...needed: SQL[]): [Dated, SQL | undefined] => [
    table,
    and(lte(table.at, cutoff), or(lte(table.at, lastCutoff), not(sql`(${or(...needed)})`))),
  ];
  const openRounds = sql`select ${sessions.key} || ${sessions.lockRound} from ${sessions} where ${and(
    among(sessions.key, keys),
    isNotNull(sessions.lockRound),
    gt(sessions.lockUntil, now),
  )}`;
  // A round's period runs from its end, since its replay and its `inboundState` read all its rows.
  const recentRounds = [openRounds, valuesIn(endings, keys, endings.round, gt(endings.at, cutoff))];
  const namedRounds = [endings, messages, withheld].map((one) => valuesIn(one, keys, one.round));
  const namedRuns = [
    valuesIn(completions, keys, completions.run),
    valuesIn(runs, keys, runs.parent, gt(runs.at, cutoff)),
  ];
  const hasDeadlineAhead = sql`coalesce(${runs.deadlineAt} > ${lastCutoff}, 0)`;
  const [, isRunOver] = unless(runs, isAwaited);
  const [, isRoundOver] = unless(rounds, isNotNull(rounds.attentionAt));
  return [
    [endings, lte(endings.at, cutoff)],
    [cancels, lte(cancels.at, cutoff)],
    unless(
      messages,
      isPending,
      isNotNull(messages.attentionAt),
      isOneOf(messages, messages.round, ...recentRounds),
    ),
    unless(
      withheld,
      isNotNull(withheld.attentionAt),
      isOneOf(withheld, withheld.round, ...recentRounds),
      isOneOf(withheld, withheld.id, valuesIn(rounds, keys, rounds.nudged)),
    ),
    unless(completions, isOwed, isNotNull(completions.attentionAt)),
    // A round holds no text, nor does a run without its label and task. So each can stay for as long
    // as a newer record needs it, and a late result still finds its chat.
    [runs, and(isRunOver, not(hasDeadlineAhead), not(isOneOf(runs, runs.id, ...namedRuns)))],
    [rounds, and(isRoundOver, not(isOneOf(rounds, rounds.id, openRounds, ...namedRounds)))],
  ];
}

const isAwaited = sql`(${runs.completed} = 0 and ${runs.cancelled} = 0 and ${runs.replacedBy} is null)`;

function forgetSubjects(db: Database, keys: string[], { cutoff, lastCutoff }: Horizon): Select {
  const owed = valuesIn(completions, keys, completions.run, isOwed);
  const isNeeded = sql`(${isAwaited} or ${isOneOf(runs, runs.id, owed)})`;
  const hasText = or(isNotNull(runs.label), isNotNull(runs.task));
  const isOver = and(lte(runs.at, cutoff), or(lte(runs.at, lastCutoff), not(isNeeded)));
  return db
    .update(runs)
    .set({ label: null, task: null })
    .where(sql`${inSessions(runs, keys, hasText, isOver)} ${sql.raw(ERASES_TEXT)}`);
}

/** The time of a session's oldest record, or null. */
const oldest = sql`(select min(at) from (${sql.join(
  DATED.map(
    (table) => sql`select * from (select ${table.at} as at from ${table}
      where ${eq(table.sessionKey, sessions.key)} order by ${table.entry} limit 1)`,
  ),
  sql` union all `,
)}))`;

/**
 * Sweeps some sessions, in at most two trips. Returns how many records it erased, and how many
 * sessions it left with nothing. If there were too many records, the same sessions are still due.
 */
export async function sweepSessions(
  db: Database,
  keys: string[],
  horizon: Horizon,
  blank: Blank,
): Promise<{ records: number; sessions: number }> {
  const { cutoff, lastCutoff } = horizon;
  const deletes = expiries(keys, horizon).map(([table, isExpired]) =>
    db.delete(table).where(sql`rowid in (
      select rowid from ${table} where ${inSessions(table, keys, isExpired)} limit ${RECORDS})`),
  );
  const isSpent = and(lte(sessions.activeAt, cutoff), isNull(oldest));
  const statements: Select[] = [
    ...deletes,
    forgetSubjects(db, keys, horizon),
    db.delete(pushes).where(inSessions(pushes, keys, lte(pushes.at, lastCutoff))),
    ...tidy(db, keys),
    ...blankWhere(db, keys, isSpent, { blank, emptied: tableNames }),
    db
      .select({ count: count() })
      .from(sessions)
      .where(and(among(sessions.key, keys), isNull(sessions.name))),
  ];
  const results = await db.batch(statements as [Select]).catch(rethrowStorageFault);
  const erased = results.slice(0, deletes.length).map((one): number => one.rowsAffected);
  if (erased.every((records) => records < RECORDS)) {
    await db
      .update(sessions)
      .set({ sweptTo: sql`max(coalesce(${oldest}, 0), ${cutoff + RESWEEP_MS})` })
      .where(and(among(sessions.key, keys), isNotNull(sessions.name)))
      .catch(rethrowStorageFault);
  }
  return { records: erased.reduce((sum, one) => sum + one), sessions: results.at(-1)[0].count };
}
