// The list of sessions, the most recently active first.
//
// A call moves its session to the top, where a reader who is on a later page would never see it. So
// the cursor remembers the newest activity of the first page, and the list ends with the sessions
// that have been active since. Those are in order of key, which no call changes, so the list always
// ends, however busy the tenant is.
import { and, desc, gt, type SQL, sql } from "drizzle-orm";
import type { Query, ReadAnswer } from "../../schema/reads.ts";
import { sessions } from "../../schema/tables/index.ts";
import { openRoundId, timeView } from "../../schema/views.ts";
import { countsByKind, kindAndCount, openItems } from "./attention.ts";
import { type Database, read } from "./database.ts";
import { grouped } from "./grouped.ts";
import { matchedChat, matches } from "./session-search.ts";

interface Cursor {
  /**
   * The last session that was listed. In the list's second part, which has the sessions that became
   * active during paging, `activeAt` is 0.
   */
  activeAt: number;
  key: string;
  /** The latest activity on the first page. */
  newest: number;
}

/** A query for the rest of one of the list's two parts. */
interface Part {
  where: SQL | undefined;
  order: SQL[];
}

export async function listSessions(
  db: Database,
  tenant: string,
  query: Query<"sessions">,
  now: number,
): Promise<ReadAnswer<"sessions">> {
  const { limit } = query;
  const cursor = query.after === undefined ? undefined : cursorOf(query.after);
  const readPart = ({ where, order }: Part, count: number) =>
    readSessions(db, tenant, { where: and(matches(tenant, query), where), order }, count, now);

  const older = cursor?.activeAt === 0 ? [] : await readPart(olderThan(cursor), limit + 1);
  const room = limit + 1 - older.length;
  const moved = cursor && room > 0 ? await readPart(movedSince(cursor), room) : [];

  const found = [...older, ...moved];
  const last = found.length > limit ? found[limit - 1] : undefined;
  const newest = cursor?.newest ?? found[0]?.activeAt;
  return {
    sessions: found.slice(0, limit).map((session) => ({
      session: session.name ?? "",
      activeAt: timeView(session.activeAt),
      messages: session.lastSeq,
      entries: session.lastEntry,
      openRound: openRoundId(session, now),
      counts: session.counts,
      chats: session.chats,
      matchedChat: query.chat === undefined ? undefined : matchedChat(session.chats, query.chat),
      attention: session.attention,
    })),
    next: last && `${older.length >= limit ? last.activeAt : 0}.${last.key}.${newest}`,
  };
}

function cursorOf(after: string): Cursor {
  const [activeAt, key = "", newest] = after.split(".");
  return { activeAt: Number(activeAt), key, newest: Number(newest) };
}

function olderThan(cursor: Cursor | undefined): Part {
  const { activeAt, key } = sessions;
  const isOlder = cursor && sql`(${activeAt}, ${key}) < (${cursor.activeAt}, ${cursor.key})`;
  // An erased session's `activeAt` is 0.
  return { where: and(gt(activeAt, 0), isOlder), order: [desc(activeAt), desc(key)] };
}

function movedSince({ activeAt, key, newest }: Cursor): Part {
  // The `+` stops SQLite from walking all tenants' sessions in order of key.
  const byKey = sql`+${sessions.key}`;
  return {
    where: and(gt(sessions.activeAt, newest), activeAt === 0 ? gt(byKey, key) : undefined),
    order: [byKey],
  };
}

async function readSessions(db: Database, tenant: string, part: Part, limit: number, now: number) {
  const { where, order } = part;
  const keys = db
    .select({ key: sessions.key })
    .from(sessions)
    .where(where)
    .orderBy(...order)
    .limit(limit);
  const key = sql<string>`open.session_key`;
  const [found, items] = await read(db, [
    db
      .select()
      .from(sessions)
      .where(where)
      .orderBy(...order)
      .limit(limit),
    db
      .select({ key, ...kindAndCount })
      .from(openItems(tenant, now))
      // The `+` makes SQLite use the indexes of open items, instead of reading all of a session's
      // rows.
      .where(sql`+${key} in ${keys}`)
      .groupBy(key, kindAndCount.kind),
  ]);
  const itemsOf = grouped(items, (row) => row.key);
  return found.map((one) => ({ ...one, attention: countsByKind(itemsOf.get(one.key) ?? []) }));
}
