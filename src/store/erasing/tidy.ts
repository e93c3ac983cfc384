// What follows any erasing of single records, in the same transaction: it removes what only pointed
// at them, and raises each session's version so that whoever has it in memory reads it again.
import { and, eq, isNull, not, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { SessionRecord } from "../../../schema/state.ts";
import { sessions, type TableName, tables } from "../../../schema/tables/index.ts";
import { liveTables } from "../../../schema/tables/sessions.ts";
import type { Database, Select } from "../database.ts";
import { among, isOwed } from "../sql.ts";
import { hasItem, inSessions, isOneOf, isStored, itemsWhere, routes, valuesIn } from "./sql.ts";

const { cancels, chats, completions, decisions, groupAnnounces, groups, inbounds } = tables;
const { messages, rounds, runs, topics } = tables;

export function tidy(db: Database, keys: string[]): Select[] {
  const hasRow = isStored(messages, topics.sessionKey, topics.row);
  return [
    db.delete(topics).where(inSessions(topics, keys, not(hasRow))),
    ...tidyRuns(db, keys),
    ...tidyInbounds(db, keys),
    ...tidySessions(db, keys),
  ];
}

function tidyRuns(db: Database, keys: string[]): Select[] {
  const isOwedStill = isStored(completions, runs.sessionKey, sql`item.value ->> 'id'`);
  const isRunning = isStored(runs, groups.sessionKey, sql`item.value`);
  const isMember = isStored(
    completions,
    groupAnnounces.sessionKey,
    sql`item.value ->> 'completion'`,
  );
  const isDecided = isStored(completions, decisions.sessionKey, decisions.completionId);
  const hasResults = isOneOf(groups, groups.id, valuesIn(completions, keys, completions.groupId));
  return [
    db
      .update(runs)
      .set({ unsettled: itemsWhere(runs.unsettled, isOwedStill) })
      .where(inSessions(runs, keys, hasItem(runs.unsettled, not(isOwedStill)))),
    db
      .update(groups)
      .set({ unfinished: itemsWhere(groups.unfinished, isRunning) })
      .where(inSessions(groups, keys, hasItem(groups.unfinished, not(isRunning)))),
    db.delete(groups).where(inSessions(groups, keys, eq(groups.unfinished, []), not(hasResults))),
    db
      .delete(groupAnnounces)
      .where(inSessions(groupAnnounces, keys, not(hasItem(groupAnnounces.members, isMember)))),
    db.delete(decisions).where(inSessions(decisions, keys, not(isDecided))),
  ];
}

function tidyInbounds(db: Database, keys: string[]): Select[] {
  const hasRound = isStored(rounds, inbounds.sessionKey, sql`item.value ->> 'round'`);
  // A use with no round was made by a `cancel`, though it does not say which.
  const isLeft = sql`iif(item.value ->> 'round' is null,
    exists (select 1 from ${cancels} where ${cancels.sessionKey} = ${inbounds.sessionKey}), ${hasRound})`;
  return keepInboundUses(db, keys, isLeft);
}

/** Drops the uses of inbound ids that fail a condition, and the ids that are left with none. */
export function keepInboundUses(db: Database, keys: string[], keep: SQL): Select[] {
  return [
    db.delete(inbounds).where(inSessions(inbounds, keys, not(hasItem(inbounds.rounds, keep)))),
    db
      .update(inbounds)
      .set({ rounds: itemsWhere(inbounds.rounds, keep) })
      .where(inSessions(inbounds, keys, hasItem(inbounds.rounds, not(keep)))),
  ];
}

function chatOf(route: SQLWrapper): SQL {
  return sql`(${route} -> 'channelType') || (${route} -> 'platformId')`;
}

function tidySessions(db: Database, keys: string[]): Select[] {
  const usedIds = routes.map(([table, route]) =>
    valuesIn(
      table,
      keys,
      sql`${route} ->> 'platformId'`,
      sql`${route} ->> 'channelType' <> 'agent'`,
    ),
  );
  const usedChats = routes.map(([table, route]) => valuesIn(table, keys, chatOf(route)));
  const isUsed = (route: SQL): SQL =>
    sql`${sessions.key} || ${chatOf(route)} in (${sql.join(usedChats, sql` union all `)})`;
  const isToUsedChat = isUsed(sql`(item.value -> 'to')`);
  const hasFailedRow = isStored(messages, sessions.key, sql`item.value ->> 'id'`);
  const awaited = sql`from ${runs}
    where ${runs.sessionKey} = ${sessions.key} and ${runs.deadlineAt} is not null`;
  const holdsResults = sql`exists (select 1 from ${completions}
    where ${completions.tenant} = ${sessions.tenant} and ${completions.sessionKey} = ${sessions.key}
      and ${isOwed} and ${completions.state} = 'held')`;
  const nextDue = sql`(select min(at) from (select ${runs.deadlineAt} as at ${awaited}
    union all select item.value ->> 'until' from json_each(${sessions.lines}) as item
      where ${isToUsedChat}))`;
  const live = liveTables.map((name) => {
    const isLeft = isStored(tables[name], sessions.key, sql`item.value`);
    return sql`${`$.${name}`}, json(${itemsWhere(sql`${sessions.live} -> ${name}`, isLeft)})`;
  });
  return [
    db.delete(chats).where(inSessions(chats, keys, not(isOneOf(chats, chats.id, ...usedIds)))),
    db
      .update(sessions)
      .set({
        version: sql`${sessions.version} + 1`,
        live: sql`json_set(${sessions.live}, ${sql.join(live, sql`, `)})`,
        chats: itemsWhere(sessions.chats, isUsed(sql`item.value`)),
        // A line whose first row is gone moves on by itself.
        lines: itemsWhere(sessions.lines, isToUsedChat),
        streaks: itemsWhere(sessions.streaks, isToUsedChat),
        failures: itemsWhere(sessions.failures, hasFailedRow),
        lockRound: sql`iif(${isStored(rounds, sessions.key, sessions.lockRound)}, ${sessions.lockRound}, null)`,
        deadlines: sql`(select iif(count(*) = 0, null,
          json_object('count', count(*), 'nextAt', min(${runs.deadlineAt}))) ${awaited})`,
        dueAt: sql`iif(${holdsResults}, ${sessions.dueAt}, ${nextDue})`,
      })
      .where(among(sessions.key, keys)),
  ];
}

/** The fields of a session with nothing in it. */
export type Blank = Omit<SessionRecord, "key" | "tenant" | "version">;

/** Blanks those of the sessions that meet a condition, and empties their part of some tables. */
export function blankWhere(
  db: Database,
  keys: string[],
  where: SQL | undefined,
  { blank, emptied }: { blank: Blank; emptied: TableName[] },
): Select[] {
  const blanked = sql`select ${sessions.key} from ${sessions}
    where ${and(among(sessions.key, keys), isNull(sessions.name))}`;
  return [
    db
      .update(sessions)
      .set(blank)
      .where(and(among(sessions.key, keys), where)),
    ...emptied.map((name) =>
      db.delete(tables[name]).where(sql`${tables[name].sessionKey} in (${blanked})`),
    ),
  ];
}
