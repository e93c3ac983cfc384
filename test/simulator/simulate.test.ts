import { expect, test } from "vitest";
import { addTally, failureReport, wholeTrace } from "./report.ts";
import { simulate } from "./simulate.ts";
import { openStorage } from "./world/storage.ts";
import { faultRates, type Tally } from "./world/world.ts";

const WANTED = [
  ...Object.keys(faultRates).map((fault) => `fault: ${fault}`),
  "path: calls share a trip",
  "path: commit stopped by the fence",
  "path: round waits for the lock",
  "path: takeover",
  "path: turn is run again",
  "path: outbox of a tenant offers",
  "path: rows outgrow memory",
  "path: inbound is handled",
  "path: inbound is retry",
  "path: receipt is changed to delivered",
  "path: receipt is changed to failed",
  "path: receipt reopens a completion",
  "path: paused run is resumed",
  "path: hold runs to its limit",
  "decision: hold round-open",
  "decision: hold group-open",
  "decision: announce overdue",
  "decision: skip cancelled",
  "decision: skip superseded",
  "decision: withhold cancelled",
  "decision: skip already-delivered",
  "decision: deliver fallback",
  "decision: withhold duplicate",
  "marker: delivered once",
  "marker: listed as unanswered",
  "group: announced once",
  "total: caches compared",
];

const storage = await openStorage();

test("the first seeds pass, and meet every fault and the paths that can race", async () => {
  const tally: Tally = new Map();
  const unmet = () => WANTED.filter((key) => !tally.has(key));
  // Any change to the service deals each seed a new hand, so a rare fault may take a few more.
  for (let seed = 1; seed <= 30 || (unmet().length > 0 && seed <= 400); seed++) {
    const run = await simulate(seed, storage);
    expect(failureReport(run)).toBe("");
    addTally(tally, run.tally);
  }
  expect(unmet()).toEqual([]);
}, 120_000);

test("a seed gives the same trace whatever ran before it, and another seed does not", async () => {
  const first = wholeTrace(await simulate(7, storage));
  const other = wholeTrace(await simulate(8, storage));
  expect(wholeTrace(await simulate(7, storage))).toBe(first);
  expect(other).not.toBe(first);
});
