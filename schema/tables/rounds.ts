import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Answer } from "../hooks/index.ts";
import type { Route } from "../message.ts";
import { attentionAt, emptyList, entered, flagOff, json, keyed } from "./columns.ts";

/**
 * How a turn ended: with a text for someone, with a silent token or a private text, with no text at
 * all, or because its model failed.
 */
const outcomes = ["spoke", "silent", "empty", "interrupted"] as const;

export const rounds = sqliteTable(
  "rounds",
  {
    ...entered(),
    /** Of its `round-start`. Null where it was never started. */
    fingerprint: text(),
    origin: json<Route>(),
    inbound: json<string[]>().notNull(),
    announces: json<string[]>().notNull(),
    /** Earlier rounds that took in all of its inbound messages. Their replies count as its own. */
    earlier: json<string[]>().notNull(),
    /** What its `round-start` first answered. The present answer is worked out from the rows. */
    toldAlreadyAnswered: integer("already_answered", { mode: "boolean" }).notNull(),
    /**
     * All of its rows have a higher `seq` than this. It can be below `snapshotSeq`, because a
     * message may name a round before that round starts.
     */
    afterSeq: integer().notNull(),
    snapshotSeq: integer(),
    /** Null until it ends, or is cancelled. */
    endSeq: integer(),
    /** The withheld bare text that a nudge is waiting to replace. */
    nudged: text(),
    /** Completions that were closed because of a text which the host was left to send. */
    advised: json<string[]>().notNull(),
    tenant: text().notNull().default(""),
    /** Later rounds that took in all of its inbound messages. */
    later: emptyList<string>(),
    /** Earlier rounds whose inbound messages it took in, all of them and perhaps more. */
    reruns: emptyList<string>(),
    /** Null until it ends. Format 1 did not store it for a round that gave no answer. */
    outcome: text({ enum: outcomes }),
    /** It ended under `evidence: "delivered"`, so a tool's send is no answer without its receipt. */
    needsReceipts: flagOff(),
    cancelled: flagOff(),
    /** Listed runs whose results were announced again because the round was cancelled. */
    returned: emptyList<string>(),
    /** For each listed member of a group, its latest announce when the round started. */
    startedFor: emptyList<{ run: string; announceId: string | null }>(),
    /** The completions that `fallback: "ask"` nudged the model for, and the last `seq` by then. */
    asked: json<{ completions: string[]; afterSeq: number }>(),
    /** How far a retry of the round's messages has come since the row `failed` did not arrive. */
    retried: json<{ failed: string; untilSeq: number }>(),
    /** While it has no reply, this is the end of its lease: it is listed once that has passed. */
    attentionAt: attentionAt(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("rounds_by_entry").on(t.sessionKey, t.entry),
    index("rounds_nudged").on(t.sessionKey).where(sql`nudged is not null`),
    index("rounds_attention").on(t.tenant, t.attentionAt).where(sql`attention_at is not null`),
  ],
);

/** One `end-of-turn` call, by round and attempt, with the answer that its replays get. */
export const endings = sqliteTable(
  "endings",
  {
    ...entered(),
    round: text().notNull(),
    attempt: integer().notNull(),
    fingerprint: text().notNull(),
    /** A delivery that has a row is stored here without its text. */
    answer: json<Answer<"end-of-turn">>().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("endings_by_entry").on(t.sessionKey, t.entry),
  ],
);

/** A round that took in an inbound id, and the origin that it then had. */
export interface Intake {
  round: string;
  origin: Route | null;
}

/** An inbound id, which several chats may use, and the latest rounds that took it in. */
export const inbounds = sqliteTable(
  "inbounds",
  { ...keyed(), rounds: json<Intake[]>().notNull() },
  (t) => [primaryKey({ columns: [t.sessionKey, t.id] })],
);

/** One `cancel` call, by the hash of what it names. */
export const cancels = sqliteTable(
  "cancels",
  {
    ...entered(),
    round: text(),
    runs: json<string[]>().notNull(),
    /** One completion of each announce that it made due. A replay lists those announces again. */
    madeDue: json<string[]>().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("cancels_by_entry").on(t.sessionKey, t.entry),
  ],
);
