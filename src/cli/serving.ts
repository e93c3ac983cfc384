// What `replyonce serve` and `npm start` share: their options, their greeting and their life.
import { Command } from "commander";
import { publishUrl } from "../local/folder.ts";
import { keyFile } from "../local/keys.ts";
import { dataOption, wholeNumber } from "./options.ts";
import { stopRequested } from "./shutdown.ts";
import { DEFAULT_PORT } from "./target.ts";
import { printLines, shellWord } from "./terminal.ts";

interface Served {
  url: string;
  /** The data folder's key, where `REPLYONCE_KEYS` is not set. */
  ownKey?: string;
  stop(): Promise<void>;
}

export function servingCommand(name: string): Command {
  return new Command(name)
    .option("--port <number>", "0 takes a free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .addOption(dataOption("where the database and the key are kept"));
}

function greeting({ url, ownKey }: Served, data: string): string[] {
  const listening = `replyonce is listening on ${url}`;
  if (ownKey === undefined) return [listening];
  const file = keyFile(data);
  // Anything but a terminal is a log, which others may read.
  const key = process.stdout.isTTY ? ownKey : `$(cat ${shellWord(file)})`;
  const origin = { channelType: "telegram", platformId: "7001" };
  const body = JSON.stringify({ session: "hello", round: "1", origin, text: "It is 12." });
  const firstCall = `curl ${url}/v1/end-of-turn -H "Authorization: Bearer ${key}" -d '${body}'`;
  return [listening, `No keys are set, so it keeps one in ${file}. Try:`, "", firstCall, ""];
}

/** Announces the service, and stops it on a signal, or when `failure` rejects. */
export async function serveUntilStopped(
  service: Served,
  data: string,
  failure: Promise<never> = new Promise(() => {}),
): Promise<void> {
  // A log whose reader has gone, or whose disk is full, must not take the service down with it.
  for (const log of [process.stdout, process.stderr]) log.on("error", () => {});
  const asked = stopRequested();
  try {
    process.once("exit", publishUrl(data, service.url));
    printLines(greeting(service, data));
    await Promise.race([asked, failure]);
  } finally {
    await service.stop();
  }
}
