import { getTableName } from "drizzle-orm";
import { migrate } from "drizzle-orm/libsql/migrator";
import Libsql from "libsql";
import { sessions, tables } from "../../../schema/tables/index.ts";
import { Hrana } from "../../../src/dev/hrana.ts";
import { packagePath } from "../../../src/local/paths.ts";
import { Sqlite } from "../../../src/local/sqlite.ts";
import { connect } from "../../../src/store/database.ts";
import { faultless, type Storage, variables } from "./database.ts";

/** Real libSQL, in memory. Runs share it, one after another, to spare migrating for each. */
export async function openStorage(): Promise<Storage> {
  const db = new Libsql(":memory:");
  const hrana = new Hrana(new Sqlite(db));
  const names = [sessions, ...Object.values(tables)].map(getTableName);
  const storage: Storage = {
    answer: (pipeline) => JSON.stringify(hrana.answer(JSON.parse(withoutLots(pipeline)))),
    empty: () => db.exec(names.map((name) => `delete from ${name};`).join("")),
  };
  const migrationsFolder = packagePath("schema/migrations");
  await migrate(connect(variables, faultless(storage)), { migrationsFolder });
  return storage;
}

/** A tenant's outbox draws sessions by lot, and SQLite's `random()` takes no seed. */
function withoutLots(pipeline: string): string {
  return pipeline.replaceAll("desc, random()", "desc, due_key");
}
