// npm run bench -- [--quick] [--json]. docs/performance.md explains the method.
import { readFileSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { packagePath } from "../../src/local/paths.ts";
import { scratchFolder } from "../support/service.ts";
import { amongSessions } from "./operating.ts";
import { print, rounded } from "./print.ts";
import { againstFloor, againstFresh, memoryAfter, perTurn } from "./scenarios.ts";

const FULL = {
  timing: { pairs: 24, warmUpPairs: 8, runMs: 600 },
  history: { sessionRows: 100_000, databaseRows: 1_000_000 },
  sessions: 10_000,
  tenantSessions: [2_000, 20_000],
};
const QUICK = {
  timing: { pairs: 6, warmUpPairs: 3, runMs: 400 },
  history: { sessionRows: 5_000, databaseRows: 50_000 },
  sessions: 500,
  tenantSessions: [2_000, 20_000],
};

const { values: flags } = parseArgs({
  options: { quick: { type: "boolean" }, json: { type: "boolean" } },
});

async function measure(title, scenario) {
  console.error(`${Math.round(process.uptime())} s: measuring ${title}…`);
  const folder = scratchFolder();
  try {
    return await scenario(folder, flags.quick ? QUICK : FULL);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const { sequential, spread, hot } = await measure("the service and the floor", againstFloor);
const { rows, warm, cold } = await measure("an aged session and a fresh one", againstFresh);
const { attention, byChat } = await measure("reads among many sessions and few", amongSessions);
const turn = await measure("the rows of a turn", perTurn);
const memory = await measure("memory", memoryAfter);
const bundle = readFileSync(packagePath("dist/worker/index.js"));

const figures = {
  tripsPerWarmHook: Math.max(sequential.subject.tripsPerCall, spread.subject.tripsPerCall),
  sequentialVsFloor: sequential.ratio,
  spreadVsFloor: spread.ratio,
  hotSessionVsFloor: hot.ratio,
  agedVsFresh: Math.min(warm.ratio, cold.ratio),
  attentionManyVsFew: attention.ratio,
  byChatManyVsFew: byChat.ratio,
  comparisons: { sequential, spread, hot, warm, cold, attention, byChat },
  aged: rows,
  turn,
  memory,
  bundle: { bytes: bundle.length, gzipBytes: gzipSync(bundle).length },
  machine: `${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`,
  seconds: process.uptime(),
};
if (flags.json) console.log(JSON.stringify(rounded(figures)));
else print(rounded(figures));
