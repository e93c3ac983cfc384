// Starts the service or the floor, calls it over HTTP, and reads what that cost.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import Libsql from "libsql";
import { databaseFile } from "../../src/local/folder.ts";
import { keys } from "../support/service.ts";
import { usageOf } from "./usage.ts";

const HEADERS = { authorization: `Bearer ${keys.bearer}`, "content-type": "application/json" };

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));

/** Bundles one of this folder's Workers, for `startSide`. */
export async function bundle(name, folder) {
  const outfile = join(folder, `${name}.js`);
  await build({
    entryPoints: [beside(`${name}.ts`)],
    outfile,
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker"],
    external: ["cloudflare:*", "node:*"],
  });
  return outfile;
}

/** With no `scriptPath`, it runs the shipped bundle. */
export async function startSide(data, scriptPath) {
  mkdirSync(data, { recursive: true });
  const args = scriptPath ? [data, scriptPath] : [data];
  const host = fork(beside("host.ts"), args, { stdio: ["ignore", "ignore", "inherit", "ipc"] });
  const exited = once(host, "exit");
  async function reply() {
    const [message] = await Promise.race([once(host, "message"), exited]);
    if (!host.connected) throw new Error(`The host of ${data} has stopped.`);
    return message;
  }
  function ask(message) {
    host.send(message);
    return reply();
  }

  const { port } = new URL(await reply());
  // An idle connection is dropped before workerd, at 5 seconds, would close it under a call.
  const agent = new Agent({ keepAlive: true, timeout: 4_000 });
  return {
    data,
    url: `http://127.0.0.1:${port}`,
    post: (hook, body) => call({ agent, port, method: "POST", path: `/v1/${hook}` }, body),
    get: (route) => call({ agent, port, method: "GET", path: `/v1/${route}` }),
    /** What the database has served so far, and what the two processes have used. */
    meter: async () => ({ ...(await ask({})), ...usageOf(host.pid) }),
    delayDatabase: ({ tripMs, commitMs = 0 }) => ask({ tripMs, commitMs }),
    countRows: () => ask({ countsRows: true }),
    async stop() {
      agent.destroy();
      host.disconnect();
      await exited;
    },
  };
}

/** Uses sides that are starting, and stops them afterwards. */
export async function withSides(starting, use) {
  const sides = await Promise.all(starting);
  try {
    return await use(...sides);
  } finally {
    await Promise.all(sides.map((side) => side.stop()));
  }
}

export async function startFloor(folder) {
  const side = await startSide(join(folder, "floor"), await bundle("floor", folder));
  const db = new Libsql(databaseFile(side.data));
  db.exec("create table floor (body text)");
  db.close();
  return side;
}

// `fetch` would cost this process several times as much, on cores that it shares with both sides.
function call(target, body) {
  return new Promise((resolve, reject) => {
    const options = { ...target, host: "127.0.0.1", headers: HEADERS };
    const sent = request(options, (response) => {
      let text = "";
      response.setEncoding("utf8").on("error", reject);
      response.on("data", (chunk) => {
        text += chunk;
      });
      response.on("end", () => {
        if (response.statusCode === 200) resolve(JSON.parse(text));
        else reject(new Error(`${target.path} answered ${response.statusCode}: ${text}`));
      });
    });
    sent.on("error", reject).end(JSON.stringify(body));
  });
}
