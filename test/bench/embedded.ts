// The service in this process, against the Worker on loopback and against bare synced commits.
import { join } from "node:path";
import Libsql from "libsql";
import { packagePath } from "../../src/local/paths.ts";
import { keys } from "../support/service.ts";
import { caller, compare } from "./load.ts";
import { turns } from "./mix.ts";
import { startSide, withSides } from "./side.ts";

const methodOf = (hook) => hook.replace(/-(\w)/g, (_dash, letter) => letter.toUpperCase());

/** This process's time counts on every side, since the client runs here. */
function ownMeter() {
  const { user, system } = process.cpuUsage();
  return { trips: NaN, workerdCpuMs: 0, nodeCpuMs: (user + system) / 1000 };
}

function through(client, meter = ownMeter) {
  async function post(hook, body) {
    const answer = await client[methodOf(hook)](body);
    if (answer.degraded) throw new Error(`The service did not answer ${hook}.`);
    return answer;
  }
  return { post, meter };
}

/** Stores each call's body as one row, in one prepared statement, synced as the service syncs. */
function directCommits(file) {
  const db = new Libsql(file);
  db.exec("pragma journal_mode = wal; pragma synchronous = full; create table floor (body text)");
  const insert = db.prepare("insert into floor (body) values (?)");
  function post(_hook, body) {
    insert.run([JSON.stringify(body)]);
    return {};
  }
  return { post, meter: ownMeter, close: () => db.close() };
}

export function inProcess(folder, { timing }) {
  return withSides([startSide(join(folder, "worker"))], async (side) => {
    // The built package, as a host imports it.
    const { createClient, openService } = await import(packagePath("dist/service/index.js"));
    const service = await openService({ data: join(folder, "embedded") });
    const direct = directCommits(join(folder, "floor.db"));
    const worker = through(createClient({ url: side.url, key: keys.bearer }), async () => {
      const used = await side.meter();
      return { ...used, nodeCpuMs: used.nodeCpuMs + ownMeter().nodeCpuMs };
    });
    const load = (on) => ({ side: on, callers: [caller(turns("sequential"))] });
    const embedded = load(through(createClient(service)));
    try {
      return {
        worker: await compare(embedded, load(worker), timing),
        commits: await compare(embedded, load(direct), timing),
      };
    } finally {
      direct.close();
      await service.close();
    }
  });
}
