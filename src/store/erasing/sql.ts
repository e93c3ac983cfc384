// Pieces of SQL for erasing parts of several sessions at once.
import { and, getTableName, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import {
  completions,
  endings,
  messages,
  rounds,
  runs,
  withheld,
} from "../../../schema/tables/index.ts";
import { among } from "../sql.ts";

export type RecordTable = SQLiteTable & { sessionKey: SQLiteColumn; id: SQLiteColumn };
type Condition = SQL | undefined;

/** Marks an update that erases text, which `erasesText` could not tell from any other. */
export const ERASES_TEXT = "/* erases text */";

const TEXT_TABLES = [rounds, endings, messages, withheld, runs, completions].map(getTableName);

/** Whether a statement can erase what users wrote. A local database then cleans its files. */
export function erasesText(statement: string): boolean {
  const table = /^\s*delete from "?(\w+)/i.exec(statement)?.[1];
  return TEXT_TABLES.some((name) => name === table) || statement.includes(ERASES_TEXT);
}

/** Matches a table's records in these sessions. */
export function inSessions(table: RecordTable, keys: string[], ...more: Condition[]): SQL {
  return sql`${and(among(table.sessionKey, keys), ...more)}`;
}

/** Selects `value` from some records, for `isOneOf`. */
export function valuesIn(
  table: RecordTable,
  keys: string[],
  value: SQLWrapper,
  ...more: Condition[]
): SQL {
  const where = inSessions(table, keys, sql`${value} is not null`, ...more);
  return sql`select ${table.sessionKey} || (${value}) from ${table} where ${where}`;
}

/**
 * Whether a record's `value` is among those that `valuesIn` found in the same session. The key and
 * the value are joined into one text, since SQLite would scan the whole list for each pair that it
 * does not find.
 */
export function isOneOf(table: RecordTable, value: SQLWrapper, ...lists: SQL[]): SQL {
  const all = sql.join(lists, sql` union all `);
  return sql`(${value} is not null and ${table.sessionKey} || (${value}) in (${all}))`;
}

/** Whether `table` has a record with this id. */
export function isStored(table: RecordTable, sessionKey: SQLWrapper, id: SQLWrapper): SQL {
  return sql`exists (select 1 from ${table}
    where ${table.sessionKey} = ${sessionKey} and ${table.id} = ${id})`;
}

/** The items of a JSON list that meet a condition, in which each is called `item.value`. */
export function itemsWhere(list: SQLWrapper, keep: SQL): SQL {
  return sql`(select json_group_array(iif(item.type = 'object', json(item.value), item.value))
    from json_each(${list}) as item where ${keep})`;
}

export function hasItem(list: SQLWrapper, where: SQL): SQL {
  return sql`exists (select 1 from json_each(${list}) as item where ${where})`;
}

/** The origin that a completion's own call gave, where no `spawn` described its run. */
export const ownOrigin: SQL = sql`(${completions.description} ->> 'origin')`;

/** Every place where a record names a chat. */
export const routes: [table: RecordTable, route: SQLWrapper][] = [
  [rounds, rounds.origin],
  [runs, runs.origin],
  [completions, ownOrigin],
  [messages, messages.to],
  [withheld, withheld.to],
];
