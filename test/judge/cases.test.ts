import { describe, expect, test } from "vitest";
import { casesOf } from "../accuracy/score.ts";
import { tell } from "./tell.ts";

const share = (cases, holds) => cases.filter(holds).length / cases.length;

describe("announces", () => {
  const cases = casesOf("announces");
  const isSkipped = ({ findings, message }) =>
    ["covered", "summarised"].includes(tell(findings, [message], { order: "after" }).verdict);

  test("no owed result is skipped", () => {
    const lost = cases.filter((one) => one.label === "not_covered" && isSkipped(one));
    expect(lost.map(({ id }) => id)).toEqual([]);
  });

  test("at least 60% of repeats are skipped", () => {
    expect(
      share(
        cases.filter(({ label }) => label === "covered"),
        isSkipped,
      ),
    ).toBeGreaterThanOrEqual(0.6);
  });
});

describe.each([
  ["with", ({ task, label }) => `${task}\n${label}`],
  ["without", () => undefined],
])("silences, %s a subject", (_, subjectOf) => {
  const cases = casesOf("silences");
  const isBelieved = (one) =>
    tell(one.findings, one.replies, { subject: subjectOf(one) }).verdict !== "unrelated";

  test("at least 90% of owed results are unrelated", () => {
    expect(
      share(
        cases.filter((one) => one.expect === "owed"),
        isBelieved,
      ),
    ).toBeLessThanOrEqual(0.1);
  });

  test("at least 80% of true summaries are related or better", () => {
    expect(
      share(
        cases.filter((one) => one.expect === "told"),
        isBelieved,
      ),
    ).toBeGreaterThanOrEqual(0.8);
  });
});
