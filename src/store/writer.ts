// Builds the SQL of a commit directly from the Drizzle tables. Every hook runs this, and Drizzle's
// query builder would take longer than SQLite takes to do the work.
import type { InStatement, InValue } from "@libsql/client/http";
import { getTableColumns, getTableName } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";

type RecordFields = Record<string, unknown>;

interface Column {
  field: string;
  name: string;
  encode(value: unknown): InValue;
  /** What the column holds where an insert leaves it out. */
  byDefault: InValue;
}

function columnOf([field, column]: [string, SQLiteColumn]): Column {
  function encode(value: unknown): InValue {
    const stored = value === null ? null : (column.mapToDriverValue(value) as InValue);
    // Half of a surrogate pair has no form in UTF-8, and a database server may refuse it.
    return typeof stored === "string" ? stored.toWellFormed() : stored;
  }
  const name = `"${toSnakeCase(column.name)}"`;
  return { field, name, encode, byDefault: encode(column.default ?? null) };
}

/** Makes the statements that write one table. */
export class Writer {
  readonly #table: string;
  readonly #columns: Column[];
  readonly #insert: string;
  readonly #byKey: string;

  constructor(
    table: SQLiteTable,
    keyColumns: string[],
    insert: "insert" | "insert or ignore" = "insert",
  ) {
    this.#table = getTableName(table);
    this.#columns = Object.entries(getTableColumns(table)).map(columnOf);
    this.#insert = `${insert} into ${this.#table}`;
    this.#byKey = keyColumns.map((name) => `${name}=?`).join(" and ");
  }

  /**
   * `shared` has the fields that are the same for all records, such as the session's key. Columns
   * that hold only their default are left out. Several records go through one JSON parameter, so
   * that there is no limit on their number.
   */
  insert(records: RecordFields[], shared: RecordFields = {}): InStatement[] {
    const [first] = records;
    if (!first) return [];
    if (records.length === 1) return [this.#insertOne(first, shared)];
    const names: string[] = [];
    const columns: InValue[][] = [];
    for (const { field, name, encode, byDefault } of this.#columns) {
      const values = records.map((record) => encode(shared[field] ?? record[field]));
      if (values.every((value) => value === byDefault)) continue;
      names.push(name);
      columns.push(values);
    }
    const rows = records.map((_, row) => columns.map((values) => values[row]));
    const selected = names.map((_, index) => `value->>${index}`);
    const sql = `${this.#insert} (${names}) select ${selected} from json_each(?)`;
    return [{ sql, args: [JSON.stringify(rows)] }];
  }

  /** The usual case. SQLite takes twice as long over a row that it must read out of JSON. */
  #insertOne(record: RecordFields, shared: RecordFields): InStatement {
    const names: string[] = [];
    const args: InValue[] = [];
    for (const { field, name, encode, byDefault } of this.#columns) {
      const value = encode(shared[field] ?? record[field]) ?? null;
      if (value === byDefault) continue;
      names.push(name);
      args.push(value);
    }
    return { sql: `${this.#insert} (${names}) values (?${",?".repeat(args.length - 1)})`, args };
  }

  /**
   * Sends only the fields that differ, so a receipt does not carry its row's text again. Rules
   * replace a value and never alter it, so comparing references is enough.
   */
  update(stored: RecordFields, record: RecordFields, key: string[]): InStatement[] {
    const changed = this.#columns.filter(({ field }) => record[field] !== stored[field]);
    if (changed.length === 0) return [];
    const assignments = changed.map(({ name }) => `${name}=?`);
    const values = changed.map(({ field, encode }) => encode(record[field]));
    const sql = `update ${this.#table} set ${assignments} where ${this.#byKey}`;
    return [{ sql, args: [...values, ...key] }];
  }
}
