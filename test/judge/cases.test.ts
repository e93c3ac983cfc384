// Each list in test/cases/misjudged/ holds the ids that the rules get wrong, so that any change to a
// judgement shows as a diff. `vitest run -u` rewrites them: keep a change only if it adds no "lost".
import { expect, test } from "vitest";
import { casesOf, kinds } from "../accuracy/score.ts";
import { tell } from "./tell.ts";

function misjudged(kind, isStopped) {
  const lines = casesOf(kind).flatMap((one) => {
    const isOwed = kinds[kind].isOwed(one);
    return isOwed === isStopped(one) ? [`${isOwed ? "lost" : "not stopped"} ${one.id}\n`] : [];
  });
  return lines.sort().join("");
}

const isSkipped = ({ findings, message }) =>
  ["covered", "summarised"].includes(tell(findings, [message], { order: "after" }).verdict);
const isBelieved = ({ findings, replies }, subject) =>
  tell(findings, replies, { subject }).verdict !== "unrelated";
const isWithheld = (one) => kinds.endings.isSuppressed(one, { replyRule: "answer" });

test.each([
  ["announces", "announces", isSkipped],
  ["silences", "silences", (one) => isBelieved(one, `${one.task}\n${one.label}`)],
  ["silences-without-task", "silences", (one) => isBelieved(one, undefined)],
  ["endings", "endings", isWithheld],
])("the misjudged %s are the listed ones", async (list, kind, isStopped) => {
  await expect(misjudged(kind, isStopped)).toMatchFileSnapshot(`../cases/misjudged/${list}.txt`);
});

test("no answer is lost after an acknowledgement in a language that has no lists", () => {
  const sent = [{ text: "Egy pillanat, megnézem." }];
  const answers = casesOf("endings").filter(
    ({ label, kind }) => label === "deliver" && !kind.startsWith("news_"),
  );
  expect(answers.length).toBeGreaterThan(600);
  expect(answers.filter((one) => isWithheld({ ...one, sent }))).toEqual([]);
});
