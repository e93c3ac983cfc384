// The queue of pushed events. The push job fills it from indexes that the hooks maintain anyway, so
// hooks pay nothing for it. Each row is made by a single `insert … select`, so no event can be
// queued for a session that has just been erased.
import { and, eq, exists, inArray, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import { limits } from "../../schema/constants.ts";
import { type EventType, eventTypes } from "../../schema/events.ts";
import type { Webhook } from "../../schema/settings.ts";
import { pushCursors, pushes, receivers, sessions } from "../../schema/tables/index.ts";
import { isListed, itemJson, sources } from "./attention.ts";
import { type Database, rethrowStorageFault, type Select } from "./database.ts";
import { dueSessionKeys } from "./due.ts";
import { isWaiting, type Receiver, refreshReceiver } from "./receivers.ts";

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
/** A user is waiting behind `outbox.due`, so it must come soon after its receiver is back. */
const LONGEST_BACKOFF_MS = sql`iif(${pushes.type} = 'outbox.due', 5, 6 * 60) * 60000`;
/**
 * How long `attention.added` waits for its receiver. It is longer than a receiver may fail before it
 * is given up on, so that an operator has time to resume it. `outbox.due` lasts as long as its cause.
 */
const LIFE_MS = 5 * 86_400_000;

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
  const isTooOld = and(isAttention, lte(pushes.at, now - LIFE_MS), isWaiting(tenant));
  const tooOld = sql`(select count(*) from ${pushes} where ${isTooOld})`;
  return [
    db
      .update(receivers)
      .set({ dropped: sql`${receivers.dropped} + ${tooOld}` })
      .where(and(eq(receivers.tenant, tenant), sql`${tooOld} > 0`)),
    db.update(pushes).set({ nextAt: null }).where(isTooOld),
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

function sweepOf(db: Database, tenant: string, webhook: Webhook, now: number): Select[] {
  const unwanted = eventTypes.filter((type) => !webhook.events.includes(type));
  return [
    ...refreshReceiver(db, tenant, webhook),
    ...unwanted.map((type) => db.delete(pushes).where(ofType(tenant, type))),
    ...webhook.events.flatMap((type) => queues[type](db, tenant, now)),
  ];
}

/**
 * Queues every tenant's new events in one trip, and returns the receivers that have one due. Where
 * nothing has changed, it writes nothing.
 */
export async function sweepEvents(
  db: Database,
  webhooks: Record<string, Webhook>,
  now: number,
): Promise<{ receiver: Receiver; webhook: Webhook }[]> {
  const all = Object.entries(webhooks);
  const due = db
    .select({ id: pushes.id })
    .from(pushes)
    .where(and(eq(pushes.tenant, receivers.tenant), lte(pushes.nextAt, now)));
  const statements: Select[] = [
    ...all.flatMap(([tenant, webhook]) => sweepOf(db, tenant, webhook, now)),
    db
      .select()
      .from(receivers)
      .where(and(inArray(receivers.tenant, Object.keys(webhooks)), exists(due))),
  ];
  const results = await db.batch(statements as [Select]).catch(rethrowStorageFault);
  const withDue: Receiver[] = results.at(-1) ?? [];
  return all.flatMap(([tenant, webhook]) =>
    withDue.filter((one) => one.tenant === tenant).map((receiver) => ({ receiver, webhook })),
  );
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
  // Up to a quarter longer, so that events which failed together do not all return together.
  const percent = sql`(100 + abs(random() % 26))`;
  return db
    .update(pushes)
    .set({
      attempts: sql`${pushes.attempts} + 1`,
      nextAt: sql`${now} + min(${doubled}, ${LONGEST_BACKOFF_MS}) * ${percent} / 100`,
    })
    .where(inArray(sql`rowid`, waiting))
    .returning()
    .catch(rethrowStorageFault);
}

/** Stores a receiver's new standing, and which events it took. */
export async function recordPosts(
  db: Database,
  { tenant, setting, dropped: _countedBySweeps, ...standing }: Receiver,
  delivered: Push[],
): Promise<void> {
  const isSame = and(eq(receivers.tenant, tenant), eq(receivers.setting, setting));
  const marks = delivered.map(({ sessionKey, id, at }) =>
    db
      .update(pushes)
      .set({ nextAt: null })
      .where(and(eq(pushes.sessionKey, sessionKey), eq(pushes.id, id), eq(pushes.at, at))),
  );
  await db
    .batch([db.update(receivers).set(standing).where(isSame), ...marks])
    .catch(rethrowStorageFault);
}
