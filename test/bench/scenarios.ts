// Each takes a scratch folder and the run's sizes, starts what it needs, and returns its figures.
import { statSync } from "node:fs";
import { join } from "node:path";
import { databaseFile } from "../../src/local/folder.ts";
import { age } from "./history.ts";
import { caller, compare, play } from "./load.ts";
import { shortSession, turns } from "./mix.ts";
import { bundle, startFloor, startSide, withSides } from "./side.ts";

const CALLERS = 32;
const HOT_TRIP_MS = 10;
const TURNS_COUNTED = 300;
const TURNS_A_FRESH_SESSION = 20;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function againstFloor(folder, { timing }) {
  const starting = [startSide(join(folder, "service")), startFloor(folder)];
  return withSides(starting, async (service, floor) => {
    function both(count, script, own = timing) {
      const load = (side) => ({ side, callers: times(count, (index) => caller(script(index))) });
      return compare(load(service), load(floor), own);
    }
    // This one is first because its many calls warm both sides' compilers up soonest.
    const spread = await both(CALLERS, (n) => turns(`spread-${n}`, { first: n * 101 }));
    const sequential = await both(1, () => turns("sequential"));
    await Promise.all([service, floor].map((side) => side.delayDatabase({ tripMs: HOT_TRIP_MS })));
    const shared = (n) => turns("hot", { first: n * 101, startsRounds: false });
    const hot = await both(CALLERS, shared, { ...timing, pairs: timing.pairs / 2, warmUpPairs: 2 });
    return { sequential, spread, hot };
  });
}

/** A new session takes over before the last has a history. Its first call loads nothing. */
function* freshSessions(prefix) {
  for (let first = 0; ; first += TURNS_A_FRESH_SESSION) {
    yield* turns(`${prefix}-${first}`, { first, count: TURNS_A_FRESH_SESSION });
  }
}

export async function againstFresh(folder, { timing, history }) {
  const start = (scriptPath) =>
    ["aged", "fresh"].map((name) => startSide(join(folder, name), scriptPath));
  // One caller for both comparisons, as the first may stop while a round is open.
  const agedCallers = [caller(turns("aged"))];
  const both = (aged, fresh, prefix) =>
    compare(
      { side: aged, callers: agedCallers },
      { side: fresh, callers: [caller(freshSessions(prefix))] },
      timing,
    );
  const rows = await age(join(folder, "aged"), "aged", history);
  const warm = await withSides(start(), (aged, fresh) => both(aged, fresh, "warm"));
  const cold = await withSides(start(await bundle("cold", folder)), (aged, fresh) =>
    both(aged, fresh, "cold"),
  );
  return { rows, warm, cold };
}

/** What a turn of the mix costs the database, on average. */
async function costOfTurn(data, scriptPath) {
  await withSides([startSide(data)], () => {});
  const bytesAtStart = statSync(databaseFile(data)).size;
  const counts = await withSides([startSide(data, scriptPath)], async (side) => {
    const before = await side.countRows();
    await play(side, [turns("counted", { count: TURNS_COUNTED })]);
    const after = await side.meter();
    return Object.keys(before).map((field) => [field, after[field] - before[field]]);
  });
  counts.push(["bytesStored", statSync(databaseFile(data)).size - bytesAtStart]);
  return Object.fromEntries(counts.map(([field, count]) => [field, count / TURNS_COUNTED]));
}

export async function perTurn(folder) {
  return {
    warm: await costOfTurn(join(folder, "warm")),
    cold: await costOfTurn(join(folder, "cold"), await bundle("cold", folder)),
  };
}

export function memoryAfter(folder, { sessions }) {
  return withSides([startSide(folder)], async (side) => {
    const { workerdMiB: workerdAtStartMiB } = await side.meter();
    const scripts = times(sessions, (n) => shortSession(`s-${n}`, n));
    await play(side, scripts, CALLERS);
    const { workerdMiB, nodeMiB } = await side.meter();
    return { sessions, workerdAtStartMiB, workerdMiB, nodeMiB };
  });
}
