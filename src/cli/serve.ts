import { Command } from "commander";
import { publishUrl } from "../local/folder.ts";
import { keyFile } from "../local/keys.ts";
import { dataOption, wholeNumber } from "./options.ts";
import { stopRequested } from "./shutdown.ts";
import { DEFAULT_PORT } from "./target.ts";
import { printLines } from "./terminal.ts";

function firstCall(url: string, key: string): string {
  const origin = { channelType: "telegram", platformId: "7001" };
  const body = JSON.stringify({ session: "hello", round: "1", origin, text: "It is 12." });
  return `curl ${url}/v1/end-of-turn -H 'Authorization: Bearer ${key}' -d '${body}'`;
}

function greeting(url: string, data: string, ownKey: string | undefined): string[] {
  const listening = `replyonce is listening on ${url}`;
  if (ownKey === undefined) return [listening];
  const kept = `No keys are set, so it keeps one in ${keyFile(data)}. Try:`;
  return [listening, kept, "", firstCall(url, ownKey), ""];
}

export const serve = new Command("serve")
  .description("Run the service on this machine, over an embedded database or LIBSQL_URL")
  .option(
    "--port <number>",
    "on 127.0.0.1; 0 takes a free one",
    wholeNumber(0, 65_535),
    DEFAULT_PORT,
  )
  .addOption(dataOption("where the database and the key are kept"))
  .action(async ({ port, data }: { port: number; data: string }) => {
    const { variablesOf } = await import("../../schema/settings.ts");
    const { startLocalService } = await import("../dev/service.ts");
    // A log whose reader has gone, or whose disk is full, must not take the service down with it.
    process.stdout.on("error", () => {});
    const variables = variablesOf(process.env);
    const service = await startLocalService({ port, data, variables, log: process.stdout });
    let isAsked = false;
    const asked = stopRequested().then(() => {
      isAsked = true;
    });
    try {
      process.once("exit", publishUrl(data, service.url));
      printLines(greeting(service.url, data, service.ownKey));
      await Promise.race([asked, service.ended]);
    } finally {
      await service.stop();
    }
    // Without workerd the service answers nothing. It exits, so that a supervisor restarts it.
    if (!isAsked) throw new Error("The Workers runtime, workerd, has stopped.");
  });
