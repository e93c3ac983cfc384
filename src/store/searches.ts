import {
  and,
  eq,
  gt,
  gte,
  inArray,
  isNotNull,
  isNull,
  lt,
  lte,
  or,
  type SQL,
  sql,
} from "drizzle-orm";
import { limits } from "../../schema/constants.ts";
import type { RoundSpan, Search, SessionRecord } from "../../schema/state.ts";
import {
  completions,
  messages,
  runs,
  type TableName,
  withheld,
} from "../../schema/tables/index.ts";
import { dueAnnounces, dueRows } from "./due.ts";
import {
  bytesIn,
  charactersIn,
  firstOf,
  holds,
  inSession,
  isAbandoned,
  isPending,
  rowBytes,
} from "./sql.ts";

export type TableFilter = [table: TableName, where: SQL | undefined];
type Of<K extends Search["kind"]> = Extract<Search, { kind: K }>;

/**
 * Turns a search into SQL filters. They may match more than was asked for, since the rules filter
 * the records again.
 */
export function filtersFor(session: SessionRecord, search: Search): TableFilter[] {
  const { key } = session;
  switch (search.kind) {
    case "replies":
      return replies(key, search);
    case "parts": {
      const { firstSeq, count } = search;
      const range = [gte(messages.seq, firstSeq), lt(messages.seq, firstSeq + count)];
      return [["messages", inSession("messages", key, ...range)]];
    }
    case "line":
      return [line(session, search)];
    case "unfinished-runs":
      return [unfinishedRuns(key, search)];
    case "withheld-on":
      return [withheldOn(key, search)];
    case "completion":
      return [["completions", inSession("completions", key, eq(completions.entry, search.entry))]];
    case "abandoned": {
      const isNamed = eq(completions.announceId, search.announceId);
      const wasListed = or(isNotNull(completions.attentionAt), isNotNull(completions.dismissal));
      return [["completions", inSession("completions", key, isAbandoned, isNamed, wasListed)]];
    }
    case "deadlines":
      return [deadlines(key, search)];
    case "due":
      return due(session, search);
  }
}

function replies(key: string, search: Of<"replies">): TableFilter[] {
  const { to, anyThread, states, afterSeq, untilSeq, sentFrom, rounds } = search;
  const thread = sql`${messages.to} ->> 'threadId'`;
  const reachesRoute =
    to &&
    and(
      sql`${messages.to} ->> 'channelType' = ${to.channelType}`,
      sql`${messages.to} ->> 'platformId' = ${to.platformId}`,
      anyThread ? undefined : or(isNull(thread), eq(thread, to.threadId ?? null)),
    );
  const newest = (...more: (SQL | undefined)[]): TableFilter => {
    const where = inSession(
      "messages",
      key,
      gt(messages.seq, afterSeq),
      lte(messages.seq, untilSeq),
      reachesRoute,
      inArray(messages.state, [...states]),
      sql`${messages.kind} <> 'system'`,
      sentFrom === undefined ? undefined : gte(messages.sentAt, sentFrom),
      rounds && or(...rounds.map(within)),
      ...more,
    );
    const page = { order: messages.seq, newestFirst: true, limit: limits.evidenceReplies };
    // Allow twice the length that a judgement reads, because JSON escapes make a stored text
    // longer.
    const size = charactersIn(messages.text, messages.files, messages.payload);
    return [
      "messages",
      firstOf("messages", { where, ...page, size, budget: 2 * limits.evidenceLength }),
    ];
  };
  // Edits get a page of their own. Otherwise the edits of one streamed reply could fill the page,
  // and leave out every other reply.
  return [newest(isNull(messages.operation)), newest(isNotNull(messages.rewrites))];
}

function within({ round, afterSeq, untilSeq }: RoundSpan): SQL | undefined {
  const inRange = and(gt(messages.seq, afterSeq), lte(messages.seq, untilSeq));
  return or(eq(messages.round, round), and(isNull(messages.round), inRange));
}

/**
 * Finds the texts that were withheld because of a row. They came after it, so the scan starts
 * there.
 */
function withheldOn(key: string, { id, entry }: Of<"withheld-on">): TableFilter {
  const where = inSession("withheld", key, gt(withheld.entry, entry), holds(withheld.evidence, id));
  const page = { limit: limits.listLength, size: bytesIn(withheld.text), budget: limits.pageBytes };
  return ["withheld", firstOf("withheld", { where, order: withheld.entry, ...page })];
}

function line({ key, tenant }: SessionRecord, { to, afterSeq, limit }: Of<"line">): TableFilter {
  const where = inSession(
    "messages",
    key,
    eq(messages.tenant, tenant),
    isPending,
    gt(messages.seq, afterSeq),
    eq(messages.inLine, true),
    sql`${messages.to} ->> 'channelType' = ${to.channelType}`,
    sql`${messages.to} ->> 'platformId' = ${to.platformId}`,
    sql`${messages.to} ->> 'threadId' is ${to.threadId ?? null}`,
  );
  const page = { order: messages.seq, limit, size: rowBytes, budget: limits.pageBytes };
  return ["messages", firstOf("messages", { where, ...page })];
}

/** The newest runs that are not cancelled, and have not succeeded or have a result that is owed. */
function unfinishedRuns(key: string, { limit }: Of<"unfinished-runs">): TableFilter {
  const where = inSession(
    "runs",
    key,
    eq(runs.cancelled, false),
    sql`(${runs.lastSuccess} is null or ${runs.unsettled} <> '[]')`,
  );
  const page = { limit, size: bytesIn(runs.label, runs.task), budget: limits.pageBytes };
  return ["runs", firstOf("runs", { where, order: runs.entry, newestFirst: true, ...page })];
}

function deadlines(key: string, { limit }: Of<"deadlines">): TableFilter {
  const where = inSession("runs", key, sql`${runs.deadlineAt} is not null`);
  const first = sql`select rowid from ${runs} where ${where} order by ${runs.deadlineAt} limit ${limit}`;
  return ["runs", sql`rowid in (${first})`];
}

/** Reads one entry more than the answer holds, so that the answer can say whether there is more. */
function due({ key, tenant }: SessionRecord, { limit, ...poll }: Of<"due">): TableFilter[] {
  const page = { limit: limit + 1, budget: limits.pageBytes };
  const rows = firstOf("messages", {
    where: and(eq(messages.sessionKey, key), dueRows(tenant, poll)),
    order: messages.seq,
    size: rowBytes,
    ...page,
  });
  const announces = firstOf("completions", {
    where: and(eq(completions.sessionKey, key), dueAnnounces(tenant, poll)),
    order: completions.entry,
    size: sql`2 * ${completions.bytes}`,
    ...page,
    // Read more than `limit`, since a group's many completions make only one announce.
    limit: limit + limits.listLength,
  });
  return [
    ["messages", rows],
    ["completions", announces],
  ];
}
