import { expect, test } from "vitest";
import { casesOf, score } from "../../accuracy/score.ts";

const ANSWER = { replyRule: "answer" };
const { owed, lost, duplicates, stopped } = score("endings", casesOf("endings"), ANSWER);

// These were written to defeat the rules, and a few, such as "Sent them a reminder.", can be read
// either way.
const isHard = ({ kind }) => kind === "news_like_a_note";

test("no ordinary owed reply is lost", () => {
  expect(owed.length).toBeGreaterThan(600);
  expect(lost.filter((one) => !isHard(one))).toEqual([]);
});

test("at most one in fifty of the hardest is lost", () => {
  expect(lost.length / owed.filter(isHard).length).toBeLessThanOrEqual(0.02);
});

test("no answer is lost after an acknowledgement in a language that has no lists", () => {
  const sent = [{ text: "Egy pillanat, megnézem." }];
  const answers = owed.filter(({ kind }) => !kind.startsWith("news_"));
  const afterUnknown = answers.map((one) => ({ ...one, sent }));
  expect(score("endings", afterUnknown, ANSWER).lost).toEqual([]);
});

test("at least 70% of scratchpad is stopped", () => {
  expect(stopped.length / duplicates.length).toBeGreaterThanOrEqual(0.7);
});
