import { Command } from "commander";
import { createClient } from "../client/index.ts";
import type { Played } from "../demo/play.ts";
import { report } from "../demo/report.ts";
import { DEFAULT_FOLDER, servedUrl } from "../local/folder.ts";
import { keyFile } from "../local/keys.ts";
import { dataOption, jsonOption } from "./options.ts";
import { DEFAULT_PORT } from "./target.ts";
import { printJson, programName } from "./terminal.ts";

/**
 * Plays the demo in this process. The environment's settings are ignored, since they may name a real
 * database.
 */
async function play(data: string): Promise<Played> {
  const { openService } = await import("../local/index.ts");
  const { playDemo } = await import("../demo/play.ts");
  const service = await openService({ data });
  try {
    return await playDemo(createClient({ ...service, timeoutMs: 30_000 }));
  } finally {
    await service.close();
  }
}

function serveCommand(data: string): string {
  const isCheckout = process.env.npm_lifecycle_event === "demo";
  if (data === DEFAULT_FOLDER) return isCheckout ? "npm start" : `${programName()} serve`;
  const quoted = `'${data.replaceAll("'", "'\\''")}'`;
  return `${isCheckout ? "npm start --" : `${programName()} serve`} --data ${quoted}`;
}

function howToLook(data: string, { sessions }: Played): string {
  const settings = ["REPLYONCE_KEYS", "LIBSQL_URL"].filter((name) => process.env[name]);
  const unset = settings.length > 0 ? `, with ${settings.join(" and ")} unset` : "";
  const url = servedUrl(data);
  return [
    "These sessions are kept. The last adds a duplicate, a failed send and a text to release.",
    ...sessions.map((session) => `  ${session}`),
    "",
    "To see why each message was sent or withheld:",
    ...(url ? [] : [`  Run ${serveCommand(data)}${unset}`]),
    `  Open ${url ?? `http://127.0.0.1:${DEFAULT_PORT}`}`,
    `  Enter the key in ${keyFile(data)}`,
  ].join("\n");
}

export const demo = new Command("demo")
  .description("Show what a user receives from a naive host, and from one that calls replyonce")
  .addOption(dataOption("where the demo's sessions are kept"))
  .addOption(jsonOption())
  .action(async ({ data, json }: { data: string; json?: boolean }) => {
    const played = await play(data);
    if (json) printJson(played);
    else console.log(`${report(played)}\n\n${howToLook(data, played)}`);
  });
