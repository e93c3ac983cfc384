import type { Variables } from "../../schema/settings.ts";
import { serveDatabase } from "../dev/database.ts";
import { databaseFile, prepareFolder } from "./folder.ts";
import { migrate, rootCause } from "./migrate.ts";

export interface OpenDatabase {
  /** Its file or its host, for an operator to read. */
  name: string;
  /** Where a Worker finds it. */
  variables: Variables;
  /** How many migrations it lacked. */
  applied: number;
  close(): Promise<void>;
}

/** The database at `LIBSQL_URL`, else the data folder's, migrated. */
export async function openStorage(variables: Variables, data: string): Promise<OpenDatabase> {
  if (variables.LIBSQL_URL) {
    const applied = await migrate(variables);
    return { name: new URL(variables.LIBSQL_URL).host, variables, applied, close: async () => {} };
  }
  prepareFolder(data);
  const name = databaseFile(data);
  const database = await serveDatabase(name).catch((cause: unknown) => {
    throw new Error(`The database ${name} cannot be opened: ${rootCause(cause)}`, { cause });
  });
  try {
    return { ...database, name, applied: await migrate(database.variables, name) };
  } catch (error) {
    await database.close();
    throw error;
  }
}
