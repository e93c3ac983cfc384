import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Route } from "../message.ts";
import { emptyList, json, keyed } from "./columns.ts";

/** Decisions by reason. */
export type Counts = Record<string, number>;

/** Names the records that a session keeps in memory, and so all that a cold load reads. */
export interface Live {
  rounds: string[];
  runs: string[];
  completions: string[];
  groups: string[];
  groupAnnounces: string[];
  /** Every row with a higher `seq` than this is in memory. */
  afterSeq: number;
  /** The latest `sentAt` among the rows that are no longer in memory. */
  sentUntil: number;
}

export const liveTables = ["rounds", "runs", "completions", "groups", "groupAnnounces"] as const;

export interface Deadlines {
  /** How many runs have a deadline. */
  count: number;
  /** No deadline is earlier than this time. */
  nextAt: number;
}

export type ChatAddress = Omit<Route, "threadId">;

/** Where one route's unsent rows stand. */
export interface Line {
  to: Route;
  /** The only row that may be sent. */
  first: string;
  /** Every row that waits has a higher `seq` than this. */
  afterSeq: number;
  /** A stop has dropped the rows up to here. */
  stoppedSeq: number;
  /** Until `until`, only this sender may take `first`. Where it is null, none may. */
  sender: string | null;
  until: number;
  /** `sender` has been told to send `first`, and has given no receipt. */
  isSending: boolean;
}

/** A failed row that is not made good, with the number of letters and digits in its text. */
export interface Failure {
  id: string;
  letters: number;
  /** The latest round that was given its notice. Null once no further round needs one. */
  noticeIn?: string | null;
}

/** What a chat has had in a row: turns that only bots caused, and failed turns. */
export interface Streak {
  to: Route;
  botTurns: number;
  /** The row that apologised for the first failed turn. */
  apology: string | null;
}

export const sessions = sqliteTable(
  "sessions",
  {
    /** A hash of tenant and name. It also names the session's Durable Object. */
    key: text().primaryKey(),
    tenant: text().notNull(),
    /**
     * Null once the session is erased. The row stays, so that a commit which was decided before the
     * erasure still fails its version check.
     */
    name: text(),
    version: integer().notNull(),
    activeAt: integer().notNull(),
    lastEntry: integer().notNull(),
    lastSeq: integer().notNull(),
    /** The last `seq` at the latest `end-of-turn`. A round without a `round-start` begins here. */
    snapshotSeq: integer().notNull(),
    lockRound: text(),
    lockUntil: integer().notNull(),
    leaseSeconds: real().notNull(),
    live: json<Live>().notNull(),
    counts: json<Counts>().notNull(),
    /**
     * The start of the latest quarter hour, whose counts are kept on this row. They move to
     * `tallies` when the next quarter hour begins.
     */
    period: integer("hour").notNull(),
    periodCounts: text("hour_counts", { mode: "json" }).$type<Counts>().notNull(),
    deadlines: json<Deadlines>(),
    /** When its first deadline passes, its first hold ends, or one of its lines is free to take. */
    dueAt: integer(),
    /** The latest chats that it has used. The table `chats` has them all. */
    chats: emptyList<ChatAddress>(),
    host: text(),
    lines: emptyList<Line>(),
    failures: emptyList<Failure>(),
    streaks: emptyList<Streak>(),
    /** Retention has nothing to do here until it is erasing records of this time or later. */
    sweptTo: integer().notNull().default(0),
  },
  (t) => [
    index("sessions_by_activity").on(t.tenant, t.activeAt, t.key),
    index("sessions_due").on(t.tenant, t.dueAt).where(sql`due_at is not null`),
    index("sessions_by_sweep").on(t.sweptTo).where(sql`name is not null`),
  ],
);

/** The platform ids that a session has used, so that an operator can find it by one. */
export const chats = sqliteTable("chats", { ...keyed(), tenant: text().notNull() }, (t) => [
  primaryKey({ columns: [t.sessionKey, t.id] }),
  index("chats_by_id").on(t.tenant, t.id),
]);

export const tallies = sqliteTable(
  "tallies",
  {
    ...keyed(),
    tenant: text().notNull(),
    /**
     * When its quarter hour began. The column is named `hour` because the first release counted by
     * hours.
     */
    period: integer("hour").notNull(),
    counts: json<Counts>().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("tallies_by_hour").on(t.tenant, t.period),
  ],
);
