// Pages through the idle sessions for the retention job, tenant by tenant, on
// `sessions_by_activity`.
import { and, eq, exists, gt, isNotNull, isNull, lte, min, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import {
  completions,
  messages,
  rounds,
  runs,
  sessions,
  sweep,
  withheld,
} from "../../schema/tables/index.ts";
import { type Database, read, rethrowStorageFault } from "./database.ts";
import { isAbandoned, isOwed, isPending } from "./sql.ts";

export type SweepPosition = Omit<typeof sweep.$inferSelect, "id">;

export interface IdleSession extends SweepPosition {
  name: string | null;
  owes: boolean;
}

/** An erased session's `activeAt` is 0, so starting at 1 never reads one. */
function startOf(tenant: string): SweepPosition {
  return { tenant, activeAt: 1, key: "" };
}

/** No tenant has an empty name, so this comes before them all. */
export const START = startOf("");

/** Whether erasing the session could lose something that its user has yet to get. */
function owesSomething(db: Database, now: number): SQL {
  const has = (table: SQLiteTable & { sessionKey: SQLiteColumn }, ...where: SQL[]): SQL =>
    exists(
      db
        .select({ one: sql`1` })
        .from(table)
        .where(and(eq(table.sessionKey, sessions.key), ...where)),
    );
  const isUnreleased = isNull(withheld.releasedAs);
  return sql`${or(
    sql`(${sessions.lockRound} is not null and ${sessions.lockUntil} > ${now})`,
    has(messages, eq(messages.tenant, sessions.tenant), isPending),
    has(runs, sql`${runs.completed} = 0 and ${runs.cancelled} = 0 and ${runs.replacedBy} is null`),
    has(completions, eq(completions.tenant, sessions.tenant), isOwed),
    has(completions, isAbandoned, isNotNull(completions.attentionAt)),
    has(
      withheld,
      sql`${withheld.attentionAt} is not null and ${withheld.reason} in ('undeliverable', 'untold', 'late-findings')`,
    ),
    // A nudged text is still owed while its round names it. The round clears `nudged` when it ends,
    // by which time the text has been replaced or sent.
    has(
      rounds,
      isNotNull(rounds.nudged),
      has(withheld, isUnreleased, eq(withheld.id, rounds.nudged)),
    ),
  )}`;
}

/**
 * Reads a page of one tenant's idle sessions after `place`. `next` is where to continue, and is
 * absent after the last tenant.
 */
export async function idleAfter(
  db: Database,
  place: SweepPosition,
  { idleSince, now, limit }: { idleSince: number; now: number; limit: number },
): Promise<{ idle: IdleSession[]; next?: SweepPosition }> {
  const { tenant, activeAt, key, name } = sessions;
  const isAfter = sql`(${activeAt}, ${key}) > (${place.activeAt}, ${place.key})`;
  const [idle, [later]] = await read(db, [
    db
      .select({ tenant, activeAt, key, name, owes: owesSomething(db, now).mapWith(Boolean) })
      .from(sessions)
      .where(and(eq(tenant, place.tenant), isAfter, lte(activeAt, idleSince)))
      .orderBy(activeAt, key)
      .limit(limit),
    db
      .select({ tenant: min(tenant) })
      .from(sessions)
      .where(gt(tenant, place.tenant)),
  ]);
  const nextTenant = later?.tenant ? startOf(later.tenant) : undefined;
  return { idle, next: idle[limit - 1] ?? nextTenant };
}

export async function readPlace(db: Database): Promise<SweepPosition> {
  const [[place]] = await read(db, [db.select().from(sweep)]);
  return place ?? START;
}

export async function savePlace(
  db: Database,
  { tenant, activeAt, key }: SweepPosition,
): Promise<void> {
  const place = { tenant, activeAt, key };
  await db
    .insert(sweep)
    .values({ id: 1, ...place })
    .onConflictDoUpdate({ target: sweep.id, set: place })
    .catch(rethrowStorageFault);
}
