import { migrate as applyMigrations } from "drizzle-orm/libsql/migrator";
import { connect, type Database, type DatabaseSource } from "../store/database.ts";
import { packagePath } from "./paths.ts";

/** Applies the migrations that the database lacks, in one transaction, and says how many. */
export async function migrate(variables: DatabaseSource, name?: string): Promise<number> {
  const db = connect(variables);
  let before: number | undefined;
  try {
    before = await countApplied(db);
    await applyMigrations(db, { migrationsFolder: packagePath("schema/migrations") });
    return (await countApplied(db)) - before;
  } catch (cause) {
    // Only the host is named, since the rest of a URL may hold a token.
    const where = name ?? new URL(variables.LIBSQL_URL ?? "").host;
    const fault = before === undefined ? "reached" : "migrated";
    const message = `The database at ${where} could not be ${fault}: ${rootCause(cause)}`;
    throw new Error(message, { cause });
  }
}

async function countApplied({ $client }: Database): Promise<number> {
  const log = await $client.execute(
    "select 1 from sqlite_master where name = '__drizzle_migrations'",
  );
  if (log.rows.length === 0) return 0;
  return (await $client.execute("select 1 from __drizzle_migrations")).rows.length;
}

export function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // A host name with several addresses fails with one error for each, and no message.
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner ? rootCause(inner) : error.message;
}
