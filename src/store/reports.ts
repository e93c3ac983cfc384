// The read routes. They go straight to the database: all that was answered is already stored.
import { and, desc, eq, gt, gte, type SQL, sql } from "drizzle-orm";
import { limits } from "../../schema/constants.ts";
import type { Query, ReadAnswer } from "../../schema/reads.ts";
import { messages, sessions, tallies } from "../../schema/tables/index.ts";
import type { Counts } from "../../schema/tables/sessions.ts";
import { openRoundId, rowView, timeView } from "../../schema/views.ts";
import { type Database, read } from "./database.ts";
import { firstOf, inSession, rowBytes, selectRecords } from "./sql.ts";

const DAY = 86_400_000;

export async function listMessages(
  db: Database,
  key: string,
  { afterSeq, limit }: Query<"messages">,
): Promise<ReadAnswer<"messages">> {
  const page = firstOf("messages", {
    where: inSession("messages", key, gt(messages.seq, afterSeq)),
    order: messages.seq,
    limit,
    size: rowBytes,
    budget: limits.pageBytes,
  });
  const [[session], rows] = await read(db, [
    db.select({ lastSeq: sessions.lastSeq }).from(sessions).where(eq(sessions.key, key)),
    selectRecords(db, "messages", page),
  ]);
  // Rows have no gaps, so the page ends where its length says.
  const lastOfPage = afterSeq + rows.length;
  return {
    messages: rows.sort((a, b) => a.seq - b.seq).map(rowView),
    nextSeq: lastOfPage < (session?.lastSeq ?? 0) ? lastOfPage : undefined,
  };
}

/** The most recently active first. */
export async function listSessions(
  db: Database,
  tenant: string,
  { after, limit }: Query<"sessions">,
  now: number,
): Promise<ReadAnswer<"sessions">> {
  const [activeAt, key] = after?.split(".") ?? [];
  const isLater = sql`(${sessions.activeAt}, ${sessions.key}) < (${Number(activeAt)}, ${key})`;
  const [found] = await read(db, [
    db
      .select()
      .from(sessions)
      .where(and(ofTenant(tenant), after === undefined ? undefined : isLater))
      .orderBy(desc(sessions.activeAt), desc(sessions.key))
      .limit(limit + 1),
  ]);
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    sessions: found.slice(0, limit).map((session) => ({
      session: session.name ?? "",
      activeAt: timeView(session.activeAt),
      messages: session.lastSeq,
      entries: session.lastEntry,
      openRound: openRoundId(session, now),
      counts: session.counts,
    })),
    next: last && `${last.activeAt}.${last.key}`,
  };
}

export async function readStats(
  db: Database,
  tenant: string,
  { days }: Query<"stats">,
  now: number,
): Promise<Omit<ReadAnswer<"stats">, "scope">> {
  const since = now - days * DAY;
  const sums = { reason: sql<string>`tally.key`, count: sql<number>`sum(tally.value)` };
  const hourly = sql`(
    select ${tallies.hour} as hour, ${tallies.counts} as counts from ${tallies}
      where ${and(eq(tallies.tenant, tenant), gte(tallies.hour, since))}
    union all select ${sessions.hour}, ${sessions.hourCounts} from ${sessions}
      where ${and(ofTenant(tenant, since), gte(sessions.hour, since))}
  ) as hourly, json_each(hourly.counts) as tally`;
  const [[total], byReason, byHour] = await read(db, [
    db.select({ sessions: sql<number>`count(*)` }).from(sessions).where(ofTenant(tenant)),
    db
      .select(sums)
      .from(sql`${sessions}, json_each(${sessions.counts}) as tally`)
      .where(ofTenant(tenant))
      .groupBy(sums.reason),
    db
      .select({ hour: sql<number>`hourly.hour`, ...sums })
      .from(hourly)
      .groupBy(sql`hourly.hour`, sums.reason)
      .orderBy(sql`hourly.hour`),
  ]);
  const countsOf = (rows: typeof byReason): Counts =>
    Object.fromEntries(rows.map(({ reason, count }) => [reason, count]));
  const hours = [...Map.groupBy(byHour, (row) => row.hour)];
  return {
    tenant,
    sessions: total?.sessions ?? 0,
    counts: countsOf(byReason),
    hours: hours.map(([hour, rows]) => ({ hour: timeView(hour), counts: countsOf(rows) })),
  };
}

/** An erased session's `activeAt` is 0. */
function ofTenant(tenant: string, activeAfter = 0): SQL | undefined {
  return and(eq(sessions.tenant, tenant), gt(sessions.activeAt, activeAfter));
}
