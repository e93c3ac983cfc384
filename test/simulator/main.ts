import { Command, InvalidArgumentError, Option } from "commander";
import { stories } from "./hosts/stories.ts";
import { bundle, firstCatch, removals } from "./removals.ts";
import { addTally, failureReport, tallyReport, wholeTrace } from "./report.ts";
import type { Only } from "./simulate.ts";
import { openStorage } from "./world/storage.ts";
import type { Tally } from "./world/world.ts";

const PROGRESS_EVERY = 250;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

const options = new Command("npm run simulate --")
  .option("--seeds <count>", "how many seeds to run", wholeNumber, 1_000)
  .option("--from <seed>", "the first of them", wholeNumber, 1)
  .option("--seed <seed>", "run one seed, and print its whole trace", wholeNumber)
  .addOption(
    new Option("--stories <names...>", "play only these").choices([
      ...Object.keys(stories),
      "bots",
    ]),
  )
  .option("--removals", "take out each safeguard in turn, and show what catches that")
  .parse()
  .opts<{
    seeds: number;
    from: number;
    seed?: number;
    stories?: Only;
    removals?: boolean;
  }>();

const storage = await openStorage();
const simulate = await bundle();

async function runOne(seed: number): Promise<boolean> {
  const run = await simulate(seed, storage, options.stories);
  console.log(`${wholeTrace(run)}\n\n${failureReport(run) || `Seed ${seed} passes.`}`);
  return !run.failure;
}

async function runMany(from: number, count: number): Promise<boolean> {
  const tally: Tally = new Map();
  const started = performance.now();
  let failures = 0;
  for (let done = 1; done <= count; done++) {
    const run = await simulate(from + done - 1, storage, options.stories);
    addTally(tally, run.tally);
    if (run.failure) {
      failures += 1;
      console.log(`\n${failureReport(run)}\n`);
    }
    if (done % PROGRESS_EVERY === 0 || done === count) {
      const seconds = Math.round((performance.now() - started) / 1000);
      console.log(`${done} of ${count} seeds, ${failures} failed, ${seconds} s`);
    }
  }
  console.log(`\n${tallyReport(tally)}\n\n${count - failures} of ${count} seeds pass.`);
  return failures === 0;
}

async function runRemovals(seeds: number): Promise<boolean> {
  let areAllCaught = true;
  for (const [name, removal] of Object.entries(removals)) {
    const run = await firstCatch(removal, storage, seeds);
    // A seed that fails with the safeguard in place says nothing about the safeguard.
    const isCaught = run?.failure && !(await simulate(run.seed, storage, run.only)).failure;
    const verdict = isCaught
      ? `seed ${run.seed} fails the check that ${run.failure?.check}\n  ${run.failure?.detail.slice(0, 200)}`
      : "NOT CAUGHT";
    console.log(`Without the ${name}: ${verdict}`);
    if (!isCaught) areAllCaught = false;
  }
  return areAllCaught;
}

function runChosen(): Promise<boolean> {
  if (options.removals) return runRemovals(options.seeds);
  return options.seed ? runOne(options.seed) : runMany(options.from, options.seeds);
}

process.exitCode = (await runChosen()) ? 0 : 1;
