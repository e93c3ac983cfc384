import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Recent signatures, each with the request that first carried it. A row is kept for minutes. */
export const signatures = sqliteTable(
  "signatures",
  {
    /** First in the key, so that old rows are found without a second index. */
    signedAt: integer().notNull(),
    /** A hash of the signature, which could otherwise be copied from here and used. */
    id: text().notNull(),
    /** A hash of the method and URL, which may hold the name of an erased session. */
    request: text().notNull(),
    /** Whether that request was carried out. Until then, its host may be retrying it. */
    isDone: integer({ mode: "boolean" }).notNull(),
  },
  (t) => [primaryKey({ columns: [t.signedAt, t.id] })],
);
