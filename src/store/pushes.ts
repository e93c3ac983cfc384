// The queue of pushed events. A sweep fills it from the indexes that hooks keep anyway, so a hook
// pays nothing for it. Each row is made by one `insert … select`, so none can follow an erase.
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
/** A little under a minute, so that each run of a cron trigger reminds of what is still due. */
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

/** A session has one such event at a time, for as long as a default `outbox` call has work there. */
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
