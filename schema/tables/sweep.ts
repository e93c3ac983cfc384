import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row, which says where in `sessions_by_activity` the retention job should continue. */
export const sweep = sqliteTable("sweep", {
  id: integer().primaryKey(),
  tenant: text().notNull(),
  activeAt: integer().notNull(),
  key: text().notNull(),
});
