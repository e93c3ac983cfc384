import { expect, test } from "vitest";
import { verdictIn } from "../../src/model/verdict.ts";

test.each([
  ["NOT_NEEDED", "NOT_NEEDED"],
  [" not needed.\r\n", "NOT_NEEDED"],
  ["**NOT\\_NEEDED**", "NOT_NEEDED"],
  ['{"verdict": "NEEDED"}', "NEEDED"],
  ["Answer: UNSURE", "UNSURE"],
  ["NOT_NEEDED - it only repeats the answer.", "NOT_NEEDED"],
  ["NEEDED, since the price has changed.", "NEEDED"],
  ["Is it NEEDED? It only repeats the reply, so the answer is NOT_NEEDED.", "NOT_NEEDED"],
  ["It could be NOT_NEEDED, but there is a new date.\n\nNEEDED", "NEEDED"],
  ["<think>NEEDED.\nOr not.</think>NOT_NEEDED", "NOT_NEEDED"],
  ["The template opened this thought. NOT_NEEDED.\n</think>\nNEEDED", "NEEDED"],
  ["<think>So far: NOT_NEEDED", undefined],
  ["NEEDED\nNOT_NEEDED", undefined],
  ["NEEDED, NOT_NEEDED or UNSURE", undefined],
  ["NOT_NEEDED, or perhaps NEEDED", undefined],
  ["NOT_NEEDED?", undefined],
  ["I would not call it NOT_NEEDED.", undefined],
  ["TOLD", undefined],
  ["", undefined],
])("%j is the verdict %s", (answer, verdict) => {
  expect(verdictIn(answer, "needed")).toBe(verdict);
});

test.each([
  ["Told.", "TOLD"],
  ["NOT TOLD", "NOT_TOLD"],
  ["The user was never TOLD.", undefined],
  ["UNTOLD", undefined],
])("%j is the verdict %s on a result", (answer, verdict) => {
  expect(verdictIn(answer, "told")).toBe(verdict);
});
