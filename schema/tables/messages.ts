import { sql } from "drizzle-orm";
import {
  index,
  integer,
  primaryKey,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import {
  kinds,
  operations,
  type Route,
  receiptStates,
  roles,
  sources,
  states,
  withheldReasons,
} from "../message.ts";
import {
  attentionAt,
  dismissal,
  emptyList,
  entered,
  flagOff,
  json,
  keyed,
  prose,
} from "./columns.ts";

/** The rows that `maxLength` made of one text. They have consecutive numbers. */
export interface PartRange {
  firstSeq: number;
  count: number;
}

/** A completion that was skipped or settled because of a row. */
export interface ToldCompletion {
  id: string;
  run: string;
  entry: number;
}

export const messages = sqliteTable(
  "messages_out",
  {
    ...entered(),
    tenant: text().notNull(),
    seq: integer().notNull(),
    /** The round that the message named or, if it named none, the round that was open. */
    round: text(),
    /** The fingerprint of the `messages` call that recorded the row, if one did. */
    fingerprint: text(),
    source: text({ enum: sources }).notNull(),
    to: text("route", { mode: "json" }).$type<Route>().notNull(),
    kind: text({ enum: kinds }).notNull(),
    operation: text({ enum: operations }),
    role: text({ enum: roles }),
    sentAt: integer().notNull(),
    state: text({ enum: states }).notNull(),
    /** The latest receipt. It differs from `state` where `unknown` came after `delivered`. */
    receipt: text({ enum: receiptStates }),
    platformMessageId: text(),
    /** The completions that this row's failure, or this edit, reopened. A replay lists them again. */
    reopened: json<string[]>().notNull(),
    offers: integer().notNull(),
    /** When it was last handed to a host. */
    offeredAt: integer().notNull(),
    files: json<string[]>().notNull(),
    error: prose(),
    text: prose().notNull(),
    payload: json<unknown>(),
    /** For a turn's bare text: the rule that decided to deliver it. */
    rule: text(),
    /** The id that the host gave as `edits`, whether or not it names a row. */
    edits: text(),
    /** The row that this edit rewrites. Null where `edits` was ignored. */
    rewrites: text(),
    /** The latest edits of this row, oldest first. */
    editedBy: emptyList<string>(),
    parts: json<PartRange>(),
    /** On the first part only: the text as it was before it was split. */
    whole: prose(),
    tells: emptyList<ToldCompletion>(),
    /** The session's last `seq` when the row became `failed` or `unknown`. */
    failedAfterSeq: integer(),
    retries: integer().notNull().default(0),
    /** Set by a `retry` receipt, and cleared when the outbox offers the row. */
    retryAt: integer(),
    /** The `poll` of the outbox call that last offered it. */
    offeredTo: text(),
    /** It is sent through its route's line, and not by the age of its last offer. */
    inLine: flagOff(),
    /** The process whose call put it in line. */
    sender: text(),
    /** How often a sender has been told to send it. */
    tries: integer().notNull().default(0),
    /** How many of those tries may have arrived. */
    doubts: integer().notNull().default(0),
    isDraft: flagOff(),
    /** The streamed draft that it is written over. `platformMessageId` is then that draft's. */
    fills: text(),
    madeGoodBy: text(),
    attentionAt: attentionAt(),
    dismissal: dismissal(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    uniqueIndex("messages_by_seq").on(t.sessionKey, t.seq),
    index("messages_by_entry").on(t.sessionKey, t.entry),
    index("messages_pending").on(t.tenant, t.sessionKey, t.seq).where(sql`state = 'pending'`),
    index("messages_attention").on(t.tenant, t.attentionAt).where(sql`attention_at is not null`),
  ],
);

export const withheld = sqliteTable(
  "withheld",
  {
    ...entered(),
    round: text(),
    /** The fingerprint of the `messages` call that brought the text, if one did. */
    fingerprint: text(),
    to: text("route", { mode: "json" }).$type<Route>(),
    reason: text({ enum: withheldReasons }).notNull(),
    evidence: json<string[]>().notNull(),
    /** The id of the row that was made when the text was released. */
    releasedAs: text(),
    files: json<string[]>().notNull(),
    text: prose().notNull(),
    tenant: text().notNull().default(""),
    kind: text({ enum: kinds }).notNull().default("chat"),
    payload: json<unknown>(),
    /** The rule that withheld it. Several rules can lead to the same `reason`. */
    rule: text(),
    attentionAt: attentionAt(),
    dismissal: dismissal(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("withheld_by_entry").on(t.sessionKey, t.entry),
    index("withheld_attention").on(t.tenant, t.attentionAt).where(sql`attention_at is not null`),
    index("withheld_owed")
      .on(t.sessionKey)
      .where(
        sql`attention_at is not null and reason in ('undeliverable', 'untold', 'late-findings')`,
      ),
  ],
);

/** A topic's latest text in one chat. The id is made of the route and the topic. */
export const topics = sqliteTable("topics", { ...keyed(), row: text().notNull() }, (t) => [
  primaryKey({ columns: [t.sessionKey, t.id] }),
]);
