import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { eventTypes } from "../events.ts";
import { keyed } from "./columns.ts";

/**
 * Events to post to a tenant's receiver. Only the push job writes here. A row is kept after its
 * delivery for as long as that job could find its cause again, so that the event is not queued
 * twice.
 */
export const pushes = sqliteTable(
  "pushes",
  {
    ...keyed(),
    tenant: text().notNull(),
    type: text({ enum: eventTypes }).notNull(),
    /** When its cause arose. */
    at: integer().notNull(),
    /** The event's `data`, as JSON. */
    data: text().notNull(),
    attempts: integer().notNull(),
    /** When to post it next. Null once the receiver has taken it. */
    nextAt: integer(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionKey, t.id] }),
    index("pushes_by_next").on(t.tenant, t.nextAt),
    index("pushes_by_type").on(t.tenant, t.type, t.at),
  ],
);

/** The time of the newest attention item that has been queued for each tenant. */
export const pushCursors = sqliteTable("push_cursors", {
  tenant: text().primaryKey(),
  at: integer().notNull(),
});

/** How each tenant's receiver has been answering. */
export const receivers = sqliteTable("receivers", {
  tenant: text().primaryKey(),
  /** A hash of its URL and secret. A receiver with another is a new one, and starts afresh. */
  setting: text().notNull(),
  /** When it was last posted to. */
  triedAt: integer().notNull().default(0),
  /** How many times in a row it took none of the events posted to it, and since when. */
  failures: integer().notNull().default(0),
  failingSince: integer(),
  /** The latest failure. */
  error: text(),
  /** It gets nothing before this time, and then one event at a time until it takes one. */
  pausedUntil: integer(),
  /** When the service gave up on it. */
  stoppedAt: integer(),
  /** How many events grew too old before it took them. */
  dropped: integer().notNull().default(0),
});
