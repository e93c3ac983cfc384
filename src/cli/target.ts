// Which service a command talks to, and with which key.
import { existsSync } from "node:fs";
import { Command } from "commander";
import { type Client, type ClientOptions, createClient } from "../client/index.ts";
import { databaseFile, servedUrl } from "../local/folder.ts";
import { keptKey, keyFile } from "../local/keys.ts";
import { dataOption, jsonOption } from "./options.ts";

export interface TargetOptions {
  url?: string;
  key?: string;
  data: string;
  json?: boolean;
}

export const DEFAULT_PORT = 8787;
/** No retries: a person is watching, and can run the command again. */
const ONE_TRY = { timeoutMs: 15_000, retries: 0 };

/** A command that calls a running service. */
export function remoteCommand(name: string): Command {
  return new Command(name)
    .option("--url <url>", "the service (default: REPLYONCE_URL, else the local one)")
    .option("--key <key>", "its key (default: REPLYONCE_KEY, else the local service's own)")
    .addOption(dataOption("the local service's data folder"))
    .addOption(jsonOption());
}

export function urlOf({ url, data }: TargetOptions): string {
  const chosen = url ?? (process.env.REPLYONCE_URL?.trim() || servedUrl(data));
  if (chosen === undefined) return `http://127.0.0.1:${DEFAULT_PORT}`;
  if (/^\s*https?:\/\//i.test(chosen) && URL.canParse(chosen)) return chosen;
  throw new Error(
    `${url === undefined ? "REPLYONCE_URL" : "--url"} is not an http:// or https:// URL.`,
  );
}

/** A data folder's key goes only to the running service that owns that folder. */
export function keyOf(options: TargetOptions): string {
  const { data } = options;
  const key = (options.key ?? process.env.REPLYONCE_KEY)?.trim();
  if (key && !/^[!-~]+$/.test(key)) throw new Error("The key holds a space or a stray character.");
  if (key) return key;

  const local = servedUrl(data);
  const isLocal = new URL(urlOf(options)).origin === local;
  if (isLocal && existsSync(keyFile(data))) return keptKey(data);
  const remedy = "Pass --key or set REPLYONCE_KEY.";
  if (isLocal) throw new Error(`The service at ${local} keeps no key of its own. ${remedy}`);
  if (local) throw new Error(`The key in ${data} is only for ${local}. ${remedy}`);
  if (options.url || process.env.REPLYONCE_URL) throw new Error(`No key is given. ${remedy}`);
  throw new Error(
    `No service is running on ${data}, and it holds no data of a bot's. Start one with "replyonce serve", or pass --data, or --url and --key.`,
  );
}

/** Whether all that is known is a data folder with no port, such as a bot's or a stopped service's. */
function isFolderAlone({ url, key, data }: TargetOptions): boolean {
  const { REPLYONCE_URL, REPLYONCE_KEY } = process.env;
  if (url !== undefined || key || REPLYONCE_URL?.trim() || REPLYONCE_KEY?.trim()) return false;
  return !servedUrl(data) && existsSync(databaseFile(data)) && existsSync(keyFile(data));
}

/** Without a `key` it may open the data folder itself, where no service has a port. */
export function clientOf(options: TargetOptions, key?: string): Client {
  const url = urlOf(options);
  if (key !== undefined || !isFolderAlone(options)) {
    return createClient({ url, key: key ?? keyOf(options), ...ONE_TRY });
  }
  const visiting = import("../local/visit.ts").then(({ visitFolder }) => visitFolder(options.data));
  const fetch: ClientOptions["fetch"] = async (...request) => (await visiting)(...request);
  return createClient({ url, key: keptKey(options.data), fetch, ...ONE_TRY });
}
