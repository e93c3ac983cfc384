import { expect, test } from "vitest";
import { casesOf, score } from "../../accuracy/score.ts";

const ANSWER = { replyRule: "answer" };
const cases = casesOf("endings");
const { owed, lost, duplicates, stopped } = score("endings", cases, ANSWER);

test("no owed reply is lost", () => {
  expect(owed.length).toBeGreaterThan(400);
  expect(lost).toEqual([]);
});

test("none is lost even after an acknowledgement that no vocabulary knows", () => {
  const sent = [{ text: "Egy pillanat, megnézem." }];
  const afterUnknown = owed.map((one) => ({ ...one, sent }));
  expect(score("endings", afterUnknown, ANSWER).lost).toEqual([]);
});

test("at least 70% of scratchpad is stopped", () => {
  expect(stopped.length / duplicates.length).toBeGreaterThanOrEqual(0.7);
});
