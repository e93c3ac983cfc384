// `replyonce serve`: the service in a process of its own.
import type { Output } from "../../schema/caller.ts";
import { readSettings, type Variables } from "../../schema/settings.ts";
import { listen } from "./listen.ts";
import { startService } from "./service.ts";
import { settingsFor } from "./settings.ts";
import { openStorage } from "./storage.ts";

interface ServerOptions {
  host: string;
  port: number;
  data: string;
  variables: Variables;
}

export interface RunningServer {
  url: string;
  ownKey?: string;
  stop(): Promise<void>;
}

/** The whole log goes to standard output, as it does under `npm start`. */
const OUTPUT: Output = { log: console.log, error: console.log };

/** No other name counts, since what it resolves to can change. */
const LOOPBACK_HOST = /^(localhost|::1|127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3})$/;

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { port, data, variables } = options;
  const host = options.host
    .trim()
    .toLowerCase()
    .replace(/^\[(.*)\]$/, "$1");
  if (host === "") throw new Error("--host needs an address, such as 0.0.0.0.");
  const hasKeys = Object.values(readSettings(variables).keys).flat().length > 0;
  if (!hasKeys && !LOOPBACK_HOST.test(host)) {
    throw new Error(
      `To listen on ${host}, which other machines may reach, set REPLYONCE_KEYS. "replyonce keys --tenant NAME" makes a value for it.`,
    );
  }
  const settings = settingsFor(data, variables);
  const service = startService(await openStorage(variables, data), settings, { OUTPUT });
  const { url, close } = await listen(service, port, host);
  return { url, ownKey: settings.ownKey, stop: close };
}
