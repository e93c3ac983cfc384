import { once } from "node:events";
import { createServer } from "node:net";
import { dirname } from "node:path";
import type { Readable } from "node:stream";
import { Miniflare } from "miniflare";
import type { Variables } from "../../schema/settings.ts";
import { LOOPBACK, portFault } from "../local/listen.ts";
import { packagePath } from "../local/paths.ts";
import { guardRuntimes } from "./watchdog.ts";

export interface WorkerOptions {
  /** With 0, a free port is chosen. */
  port: number;
  variables: Variables;
  /** Where the Worker's log goes. */
  log: NodeJS.WritableStream;
  /** A bundle to run in place of the service's, for tests and benchmarks. */
  scriptPath?: string;
}

export interface RunningWorker {
  url: string;
  miniflare: Miniflare;
  /** Resolves when workerd is gone, whether it was stopped or it died. */
  ended: Promise<void>;
}

/** The same settings as in `wrangler.toml`. A test checks that the two agree. */
export const platform = {
  script: "dist/worker/index.js",
  compatibilityDate: "2026-04-26",
  compatibilityFlags: ["nodejs_compat"],
  durableObjects: { SESSIONS: "SessionObject" },
};

/** Tries the port first, because workerd reports a busy port with a page of unreadable output. */
async function requireFree(port: number): Promise<void> {
  const probe = createServer();
  try {
    await once(probe.listen(port, LOOPBACK), "listening");
  } catch (cause) {
    throw portFault(port, LOOPBACK, cause);
  }
  await once(probe.close(), "close");
}

/** Runs the bundle that is deployed, on workerd, with the settings of `wrangler.toml`. */
export async function serveWorker(options: WorkerOptions): Promise<RunningWorker> {
  const { port, variables, log, scriptPath = packagePath(platform.script) } = options;
  await requireFree(port);
  guardRuntimes();
  let ended = Promise.resolve();
  const miniflare = new Miniflare({
    host: LOOPBACK,
    port,
    cf: false,
    modules: [{ type: "ESModule", path: scriptPath }],
    modulesRoot: dirname(scriptPath),
    compatibilityDate: platform.compatibilityDate,
    compatibilityFlags: platform.compatibilityFlags,
    durableObjects: platform.durableObjects,
    // Our objects store nothing. Without this, each would get an empty SQLite file that is synced
    // and held open.
    unsafeEphemeralDurableObjects: true,
    bindings: Object.fromEntries(Object.entries(variables).filter(([, value]) => value)),
    handleRuntimeStdio(stdout: Readable, stderr: Readable) {
      ended = new Promise((resolve) => stdout.once("close", resolve));
      // `pipe` would stop reading at the log's first error, and workerd would then block on a write.
      for (const output of [stdout, stderr]) output.on("data", (chunk) => log.write(chunk));
    },
  });
  try {
    return { url: (await miniflare.ready).origin, miniflare, ended };
  } catch (error) {
    await miniflare.dispose().catch(() => undefined);
    throw error;
  }
}
