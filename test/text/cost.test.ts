// A step is one run of a block of our source, as V8's coverage counts it. The work inside one call of
// a regular expression is not counted: `npm run bench:cleaning` measures that.
import { Session } from "node:inspector/promises";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { loadJobs, shapes, textOf } from "./repeats.ts";

const inspector = new Session();
inspector.connect();
await inspector.post("Profiler.enable");
await inspector.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
afterAll(() => inspector.disconnect());
const jobs = await loadJobs();

async function stepsOf(work) {
  work();
  // Taking the counts also sets them back to zero.
  const { result } = await inspector.post("Profiler.takePreciseCoverage");
  return result
    .filter(({ url }) => url.includes("/src/text/"))
    .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges))
    .reduce((sum, { count }) => sum + count, 0);
}

const allJobs = (text, more) => () => Object.values(jobs).map((job) => job(text, more));

test("four times the text takes about four times the steps, and never sixteen", async () => {
  const check = async (shape) => {
    const short = await stepsOf(allJobs(textOf(shape, 2_000)));
    const long = await stepsOf(allJobs(textOf(shape, 8_000)));
    expect(short).toBeGreaterThan(0);
    expect(long / short).toBeLessThan(6);
  };
  await fc.assert(fc.asyncProperty(shapes, check), {
    seed: 20260301,
    numRuns: Number(process.env.RUNS ?? 60),
  });
});

const longTokens = Array.from({ length: 500 }, (_, n) => "a".repeat(n) + "b".repeat(512 - n));
const marks = "\u0301\u0316".repeat(100_000);

test.each([
  ["a token of backslashes", "\\".repeat(44), [`${"\\".repeat(22)}x`]],
  ["500 long tokens that overlap", `${longTokens.join("").slice(0, 200_000)}!?`, longTokens],
  ["200,000 combining marks", marks, ["NO_REPLY"]],
])("%s takes a bounded number of steps for each character", async (_, text, silentTokens) => {
  const size = text.length + silentTokens.join("").length;
  const steps = await stepsOf(() => expect(jobs.parseTurn(text, { silentTokens }).bare).toBe(text));
  expect(steps / size).toBeLessThan(200);
});

test("200,000 combining marks are split into full parts", () => {
  expect(jobs.split(marks)).toHaveLength(2_000);
});
