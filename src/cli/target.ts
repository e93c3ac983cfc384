// Which service a command talks to, and with which key.
import { existsSync } from "node:fs";
import { Command } from "commander";
import { type Client, type ClientOptions, createClient } from "../client/index.ts";
import { DEFAULT_FOLDER, databaseFile, servedUrl } from "../local/folder.ts";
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

function givenKey(options: TargetOptions): string | undefined {
  const key = (options.key ?? process.env.REPLYONCE_KEY)?.trim();
  if (key && !/^[!-~]+$/.test(key)) throw new Error("The key holds a space or a stray character.");
  return key || undefined;
}

function notRunning(data: string, reason: string): Error {
  const remedy = 'Start one with "replyonce serve", or pass --data, or --url and --key.';
  return new Error(`No service is running on ${data}, and ${reason}. ${remedy}`);
}

/** A data folder's key goes only to the running service that owns that folder. */
export function keyOf(options: TargetOptions): string {
  const { data } = options;
  const key = givenKey(options);
  if (key) return key;

  const local = servedUrl(data);
  const isLocal = new URL(urlOf(options)).origin === local;
  if (isLocal && existsSync(keyFile(data))) return keptKey(data);
  const remedy = "Pass --key or set REPLYONCE_KEY.";
  if (isLocal) throw new Error(`The service at ${local} keeps no key of its own. ${remedy}`);
  if (local) throw new Error(`The key in ${data} is only for ${local}. ${remedy}`);
  if (options.url || process.env.REPLYONCE_URL) throw new Error(`No key is given. ${remedy}`);
  throw notRunning(data, "it holds no database");
}

/**
 * Whether the command is for a data folder with no port, such as a bot's or a stopped service's.
 * A folder that was named is never swapped for the default port, where another service may be.
 */
export function isFolderAlone(options: TargetOptions): boolean {
  const { url, data } = options;
  if (url !== undefined || process.env.REPLYONCE_URL?.trim() || servedUrl(data)) return false;
  return data !== DEFAULT_FOLDER || (!givenKey(options) && existsSync(databaseFile(data)));
}

function folderClient(options: TargetOptions): Client {
  const { data } = options;
  if (!existsSync(databaseFile(data))) throw notRunning(data, "it holds no database");
  if (!existsSync(keyFile(data))) throw notRunning(data, "it has no key of its own");
  const key = givenKey(options) ?? keptKey(data);
  const visiting = import("../local/visit.ts").then(({ visitFolder }) => visitFolder(data));
  const fetch: ClientOptions["fetch"] = async (...request) => (await visiting)(...request);
  return createClient({ url: urlOf(options), key, fetch, ...ONE_TRY });
}

/** `key` replaces the options' own in calls to a running service. */
export function clientOf(options: TargetOptions, key?: string): Client {
  if (isFolderAlone(options)) return folderClient(options);
  return createClient({ url: urlOf(options), key: key ?? keyOf(options), ...ONE_TRY });
}
