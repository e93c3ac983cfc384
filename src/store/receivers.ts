// How each tenant's receiver has been answering. `src/push/standing.ts` decides what that means.
import { hash } from "node:crypto";
import { and, count, eq, gt, isNotNull, isNull, ne, notExists, type SQL } from "drizzle-orm";
import type { ReceiverStatus } from "../../schema/receiver.ts";
import type { Webhook } from "../../schema/settings.ts";
import { pushes, receivers } from "../../schema/tables/index.ts";
import { timeView } from "../../schema/views.ts";
import { type Database, read, rethrowStorageFault, type Select } from "./database.ts";

export type Receiver = typeof receivers.$inferSelect;

const NOT_FAILING = { failures: 0, failingSince: null, error: null };
const FRESH = { ...NOT_FAILING, pausedUntil: null, stoppedAt: null };

function settingOf({ url, secret }: Webhook): string {
  return hash("sha256", JSON.stringify([url, secret]));
}

export function isWaiting(tenant: string): SQL | undefined {
  return and(eq(pushes.tenant, tenant), isNotNull(pushes.nextAt));
}

/** Makes a receiver's row, and forgets the failures that no longer say anything about it. */
export function refreshReceiver(db: Database, tenant: string, webhook: Webhook): Select[] {
  const setting = settingOf(webhook);
  const hasNothingToTake = and(
    eq(receivers.tenant, tenant),
    gt(receivers.failures, 0),
    isNull(receivers.stoppedAt),
    notExists(db.select({ id: pushes.id }).from(pushes).where(isWaiting(tenant))),
  );
  return [
    db
      .insert(receivers)
      .values({ tenant, setting })
      .onConflictDoUpdate({
        target: receivers.tenant,
        set: { setting, ...FRESH },
        setWhere: ne(receivers.setting, setting),
      }),
    db.update(receivers).set(NOT_FAILING).where(hasNothingToTake),
  ];
}

/** Ends a stop or a pause, and makes every waiting event due. */
export async function resumeReceiver(db: Database, tenant: string, now: number): Promise<void> {
  await db
    .batch([
      db.update(receivers).set(FRESH).where(eq(receivers.tenant, tenant)),
      db.update(pushes).set({ attempts: 0, nextAt: now }).where(isWaiting(tenant)),
    ])
    .catch(rethrowStorageFault);
}

export async function readReceiver(
  db: Database,
  tenant: string,
  webhook: Webhook | undefined,
): Promise<ReceiverStatus> {
  if (!webhook) return { state: "none", waiting: 0, dropped: 0 };
  const [[receiver], [queue]] = await read(db, [
    db.select().from(receivers).where(eq(receivers.tenant, tenant)),
    db.select({ waiting: count() }).from(pushes).where(isWaiting(tenant)),
  ]);
  const counts = { waiting: queue?.waiting ?? 0, dropped: receiver?.dropped ?? 0 };
  const since = receiver?.stoppedAt ?? receiver?.failingSince;
  if (!since || receiver?.setting !== settingOf(webhook)) return { state: "ok", ...counts };
  const state = receiver.stoppedAt ? "stopped" : "failing";
  return { state, since: timeView(since), error: receiver.error ?? undefined, ...counts };
}
