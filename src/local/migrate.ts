import { setTimeout as sleep } from "node:timers/promises";
import { migrate as applyMigrations } from "drizzle-orm/libsql/migrator";
import {
  connect,
  type Database,
  type DatabaseSource,
  fetchWithin,
  NEWEST_MIGRATION,
} from "../store/database.ts";
import { isRefusal } from "../store/faults.ts";
import { packagePath } from "./paths.ts";

/** A new index reads its whole table, so a migration may take far longer than a hook's query. */
const LIMIT_MS = 10 * 60_000;
const POLL_MS = 1_000;

/** Applies the migrations that the database lacks, in one transaction, and says how many. */
export async function migrate(
  variables: DatabaseSource,
  name?: string,
  limitMs = LIMIT_MS,
): Promise<number> {
  const db = connect(variables);
  const failure = (what: string, cause: unknown): Error => {
    // Only the host is named, since the rest of a URL may hold a token.
    const where = name ?? new URL(variables.LIBSQL_URL ?? "").host;
    return new Error(`The database at ${where} ${what}: ${rootCause(cause)}`, { cause });
  };
  const before = await appliedTo(db).catch((cause: unknown) => {
    throw failure("could not be reached", cause);
  });
  if (isCurrent(before)) return 0;

  const deadline = Date.now() + limitMs;
  const patient = connect(variables, (request) => fetchWithin(limitMs, request));
  try {
    await applyMigrations(patient, { migrationsFolder: packagePath("schema/migrations") });
    return (await appliedTo(db)).length - before.length;
  } catch (cause) {
    // A database carries on after its answer is lost. And where it refused, another deploy may have
    // been first.
    const mayBeRunning = !isRefusal(cause);
    const after = await awaitCurrent(db, mayBeRunning ? deadline : 0);
    if (after) return after.length - before.length;
    if (!mayBeRunning) throw failure("could not be migrated", cause);
    throw failure(
      "may still be migrating, and it is safe to repeat this. It did not answer",
      cause,
    );
  }
}

/** The times that identify the migrations which the database has. */
async function appliedTo({ $client }: Database): Promise<number[]> {
  const log = await $client.execute(
    "select 1 from sqlite_master where name = '__drizzle_migrations'",
  );
  if (log.rows.length === 0) return [];
  const { rows } = await $client.execute("select created_at from __drizzle_migrations");
  return rows.map((row) => Number(row.created_at));
}

function isCurrent(applied: number[]): boolean {
  return applied.some((time) => time >= NEWEST_MIGRATION);
}

/** Looks at least once. Returns undefined if the database is still behind at the deadline. */
async function awaitCurrent(db: Database, deadline: number): Promise<number[] | undefined> {
  for (;;) {
    const applied = await appliedTo(db).catch(() => []);
    if (isCurrent(applied)) return applied;
    if (Date.now() >= deadline) return undefined;
    await sleep(POLL_MS);
  }
}

export function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // A host name with several addresses fails with one error for each, and no message.
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner ? rootCause(inner) : error.message;
}
