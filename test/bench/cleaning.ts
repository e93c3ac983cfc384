// Looks for a text whose cleaning or splitting grows faster than its length. A test cannot count the
// backtracking of a regular expression, so this compares processor times. `npm run bench:cleaning`.
import fc from "fast-check";
import { loadJobs, shapes, textOf } from "../text/repeats.ts";

const SHORT = 10_000;
const LONG = 200_000;
const cases = fc.sample(shapes, { seed: 20260301, numRuns: Number(process.env.RUNS ?? 300) });

function costMs(job, text) {
  const start = process.cpuUsage();
  job(text);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The least of three, since a collection of garbage can fall into any one. */
const leastMs = (job, text) => Math.min(...[1, 2, 3].map(() => costMs(job, text)));

const rows = Object.entries(await loadJobs()).flatMap(([name, job]) =>
  cases
    .map((shape) => ({ shape, shortMs: leastMs(job, textOf(shape, SHORT)) }))
    .sort((a, b) => b.shortMs - a.shortMs)
    .slice(0, 3)
    .map(({ shape, shortMs }) => {
      const longMs = leastMs(job, textOf(shape, LONG));
      return { name, shape: JSON.stringify(shape), longMs, growth: longMs / shortMs };
    }),
);

const factor = LONG / SHORT;
console.log(`The slowest texts. Linear growth is ${factor}, and quadratic is ${factor ** 2}.`);
for (const { name, shape, longMs, growth } of rows) {
  console.log(`${name}: grew ${growth.toFixed(0)} times, to ${longMs.toFixed(0)} ms, on ${shape}`);
}
