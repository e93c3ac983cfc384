// Queries for what the outbox may offer. They only narrow the search:
// `src/decide/delivery/outbox.ts` decides on each entry.
import { and, eq, lte, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { limits } from "../../schema/constants.ts";
import type { Poll } from "../../schema/state.ts";
import { completions, messages, rounds, runs, sessions } from "../../schema/tables/index.ts";
import { type Database, read } from "./database.ts";
import { holds, isOwed, isPending } from "./sql.ts";

/** The most sessions to read from each index. One answer visits a few of them. */
const CANDIDATES = 200;

function isRepeat(offeredTo: SQLWrapper, { poll }: Poll): SQL {
  return sql`coalesce(${offeredTo} = ${poll ?? null}, 0)`;
}

export function dueRows(tenant: string, poll: Poll): SQL | undefined {
  const isDue = sql`coalesce(${messages.retryAt} <= ${poll.now},
    ${messages.offeredAt} <= ${poll.before} or ${isRepeat(messages.offeredTo, poll)})`;
  return and(eq(messages.tenant, tenant), isPending, eq(messages.inLine, false), isDue);
}

/** The announces that no round has settled. Ended holds are found by their session's `dueAt`. */
export function dueAnnounces(tenant: string, poll: Poll): SQL | undefined {
  const { now, before } = poll;
  const openRound = sql`(select ${sessions.lockRound} from ${sessions}
    where ${sessions.key} = ${completions.sessionKey} and ${sessions.lockUntil} > ${now})`;
  const isListed = sql`exists (select 1 from ${rounds}
    where ${rounds.sessionKey} = ${completions.sessionKey} and ${rounds.id} = ${openRound}
    and ${holds(rounds.announces, completions.run)})`;
  const hasParent = sql`exists (select 1 from ${runs} where ${runs.sessionKey} = ${completions.sessionKey}
    and ${runs.id} = ${completions.run} and ${runs.parent} is not null)`;
  const mayBeQueued = sql`${openRound} is not null
    and ${completions.offeredAt} > ${now - limits.holdSeconds * 1000} and not ${hasParent}`;
  return and(
    eq(completions.tenant, tenant),
    isOwed,
    sql`${completions.state} <> 'held'`,
    sql`(${isRepeat(completions.offeredTo, poll)}
      or ${completions.offeredAt} <= ${before} and not (${mayBeQueued}))`,
    sql`not ${isListed}`,
  );
}

/** The sessions in which a deadline has passed, a hold has ended or a line is free to take. */
function dueSessions(tenant: string, { now }: Poll): SQL | undefined {
  return and(eq(sessions.tenant, tenant), lte(sessions.dueAt, now));
}

/** Selects the key of every session of a tenant that has something due, some more than once. */
export function dueSessionKeys(tenant: string, poll: Poll): SQL {
  return sql`select ${messages.sessionKey} from ${messages} where ${dueRows(tenant, poll)}
    union all select ${completions.sessionKey} from ${completions} where ${dueAnnounces(tenant, poll)}
    union all select ${sessions.key} from ${sessions} where ${dueSessions(tenant, poll)}`;
}

/**
 * The names of up to `count` of a host's sessions that have something due. Those that an earlier
 * call with the same `poll` id visited come first. The rest are in random order, so that a session
 * which always fails cannot keep others waiting.
 */
export async function sessionsWithDue(
  db: Database,
  tenant: string,
  { count, host, ...poll }: Poll & { count: number; host: string | undefined },
): Promise<string[]> {
  const isHosts = (key: SQLWrapper): SQL =>
    sql`(select host from ${sessions} as owner where owner.key = ${key}) is ${host ?? null}`;
  const candidates = sql`
    select * from (
      select distinct ${messages.sessionKey} as due_key, ${isRepeat(messages.offeredTo, poll)} as again
      from ${messages} where ${dueRows(tenant, poll)} and ${isHosts(messages.sessionKey)}
      limit ${CANDIDATES})
    union all select * from (
      select distinct ${completions.sessionKey}, ${isRepeat(completions.offeredTo, poll)}
      from ${completions} where ${dueAnnounces(tenant, poll)} and ${isHosts(completions.sessionKey)}
      limit ${CANDIDATES})
    union all select * from (
      select ${sessions.key}, 0 from ${sessions}
      where ${dueSessions(tenant, poll)} and ${sessions.host} is ${host ?? null} limit ${CANDIDATES})`;
  const name = sql<string | null>`(select name from ${sessions} where key = due_key)`;
  const [due] = await read(db, [
    db
      .select({ name })
      .from(sql`(${candidates})`)
      .groupBy(sql`due_key`)
      .orderBy(sql`max(again) desc, random()`)
      .limit(count),
  ]);
  return due.flatMap((session) => session.name ?? []);
}
