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
