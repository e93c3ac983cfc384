// npm run bench -- [--quick] [--json] [SCENARIO…]. docs/design/benchmark.md explains the method.
import { readFileSync, rmSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { packagePath } from "../../src/local/paths.ts";
import { scratchFolder } from "../support/service.ts";
import { inProcess } from "./embedded.ts";
import { ofTwoSizes } from "./groups.ts";
import { afterModel } from "./hosted.ts";
import { underLargeCalls } from "./neighbours.ts";
import { amongSessions } from "./operating.ts";
import { print, rounded } from "./print.ts";
import { againstFloor, againstFresh, memoryAfter, perTurn } from "./scenarios.ts";

const FULL = {
  timing: { pairs: 24, warmUpPairs: 8, runMs: 600 },
  history: { sessionRows: 100_000, databaseRows: 1_000_000 },
  hostedRounds: 16,
  largeCalls: 5,
  sessions: 10_000,
  tenantSessions: [2_000, 20_000],
};
const QUICK = {
  timing: { pairs: 6, warmUpPairs: 3, runMs: 400 },
  history: { sessionRows: 5_000, databaseRows: 50_000 },
  hostedRounds: 6,
  largeCalls: 1,
  sessions: 500,
  tenantSessions: [2_000, 20_000],
};

/** Each gives its part of the figures. */
const SCENARIOS = {
  async floor(folder, sizes) {
    const { sequential, spread, hot } = await againstFloor(folder, sizes);
    return {
      tripsPerWarmHook: Math.max(sequential.subject.tripsPerCall, spread.subject.tripsPerCall),
      sequentialVsFloor: sequential.ratio,
      spreadVsFloor: spread.ratio,
      hotSessionVsFloor: hot.ratio,
      comparisons: { sequential, spread, hot },
    };
  },
  async embedded(folder, sizes) {
    const { worker, commits } = await inProcess(folder, sizes);
    return {
      embeddedVsWorker: worker.ratio,
      embeddedVsFloor: commits.ratio,
      comparisons: { worker, commits },
    };
  },
  async hosted(folder, sizes) {
    const hostedEnd = await afterModel(folder, sizes);
    return { hostedEndVsFloor: hostedEnd.runRound.ratio, hostedEnd };
  },
  async groups(folder, sizes) {
    const group = await ofTwoSizes(folder, sizes);
    return { groupOf100Vs10: group.ratio, comparisons: { group } };
  },
  neighbours: underLargeCalls,
  async aged(folder, sizes) {
    const { rows, warm, cold } = await againstFresh(folder, sizes);
    const agedVsFresh = Math.min(warm.ratio, cold.ratio);
    return { agedVsFresh, comparisons: { warm, cold }, aged: rows };
  },
  async operating(folder, sizes) {
    const { attention, byChat } = await amongSessions(folder, sizes);
    return {
      attentionManyVsFew: attention.ratio,
      byChatManyVsFew: byChat.ratio,
      comparisons: { attention, byChat },
    };
  },
  turn: async (folder) => ({ turn: await perTurn(folder) }),
  memory: async (folder, sizes) => ({ memory: await memoryAfter(folder, sizes) }),
};

const { values: flags, positionals: chosen } = parseArgs({
  options: { quick: { type: "boolean" }, json: { type: "boolean" } },
  allowPositionals: true,
});
const names = Object.keys(SCENARIOS);
const unknown = chosen.find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no scenario "${unknown}". Choose from ${names.join(", ")}.`);
  process.exit(2);
}

async function measure(name) {
  console.error(`${Math.round(process.uptime())} s: measuring ${name}…`);
  const folder = scratchFolder();
  try {
    return await SCENARIOS[name](folder, flags.quick ? QUICK : FULL);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const [loadAtStart] = loadavg();
const parts = [];
for (const name of chosen.length > 0 ? chosen : names) parts.push(await measure(name));
const bundle = readFileSync(packagePath("dist/worker/index.js"));

const figures = rounded({
  ...Object.assign({}, ...parts),
  comparisons: Object.assign({}, ...parts.map((part) => part.comparisons)),
  bundle: { bytes: bundle.length, gzipBytes: gzipSync(bundle).length },
  machine: `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`,
  loadAverage: { atStart: loadAtStart, atEnd: loadavg()[0] },
  seconds: process.uptime(),
});
if (flags.json) console.log(JSON.stringify(figures));
else print(figures);
