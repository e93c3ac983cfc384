// Which service a command talks to, and with which key.
import { existsSync } from "node:fs";
import { Command } from "commander";
import { type Client, createClient } from "../client/index.ts";
import { servedUrl } from "../local/folder.ts";
import { keptKey, keyFile } from "../local/keys.ts";
import { dataOption, jsonOption } from "./options.ts";

export interface TargetOptions {
  url?: string;
  key?: string;
  data: string;
  json?: boolean;
}

export const DEFAULT_PORT = 8787;
const TIMEOUT_MS = 15_000;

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
    `No service is running on ${data}. Start one with "replyonce serve", or pass --data, or --url and --key.`,
  );
}

export function clientOf(options: TargetOptions, key: string = keyOf(options)): Client {
  // No retries: a person is watching, and can run the command again.
  return createClient({ url: urlOf(options), key, timeoutMs: TIMEOUT_MS, retries: 0 });
}
