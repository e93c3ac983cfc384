import { type Client, createClient } from "@libsql/client/http";
import { sql } from "drizzle-orm";
import type { BatchItem, BatchResponse } from "drizzle-orm/batch";
import type { LibSQLDatabase } from "drizzle-orm/libsql";
import { drizzle } from "drizzle-orm/libsql/http";
import journal from "../../schema/migrations/meta/_journal.json" with { type: "json" };
import { Refused } from "../../schema/problem.ts";
import type { Variables } from "../../schema/settings.ts";
import { BEHIND, checkStatus, explain } from "./faults.ts";

export type Database = LibSQLDatabase & { $client: Client };
export type Select = BatchItem<"sqlite">;

const TIMEOUT_MS = 10_000;
export const NEWEST_MIGRATION = Math.max(...journal.entries.map((migration) => migration.when));

/**
 * Fetches with a timeout. `AbortSignal.timeout` will not do: its timer outlives the answer, and
 * keeps the Durable Object awake.
 */
export async function fetchWithin(milliseconds: number, request: Request): Promise<Response> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), milliseconds);
  try {
    const response = await fetch(request, { signal: deadline.signal });
    const body = await response.text();
    checkStatus(response);
    if (!response.ok) return new Response(body, response);
    // libSQL's client only calls `json` on a success, so the body need not be streamed a second time.
    return Object.assign(response, { json: async (): Promise<unknown> => JSON.parse(body) });
  } finally {
    clearTimeout(timer);
  }
}

/** In a Node process, `DATABASE` is the file that the service has open. */
export type DatabaseSource = Variables & { DATABASE?: Database };

export function databaseOn(client: Client): Database {
  return drizzle(client, { casing: "snake_case" });
}

/** Opens no connection: every batch to `LIBSQL_URL` is one HTTP request. */
export function connect(
  variables: DatabaseSource,
  fetcher = (request: Request) => fetchWithin(TIMEOUT_MS, request),
): Database {
  if (variables.DATABASE) return variables.DATABASE;
  const { LIBSQL_URL: url, LIBSQL_AUTH_TOKEN: authToken } = variables;
  if (!url) throw unavailable("LIBSQL_URL is not set.");
  try {
    return databaseOn(createClient({ url, authToken, fetch: fetcher }));
  } catch (cause) {
    throw unavailable("LIBSQL_URL is not a libsql://, https:// or http:// URL.", cause);
  }
}

export function unavailable(detail: string, cause?: unknown): Refused {
  const refused = new Refused("storage-unavailable", detail, { retryAfterSeconds: 1 });
  refused.cause = cause;
  return refused;
}

export function storageFault(cause: unknown): Refused {
  return unavailable(explain(cause), cause);
}

/** For the `catch` of a query. */
export function rethrowStorageFault(cause: unknown): never {
  throw storageFault(cause);
}

/** Runs selects on one snapshot, in one trip, and checks the migrations on the way. */
export async function read<T extends Select[]>(
  db: Database,
  selects: [...T],
): Promise<BatchResponse<T>> {
  const migrated = db
    .select({ at: sql<number | null>`max(created_at)` })
    .from(sql`__drizzle_migrations`);
  const [[newest], ...results] = await db.batch([migrated, ...selects]).catch(rethrowStorageFault);
  if ((newest?.at ?? 0) < NEWEST_MIGRATION) throw unavailable(BEHIND);
  return results as BatchResponse<T>;
}
