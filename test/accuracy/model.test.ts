import { expect, test } from "vitest";
import { sampleOf, scoreWithModel } from "./model.ts";
import { casesOf, kinds, score } from "./score.ts";

const saying = (word) => ({ ask: () => word, timeoutMs: 1_000 });

test.each([
  ["endings", "NOT_NEEDED", "NEEDED"],
  ["silences", "TOLD", "NOT_TOLD"],
])("the score of %s follows the model, or else the built-in rules", async (kind, yes, no) => {
  const cases = sampleOf(casesOf(kind), 40);
  const builtIn = score(kind, cases, kinds[kind].rules[0]);
  expect(await scoreWithModel(kind, cases, saying("Hm."))).toMatchObject(builtIn);
  const reckless = await scoreWithModel(kind, cases, saying(yes));
  expect(reckless.lost.length).toBeGreaterThan(builtIn.lost.length);
  const timid = await scoreWithModel(kind, cases, saying(no));
  expect(timid.stopped.length).toBeLessThan(builtIn.stopped.length);
});
