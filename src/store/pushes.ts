// The queue of pushed events. The push job fills it from indexes that the hooks maintain anyway, so
// hooks pay nothing for it. Each row is made by a single `insert … select`, so no event can be
// queued for a session that has just been erased.
import { and, eq, inArray, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import { limits } from "../../schema/constants.ts";
import { type EventType, eventTypes } from "../../schema/events.ts";
import { pushCursors, pushes, sessions } from "../../schema/tables/index.ts";
import { isListed, itemJson, sources } from "./attention.ts";
import { type Database, rethrowStorageFault, type Select } from "./database.ts";
import { dueSessionKeys } from "./due.ts";

export type Push = typeof pushes.$inferSelect;

/**
 * An item gets its time before its commit, so an older item can be stored after a newer one. A sweep
 * therefore starts this far behind the cursor, and the primary key drops what it has queued before.
 */
const OVERLAP_MS = 5 * 60_000;
/**
 * How soon `outbox.due` is sent again for a session that is still due. It is a little under a
 * minute, so that every run of the cron trigger sends a reminder.
 */
const REMINDER_MS = 50_000;
const FIRST_BACKOFF_MS = 5_000;
const LONGEST_BACKOFF_MS = 5 * 60_000;

const insertPush = sql`insert or ignore into ${pushes}
  (session_key, id, tenant, type, at, data, attempts, next_at)`;

function ofType(tenant: string, type: EventType): SQL | undefined {
  return and(eq(pushes.tenant, tenant), eq(pushes.type, type));
}

function queueAttention(db: Database, tenant: string, now: number): Select[] {
  const isOwn = eq(pushCursors.tenant, tenant);
  const since = sql`(select ${pushCursors.at} - ${OVERLAP_MS} from ${pushCursors} where ${isOwn})`;
  const isAttention = ofType(tenant, "attention.added");
  const newest = sql`(select max(${pushes.at}) from ${pushes} where ${isAttention})`;
  return [
    db.insert(pushCursors).values({ tenant, at: now }).onConflictDoNothing(),
    ...sources.map((source) => {
      const { sessionKey, attentionAt: at } = source.table;
      return db.run(sql`${insertPush}
        select ${sessionKey}, json_array(${source.kind}, ${source.id}, ${at}), ${tenant},
          'attention.added', ${at}, ${itemJson(source)}, 0, ${now}
        from ${source.table} where ${isListed(source, tenant, now)} and ${at} > ${since}`);
    }),
    db
      .update(pushCursors)
      .set({ at: newest })
      .where(and(isOwn, sql`${pushCursors.at} < ${newest}`)),
    db.delete(pushes).where(and(isAttention, lte(pushes.at, since), isNull(pushes.nextAt))),
  ];
}

/**
 * Queues one `outbox.due` event for each session in which an `outbox` call with default settings
 * would find work, and deletes the events of the other sessions.
 */
function queueDue(db: Database, tenant: string, now: number): Select[] {
  const due = dueSessionKeys(tenant, { now, before: now - limits.olderThanSeconds * 1000 });
  const isStale = or(
    sql`${pushes.sessionKey} not in (${due})`,
    and(isNull(pushes.nextAt), lte(pushes.at, now - REMINDER_MS)),
  );
  return [
    db.delete(pushes).where(and(ofType(tenant, "outbox.due"), isStale)),
    db.run(sql`${insertPush}
      select ${sessions.key}, 'due', ${tenant}, 'outbox.due', ${now},
        json_object('session', ${sessions.name}), 0, ${now}
      from ${sessions} where ${sessions.key} in (${due})`),
  ];
}

const queues = { "attention.added": queueAttention, "outbox.due": queueDue };

/** Queues a tenant's new events, in one trip. Where nothing has changed, it writes nothing. */
export async function sweepEvents(
  db: Database,
  tenant: string,
  types: readonly EventType[],
  now: number,
): Promise<void> {
  const unwanted = eventTypes.filter((type) => !types.includes(type));
  const [first, ...rest] = [
    ...unwanted.map((type) => db.delete(pushes).where(ofType(tenant, type))),
    ...types.flatMap((type) => queues[type](db, tenant, now)),
  ];
  if (first) await db.batch([first, ...rest]).catch(rethrowStorageFault);
}

/**
 * Takes the events that have waited longest, and sets the time of their next try before this one is
 * made. So a crash loses none, and two runs at once do not post the same one.
 */
export function takeEvents(
  db: Database,
  tenant: string,
  now: number,
  limit: number,
): Promise<Push[]> {
  const waiting = db
    .select({ row: sql`rowid` })
    .from(pushes)
    .where(and(eq(pushes.tenant, tenant), lte(pushes.nextAt, now)))
    .orderBy(pushes.nextAt)
    .limit(limit);
  const doubled = sql`${FIRST_BACKOFF_MS} << min(${pushes.attempts}, 16)`;
  return db
    .update(pushes)
    .set({
      attempts: sql`${pushes.attempts} + 1`,
      nextAt: sql`${now} + min(${doubled}, ${LONGEST_BACKOFF_MS})`,
    })
    .where(inArray(sql`rowid`, waiting))
    .returning()
    .catch(rethrowStorageFault);
}

export async function markDelivered(db: Database, delivered: Push[]): Promise<void> {
  const [first, ...rest] = delivered.map(({ sessionKey, id, at }) =>
    db
      .update(pushes)
      .set({ nextAt: null })
      .where(and(eq(pushes.sessionKey, sessionKey), eq(pushes.id, id), eq(pushes.at, at))),
  );
  if (first) await db.batch([first, ...rest]).catch(rethrowStorageFault);
}
