// Builds the SQL of a commit directly from the Drizzle tables. Every hook runs this, and Drizzle's
// query builder would take longer than SQLite takes to do the work.
import type { InStatement, InValue } from "@libsql/client/http";
import { getTableColumns, getTableName } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";

type RecordFields = Record<string, unknown>;

interface Column {
  field: string;
  name: string;
  encode(value: unknown): InValue;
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
    this.#columns = Object.entries(getTableColumns(table)).map(([field, column]) => ({
      field,
      name: `"${toSnakeCase(column.name)}"`,
      encode: (value) => (value === null ? null : (column.mapToDriverValue(value) as InValue)),
    }));
    const names = this.#columns.map(({ name }) => name);
    const values = names.map((_, index) => `value->>${index}`);
    this.#insert = `${insert} into ${this.#table} (${names}) select ${values} from json_each(?)`;
    this.#byKey = keyColumns.map((name) => `${name}=?`).join(" and ");
  }

  /**
   * Inserts any number of records through one JSON parameter. `shared` has the fields that are the
   * same for all, such as the session's key.
   */
  insert(records: RecordFields[], shared: RecordFields = {}): InStatement[] {
    if (records.length === 0) return [];
    const rows = records.map((record) =>
      this.#columns.map(({ field, encode }) => encode(shared[field] ?? record[field])),
    );
    return [{ sql: this.#insert, args: [JSON.stringify(rows)] }];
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
