// How long calls wait for a model, on a clock that the test moves.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { judgeLimits } from "../../schema/judge.ts";
import { Consultation } from "../../src/session/consultation.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const questions = (...texts) =>
  new Map(texts.map((text) => [text, { kind: "needed", text, replies: ["It is noon."] }]));
const answersAfter = (milliseconds) => () =>
  new Promise((resolve) => setTimeout(resolve, milliseconds, "NEEDED"));

function consult(ask) {
  const until = Date.now() + 2_500;
  const faults = [];
  const consultation = new Consultation(
    { ask, timeoutMs: 2_500 },
    { timeLeft: () => until - Date.now(), onFault: (sentence) => faults.push(sentence) },
  );
  return { consultation, faults, until };
}

test("questions that follow one another share one deadline", async () => {
  const ask = vi.fn(answersAfter(1_500));
  const { consultation, until } = consult(ask);
  const finished = (async () => {
    for (const some of [["a", "b"], ["c"], ["d"]]) await consultation.ask(questions(...some));
    return Date.now();
  })();
  await vi.runAllTimersAsync();
  expect(await finished).toBe(until);
  expect([...consultation.verdicts.values()]).toEqual(["NEEDED", "NEEDED", null, null]);
  expect(ask.mock.calls.map(([, { signal }]) => signal.aborted)).toEqual([false, false, true]);
});

test("questions past the limit are left to the built-in rules", async () => {
  const ask = vi.fn(() => "NEEDED");
  const { consultation } = consult(ask);
  await consultation.ask(questions(..."abcd"));
  await consultation.ask(questions(..."efghij"));
  expect(ask).toHaveBeenCalledTimes(judgeLimits.questions);
  expect(consultation.verdicts.size).toBe(10);
});

test.each([
  ["throws", (prompt) => Promise.reject(new Error(prompt))],
  ["returns no text", () => ({ text: "NEEDED" })],
])("a host's function that %s gives no verdict, and is not quoted", async (_, ask) => {
  const { consultation, faults } = consult(ask);
  await consultation.ask(questions("a"));
  expect([consultation.verdicts.get("a"), faults]).toEqual([null, ["The judge function failed."]]);
});
