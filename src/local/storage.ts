import type { Variables } from "../../schema/settings.ts";
import { connect, type Database, databaseOn } from "../store/database.ts";
import { fileFault, openFile } from "./file.ts";
import { fileClient } from "./file-client.ts";
import { databaseFile, prepareFolder } from "./folder.ts";
import { migrate } from "./migrate.ts";

export interface OpenDatabase {
  /** Its file or its host, for an operator to read. */
  name: string;
  db: Database;
  /** How many migrations it lacked. */
  applied: number;
  close(): void;
}

/** The database at `LIBSQL_URL`, else the data folder's, migrated. */
export async function openStorage(variables: Variables, data: string): Promise<OpenDatabase> {
  if (variables.LIBSQL_URL) {
    const applied = await migrate(variables);
    const name = new URL(variables.LIBSQL_URL).host;
    return { name, db: connect(variables), applied, close() {} };
  }
  const storage = await openFolder(data);
  try {
    return { ...storage, applied: await migrate({ DATABASE: storage.db }, storage.name) };
  } catch (error) {
    storage.close();
    throw fileFault(storage.name, "migrated", error);
  }
}

/** The data folder's database as it is. */
export async function openFolder(data: string): Promise<OpenDatabase> {
  prepareFolder(data);
  const name = databaseFile(data);
  const sqlite = await openFile(name);
  return { name, db: databaseOn(fileClient(sqlite)), applied: 0, close: () => sqlite.close() };
}
