import { join, resolve } from "node:path";
import type { Output } from "../../schema/caller.ts";
import { SettingError, type Variables, variablesOf } from "../../schema/settings.ts";
import { folderInbox } from "../client/bot/folder-inbox.ts";
import { fetchOf, NO_ADDRESS } from "./fetch.ts";
import { DEFAULT_FOLDER, publishUrl, unusableFolder } from "./folder.ts";
import { SILENT, startService } from "./service.ts";
import { type LocalSettings, OWN_TENANT, settingsFor } from "./settings.ts";
import { openStorage } from "./storage.ts";
import type { Service, ServiceOptions } from "./types.ts";

export type { Service, ServiceOptions };

/**
 * Runs the service inside this process, over a database in a folder. It prints nothing, and does
 * not keep the process alive.
 *
 * @example
 * const service = await openService({ data: ".replyonce" });
 * const bot = createBot({ ...service, name: "shop", channel: "telegram", respond, post });
 */
export async function openService(options: ServiceOptions = {}): Promise<Service> {
  const { data: folder = DEFAULT_FOLDER, judge, port, log } = checked(options);
  // The host may change its working directory later.
  const data = resolve(folder);
  const settings = settingsOf(data, options);
  const inbox = inboxIn(data);
  const storage = await openStorage({}, data);
  const service = startService(storage, settings, {
    OUTPUT: log ? outputTo(log) : SILENT,
    JUDGE: typeof judge === "function" ? judge : undefined,
  });
  const calls = { key: settings.ownKey as string, fetch: fetchOf(service), inbox };
  if (port === undefined) return { ...calls, url: NO_ADDRESS, close: service.close };

  const { listen, LOOPBACK } = await import("./listen.ts");
  const { url, server, close } = await listen(service, port, LOOPBACK);
  server.unref().on("connection", (socket) => socket.unref());
  const withdrawUrl = publishUrl(data, url);
  return { ...calls, url, close: () => close().finally(withdrawUrl) };
}

function inboxIn(data: string): Service["inbox"] {
  try {
    return folderInbox(join(data, "inbox"));
  } catch (cause) {
    throw unusableFolder(data, cause);
  }
}

const OPTIONS = ["data", "policy", "retentionDays", "judge", "webhook", "port", "log"];

/** A misspelt `data` would silently open an empty database somewhere else. */
function checked(options: ServiceOptions): ServiceOptions {
  if (typeof options !== "object" || Object.keys(options).some((name) => !OPTIONS.includes(name))) {
    throw new TypeError(`replyonce: openService takes an object with ${OPTIONS.join(", ")}`);
  }
  if (options.data === "") throw new TypeError("replyonce: data must name a folder");
  return options;
}

const OPTION_OF: Record<string, string> = {
  REPLYONCE_POLICY: "policy",
  REPLYONCE_RETENTION_DAYS: "retentionDays",
  REPLYONCE_JUDGE: "judge",
  REPLYONCE_WEBHOOKS: "webhook",
};

function settingsOf(data: string, options: ServiceOptions): LocalSettings {
  try {
    return settingsFor(data, variablesFrom(options));
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const { message, variable } = error;
    throw new TypeError(`replyonce: ${message.replace(variable, OPTION_OF[variable] ?? variable)}`);
  }
}

/** The options are the Worker's settings under other names, and one reader checks both. */
function variablesFrom({ policy, retentionDays, judge, webhook }: ServiceOptions): Variables {
  return variablesOf({
    REPLYONCE_POLICY: policy && JSON.stringify(policy),
    REPLYONCE_RETENTION_DAYS: retentionDays?.toString(),
    REPLYONCE_JUDGE: !judge || typeof judge === "function" ? undefined : JSON.stringify(judge),
    REPLYONCE_WEBHOOKS: webhook && JSON.stringify({ [OWN_TENANT]: webhook }),
  });
}

function outputTo(log: NonNullable<ServiceOptions["log"]>): Output {
  function write(line: string, level: "info" | "error"): void {
    try {
      log(line, level);
    } catch {
      // A host's broken logger must not fail a call that has been stored.
    }
  }
  return { log: (line) => write(line, "info"), error: (line) => write(line, "error") };
}
