import { Command } from "commander";
import { dataOption, jsonOption } from "./options.ts";
import { printJson, printLines } from "./terminal.ts";

export const migrate = new Command("migrate")
  .description("Bring the database up to this version: LIBSQL_URL's, else the data folder's")
  .addOption(dataOption("where the embedded database is kept"))
  .addOption(jsonOption())
  .action(async ({ data, json }: { data: string; json?: boolean }) => {
    const { variablesOf } = await import("../../schema/settings.ts");
    const { openStorage } = await import("../local/storage.ts");
    const { name, applied, close } = await openStorage(variablesOf(process.env), data);
    close();
    if (json) printJson({ database: name, applied });
    else printLines([`${name} is up to date. Migrations applied: ${applied}.`]);
  });
