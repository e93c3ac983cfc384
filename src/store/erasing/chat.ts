// Erases everything of one chat, and leaves the other chats of its sessions as they were.
import { and, eq, isNull, not, notExists, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { sessions, tableNames, tables } from "../../../schema/tables/index.ts";
import type { ChatAddress } from "../../../schema/tables/sessions.ts";
import { type Database, read, rethrowStorageFault, type Select } from "../database.ts";
import { markErased } from "../erased-runs.ts";
import { hasItem, inSessions, isOneOf, itemsWhere, ownOrigin, routes, valuesIn } from "./sql.ts";
import { type Blank, blankWhere, keepInboundUses, tidy } from "./tidy.ts";

const { cancels, chats, completions, endings, messages } = tables;
const { pushes, rounds, runs, withheld } = tables;

function leadsTo(route: SQLWrapper, { channelType, platformId }: ChatAddress): SQL {
  return sql`(${route} ->> 'platformId' is ${platformId}
    and ${route} ->> 'channelType' is ${channelType})`;
}

function leadsToNoUser(route: SQLWrapper): SQL {
  return sql`coalesce(${route} ->> 'channelType', 'agent') = 'agent'`;
}

/** The keys of some of the sessions that hold something of this chat. */
export async function sessionsOfChat(
  db: Database,
  tenant: string,
  chat: ChatAddress,
  limit: number,
): Promise<string[]> {
  // `chats` has only the platform's id, which another channel may use too.
  const uses = routes.map(
    ([table, route]) => sql`exists (select 1 from ${table}
      where ${table.sessionKey} = ${chats.sessionKey} and ${leadsTo(route, chat)})`,
  );
  const [found] = await read(db, [
    db
      .select({ key: chats.sessionKey })
      .from(chats)
      .where(and(eq(chats.tenant, tenant), eq(chats.id, chat.platformId), or(...uses)))
      .limit(limit),
  ]);
  return found.map(({ key }) => key);
}

/**
 * Gives the chat as their origin to the rounds and runs that worked for it without naming it: a
 * round that wrote to no other user, a run that such a round spawned, and that run's descendants.
 */
function claim(db: Database, keys: string[], chat: ChatAddress): Select[] {
  const wrote = (...where: SQL[]): SQL =>
    isOneOf(rounds, rounds.id, valuesIn(messages, keys, messages.round, ...where));
  const isOurs = leadsTo(messages.to, chat);
  const wroteOnlyHere = and(
    wrote(isOurs),
    not(wrote(not(isOurs), not(leadsToNoUser(messages.to)))),
  );
  const ourRounds = valuesIn(rounds, keys, rounds.id, leadsTo(rounds.origin, chat));
  const hasNoUser = leadsToNoUser(runs.origin);
  const isRoot = or(
    leadsTo(runs.origin, chat),
    and(hasNoUser, isNull(runs.parent), isOneOf(runs, runs.round, ourRounds)),
  );
  const family = sql`with recursive family(session_key, id, children) as (
      select ${runs.sessionKey}, ${runs.id}, ${runs.children} from ${runs}
        where ${inSessions(runs, keys, isRoot)}
      union select ${runs.sessionKey}, ${runs.id}, ${runs.children}
        from family cross join json_each(family.children) as child cross join ${runs}
        where ${runs.sessionKey} = family.session_key and ${runs.id} = child.value and ${hasNoUser})
    select session_key || id from family`;
  return [
    db
      .update(rounds)
      .set({ origin: chat })
      .where(inSessions(rounds, keys, isNull(rounds.origin), wroteOnlyHere)),
    db
      .update(runs)
      .set({ origin: chat })
      .where(inSessions(runs, keys, hasNoUser, isOneOf(runs, runs.id, family))),
  ];
}

/** Another chat's round may have withheld a text for this one, or handed out one of its results. */
function redactEndings(db: Database, keys: string[], chat: ChatAddress, ourRuns: SQL): Select {
  const isToChat = leadsTo(sql`(item.value -> 'to')`, chat);
  const isOurResult = sql`(${leadsTo(sql`(item.value -> 'origin')`, chat)}
    or ${isOneOf(endings, sql`item.value ->> 'run'`, ourRuns)})`;
  const lists = Object.entries({
    deliveries: isToChat,
    withheld: isToChat,
    announces: isOurResult,
  }).map(([field, isOurs]) => ({ field, isOurs, list: sql`${endings.answer} -> ${field}` }));
  const kept = lists.map(
    ({ field, isOurs, list }) => sql`${`$.${field}`}, json(${itemsWhere(list, not(isOurs))})`,
  );
  return db
    .update(endings)
    .set({
      answer: sql`json_set(json_remove(${endings.answer}, '$.notice'), ${sql.join(kept, sql`, `)})`,
    })
    .where(
      inSessions(endings, keys, or(...lists.map(({ list, isOurs }) => hasItem(list, isOurs)))),
    );
}

/** Erases the chat from these sessions in one transaction, and those that served no other chat. */
export async function eraseChatIn(
  db: Database,
  keys: string[],
  chat: ChatAddress,
  blank: Blank,
): Promise<void> {
  const isOurRound = leadsTo(rounds.origin, chat);
  const isOurRun = leadsTo(runs.origin, chat);
  const ourRounds = valuesIn(rounds, keys, rounds.id, isOurRound);
  const ourRuns = valuesIn(runs, keys, runs.id, isOurRun);
  const texts = [messages, withheld].map((table) => {
    const isAboutChat = and(leadsToNoUser(table.to), isOneOf(table, table.round, ourRounds));
    return db
      .delete(table)
      .where(inSessions(table, keys, or(leadsTo(table.to, chat), isAboutChat)));
  });
  const isOurResult = or(
    leadsTo(ownOrigin, chat),
    and(leadsToNoUser(ownOrigin), isOneOf(completions, completions.run, ourRuns)),
  );
  const isOurCancel = or(
    isOneOf(cancels, cancels.round, ourRounds),
    hasItem(cancels.runs, isOneOf(cancels, sql`item.value`, ourRuns)),
  );
  // A run with no `spawn` may have reported to another chat since, and that result needs its run.
  const hasResults = isOneOf(runs, runs.id, valuesIn(completions, keys, completions.run));
  const hasNoChat = notExists(db.select().from(chats).where(eq(chats.sessionKey, sessions.key)));
  // The marks of erased runs stay.
  const emptied = tableNames.filter((name) => name !== "expectedRuns");

  const statements: Select[] = [
    ...claim(db, keys, chat),
    ...texts,
    db.delete(endings).where(inSessions(endings, keys, isOneOf(endings, endings.round, ourRounds))),
    redactEndings(db, keys, chat, ourRuns),
    db.delete(cancels).where(inSessions(cancels, keys, isOurCancel)),
    db.delete(completions).where(inSessions(completions, keys, isOurResult)),
    db.run(markErased(inSessions(runs, keys, isOurRun))),
    db.delete(runs).where(inSessions(runs, keys, isOurRun, not(hasResults))),
    db
      .update(runs)
      .set({ origin: null, label: null, task: null })
      .where(inSessions(runs, keys, isOurRun)),
    db.delete(rounds).where(inSessions(rounds, keys, isOurRound)),
    db.delete(pushes).where(inSessions(pushes, keys, leadsTo(sql`(${pushes.data} -> 'to')`, chat))),
    ...keepInboundUses(db, keys, not(leadsTo(sql`(item.value -> 'origin')`, chat))),
    ...tidy(db, keys),
    ...blankWhere(db, keys, hasNoChat, { blank, emptied }),
  ];
  await db.batch(statements as [Select]).catch(rethrowStorageFault);
}
