import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/**
 * Unused. A migration may not drop a table that the Worker before it writes to, and 0.2.0's
 * retention job writes here.
 */
export const sweep = sqliteTable("sweep", {
  id: integer().primaryKey(),
  tenant: text().notNull(),
  activeAt: integer().notNull(),
  key: text().notNull(),
});
