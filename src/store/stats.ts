// A tenant's counts. They are kept on its sessions, so they leave with a session that is erased.
import { and, count, eq, gt, gte, type SQL, sql } from "drizzle-orm";
import type { Metrics } from "../../schema/metrics.ts";
import type { Query, ReadAnswer } from "../../schema/reads.ts";
import { completions, messages, sessions, tallies } from "../../schema/tables/index.ts";
import type { Counts } from "../../schema/tables/sessions.ts";
import { timeView } from "../../schema/views.ts";
import { countsByKind, kindAndCount, openItems } from "./attention.ts";
import { type Database, read } from "./database.ts";
import { grouped } from "./grouped.ts";
import { isOwed, isPending } from "./sql.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const sums = { reason: sql<string>`tally.key`, count: sql<number>`sum(tally.value)` };

export async function readStats(
  db: Database,
  tenant: string,
  { days, utcOffset }: Query<"stats">,
  now: number,
): Promise<Omit<ReadAnswer<"stats">, "scope">> {
  const offset = utcOffset * MINUTE;
  const since = Math.ceil((now - days * DAY + offset) / HOUR) * HOUR - offset;
  const periods = sql`(
    select ${tallies.period} as start, ${tallies.counts} as counts from ${tallies}
      where ${and(eq(tallies.tenant, tenant), gte(tallies.period, since))}
    union all select ${sessions.period}, ${sessions.periodCounts} from ${sessions}
      where ${and(ofTenant(tenant), gte(sessions.period, since))}
  ) as period, json_each(period.counts) as tally`;
  const hour = sql<number>`period.start - (period.start + ${offset}) % ${HOUR}`.as("local_hour");
  const [[total], byReason, byKind, byHour] = await read(db, [
    ...totals(db, tenant, now),
    db
      .select({ hour, ...sums })
      .from(periods)
      .groupBy(sql`local_hour`, sums.reason)
      .orderBy(sql`local_hour`),
  ]);
  const hours = [...grouped(byHour, (row) => row.hour)];
  return {
    tenant,
    sessions: total?.count ?? 0,
    counts: countsOf(byReason),
    attention: countsByKind(byKind),
    hours: hours.map(([start, rows]) => ({ hour: timeView(start), counts: countsOf(rows) })),
  };
}

export async function readMetrics(
  db: Database,
  tenant: string,
  now: number,
): Promise<Omit<Metrics, "receiver">> {
  const counted = () => db.select({ count: count() });
  const [[total], byReason, byKind, [pending], [owed]] = await read(db, [
    ...totals(db, tenant, now),
    counted()
      .from(messages)
      .where(and(eq(messages.tenant, tenant), isPending)),
    counted()
      .from(completions)
      .where(and(eq(completions.tenant, tenant), isOwed)),
  ]);
  return {
    tenant,
    sessions: total?.count ?? 0,
    counts: countsOf(byReason),
    attention: countsByKind(byKind),
    pendingMessages: pending?.count ?? 0,
    owedResults: owed?.count ?? 0,
  };
}

/** Selects the number of sessions, their decisions by reason, and their open items by kind. */
function totals(db: Database, tenant: string, now: number) {
  return [
    db.select({ count: count() }).from(sessions).where(ofTenant(tenant)),
    db
      .select(sums)
      .from(sql`${sessions}, json_each(${sessions.counts}) as tally`)
      .where(ofTenant(tenant))
      .groupBy(sums.reason),
    db.select(kindAndCount).from(openItems(tenant, now)).groupBy(kindAndCount.kind),
  ] as const;
}

function countsOf(rows: { reason: string; count: number }[]): Counts {
  return Object.fromEntries(rows.map(({ reason, count }) => [reason, count]));
}

/** An erased session's `activeAt` is 0. */
function ofTenant(tenant: string): SQL | undefined {
  return and(eq(sessions.tenant, tenant), gt(sessions.activeAt, 0));
}
