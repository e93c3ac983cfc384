import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row, which `/health` rewrites to learn whether the database takes writes. */
export const probe = sqliteTable("probe", {
  id: integer().primaryKey(),
  /** The half minute of the latest write, counted from 1970, and how many were made in it. */
  period: integer().notNull(),
  writes: integer().notNull(),
  /** Holds bytes only during a probe's write, and is empty otherwise. */
  filler: text().notNull(),
});
