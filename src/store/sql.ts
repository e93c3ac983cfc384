// Pieces of SQL that several queries share.
import { and, eq, getTableColumns, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { RunnableQuery } from "drizzle-orm/runnable-query";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Records } from "../../schema/state.ts";
import { completions, messages, type TableName, tables } from "../../schema/tables/index.ts";
import type { Database } from "./database.ts";

export type RecordSelect<T extends TableName> = RunnableQuery<Records[T][], "sqlite">;

// The states are spelt out, not bound, because SQLite picks a partial index by its literal text.
export const isPending: SQL = sql`${messages.state} = 'pending'`;
export const isOwed: SQL = sql`${completions.state} in ('held', 'announced')`;
export const isAbandoned: SQL = sql`${completions.state} = 'abandoned'`;

/** `column in (…)` with one parameter, however long the list is. */
export function among(column: SQLWrapper, values: Iterable<string>): SQL {
  return sql`${column} in (select value from json_each(${JSON.stringify([...values])}))`;
}

export function holds(list: SQLWrapper, value: SQLWrapper | string): SQL {
  return sql`exists (select 1 from json_each(${list}) where value = ${value})`;
}

export function inSession(
  table: TableName,
  key: string,
  ...more: (SQL | undefined)[]
): SQL | undefined {
  return and(eq(tables[table].sessionKey, key), ...more);
}

export function selectRecords<T extends TableName>(
  db: Database,
  table: T,
  where: SQL | undefined,
): RecordSelect<T> {
  const all: Record<string, SQLiteColumn> = getTableColumns(tables[table as TableName]);
  const { sessionKey: _key, tenant: _tenant, ...columns } = all;
  const select = db
    .select(columns)
    .from(tables[table as TableName])
    .where(where);
  return select as unknown as RecordSelect<T>;
}

interface Page {
  where: SQL | undefined;
  order: SQLWrapper;
  newestFirst?: boolean;
  limit: number;
  /** How large a row is, and how much fills the page. */
  size: SQL;
  budget: number;
}

function sumOf(measure: "length" | "octet_length", columns: SQLWrapper[]): SQL {
  const sizes = columns.map((column) => sql`coalesce(${sql.raw(measure)}(${column}), 0)`);
  return sql.join(sizes, sql` + `);
}

/**
 * The size of some columns in bytes. A database limits its response in bytes, and one character can
 * take several.
 */
export function bytesIn(...columns: SQLWrapper[]): SQL {
  return sumOf("octet_length", columns);
}

export function charactersIn(...columns: SQLWrapper[]): SQL {
  return sumOf("length", columns);
}

export const rowBytes: SQL = bytesIn(
  messages.text,
  messages.files,
  messages.payload,
  messages.whole,
  messages.error,
);

/**
 * Matches the first rows in an order, up to a count and a total size, and always the very first.
 * A count alone would let a thousand of the longest texts fill a Worker's memory.
 */
export function firstOf(table: TableName, page: Page): SQL {
  const { where, order, limit, size, budget } = page;
  const byPosition = sql.raw(`order by position ${page.newestFirst ? "desc" : "asc"}`);
  const first = sql`select rowid as place, ${order} as position, ${size} as size
    from ${tables[table]} where ${where} ${byPosition} limit ${limit}`;
  return sql`rowid in (select place from (
    select place, sum(size) over (${byPosition}) - size as used from (${first})
  ) where used < ${budget})`;
}
