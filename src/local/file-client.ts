// The part of libSQL's client that the store calls, over the open file. The package's own file
// client prepares every statement anew, and pools connections that would lack our pragmas.
import {
  type Client,
  type InStatement,
  LibsqlError,
  type ResultSet,
  type TransactionMode,
} from "@libsql/client/http";
import { passForTransaction } from "./event-loop.ts";
import { type Executed, type Sqlite, whenUnlocked } from "./sqlite.ts";

export function fileClient(sqlite: Sqlite): Client {
  async function alone<T>(work: () => T): Promise<T> {
    await passForTransaction();
    const result = await whenUnlocked(() => sqlite.alone(work)).catch(rethrowAsLibsql);
    await sqlite.rewriting;
    return result;
  }

  function run(statement: InStatement): ResultSet {
    if (typeof statement === "string") return resultOf(sqlite.execute(statement));
    const args = (statement.args ?? []) as unknown[];
    return resultOf(sqlite.execute(statement.sql, args.map(toSqlite)));
  }

  function batch(statements: InStatement[], mode?: TransactionMode): Promise<ResultSet[]> {
    return alone(() => {
      sqlite.execute(mode === "write" ? "begin immediate" : "begin");
      const results = statements.map(run);
      sqlite.execute("commit");
      return results;
    });
  }

  const client: Pick<Client, "execute" | "batch" | "migrate"> = {
    execute: (statement: InStatement) => alone(() => run(statement)),
    batch,
    migrate: (statements) => batch(statements, "write"),
  };
  return client as Client;
}

/** SQLite has no booleans, and libsql aborts the process on one. */
function toSqlite(value: unknown): unknown {
  return typeof value === "boolean" ? Number(value) : value;
}

/** As in libSQL's client, a row's values can be read by position or by name. */
function resultOf({ columns, rows, changes }: Executed): ResultSet {
  for (const row of rows) {
    for (const [index, name] of columns.entries()) {
      if (!Object.hasOwn(row, name)) Reflect.set(row, name, row[index]);
    }
  }
  return { columns, rows, rowsAffected: changes } as unknown as ResultSet;
}

function rethrowAsLibsql(error: Error & { code?: string }): never {
  throw new LibsqlError(error.message, error.code || "SQLITE_UNKNOWN");
}
