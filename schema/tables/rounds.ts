import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Answer } from "../hooks/index.ts";
import type { Route } from "../message.ts";
import { attentionAt, dismissal, emptyList, entered, flagOff, json, keyed } from "./columns.ts";

/**
 * How a turn ended: with a text for someone, with a silent token or a private text, with no text at
 * all, or because its model failed.
 */
const outcomes = ["spoke", "silent", "empty", "interrupted"] as const;

export const rounds = sqliteTable(
  "rounds",
  {
    ...entered(),
    /** The fingerprint of its `round-start` call. Null if there was none. */
    fingerprint: text(),
    origin: json<Route>(),
    inbound: json<string[]>().notNull(),
    announces: json<string[]>().notNull(),
    /** Earlier rounds that took in all of its inbound messages. Their replies count as its own. */
    earlier: json<string[]>().notNull(),
    /**
     * The `alreadyAnswered` that its first `round-start` was given. Whether it is answered now is
     * worked out from the rows.
     */
    toldAlreadyAnswered: integer("already_answered", { mode: "boolean" }).notNull(),
    /**
     * All of its rows have a higher `seq` than this. It can be below `snapshotSeq`, because a
     * message may name a round before that round starts.
     */
    afterSeq: integer().notNull(),
    snapshotSeq: integer(),
    /** The session's last `seq` when the round ended or was cancelled. Null until then. */
    endSeq: integer(),
    /** The id of the bare text that is withheld while a nudged model tries again. */
    nudged: text(),
    /** Completions that count as told because of advice: a text that the host was left to send. */
    advised: json<string[]>().notNull(),
    tenant: text().notNull().default(""),
    /** Later rounds that took in all of its inbound messages. */
    later: emptyList<string>(),
    /** Earlier rounds whose inbound messages it took in, all of them and perhaps more. */
    reruns: emptyList<string>(),
    /** Earlier rounds that died or failed on one of its messages or results. */
    tries: emptyList<string>(),
    /** The last row of those tries that it has repeated. */
    repeatedSeq: integer().notNull().default(0),
    /** Other rounds' rows that its latest withheld messages repeated. */
    repeated: emptyList<string>(),
    /** Its messages that a cancel, or a round for other messages too, had dealt with at its start. */
    handled: emptyList<string>(),
    /** The first runs that it spawned. */
    runs: emptyList<string>(),
    /** Its streamed drafts that no text has filled yet. */
    drafts: emptyList<string>(),
    /** It was cancelled because only bots had spoken in its chat for several turns. */
    muted: flagOff(),
    /** It has met `maxMessages`. */
    isCapped: flagOff(),
    /**
     * Null until the round ends. In a database from before migration 0002, it is also null for a
     * round that ended without an answer.
     */
    outcome: text({ enum: outcomes }),
    /**
     * The round ended under `evidence: "delivered"`, so a message counts as its answer only once a
     * receipt confirms it.
     */
    needsReceipts: flagOff(),
    cancelled: flagOff(),
    /** What the model last did since it first sent, where the host reports each step. */
    lastStep: text({ enum: ["send", "work", "withheld-text"] }),
    /** Listed runs whose results were announced again because the round was cancelled. */
    returned: emptyList<string>(),
    /**
     * For each run in `announces` that is in a group: the run's latest announce when the round
     * started. It shows whether a newer announce has been made since.
     */
    startedFor: emptyList<{ run: string; announceId: string | null }>(),
    /**
     * The completions that `fallback: "ask"` asked the model to tell, and the last `seq` at that
     * time.
     */
    asked: json<{ completions: string[]; afterSeq: number }>(),
    /**
     * After the row `failed` did not arrive, the agent may send its messages again from the first.
     * `untilSeq` is the last earlier row that it has repeated so far.
     */
    retried: json<{ failed: string; untilSeq: number }>(),
    /**
     * While the round has no answer, this is the end of its lease. It shows on the attention list
     * once that time has passed.
     */
    attentionAt: attentionAt(),
    dismissal: dismissal(),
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
    /** Deliveries that have rows are stored here without their texts, which the rows hold. */
    answer: json<Answer<"end-of-turn">>().notNull(),
    /** For a nudge that a model's verdict led to: the rule that names the verdict. */
    rule: text(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("endings_by_entry").on(t.sessionKey, t.entry),
  ],
);

/** A round that took in an inbound id, and the origin that it then had. */
export interface InboundUse {
  /** Null where a `cancel` named the message. */
  round: string | null;
  origin: Route | null;
}

/** An inbound id, which several chats may use, and the latest rounds that took it in. */
export const inbounds = sqliteTable(
  "inbounds",
  { ...keyed(), rounds: json<InboundUse[]>().notNull() },
  (t) => [primaryKey({ columns: [t.sessionKey, t.id] })],
);

/** One `cancel` call. Its id is the call's fingerprint. */
export const cancels = sqliteTable(
  "cancels",
  {
    ...entered(),
    round: text(),
    runs: json<string[]>().notNull(),
    /**
     * The completions that the cancel caused to be announced. A replay lists their announces again.
     */
    madeDue: json<string[]>().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("cancels_by_entry").on(t.sessionKey, t.entry),
  ],
);
