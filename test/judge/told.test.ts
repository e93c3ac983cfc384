import { describe, expect, test } from "vitest";
import { tell } from "./tell.ts";

const RESULT =
  "The restore test passed on staging: all 14 tables match their checksums and it took 6 minutes.";
const TASK = "Run the restore test on staging\nrestore";
const judge = (findings, replies, subject) => {
  const { verdict, evidence, missing } = tell(findings, replies, { subject });
  return { verdict, evidence, missing: missing() };
};

describe.each([TASK, undefined])("with the subject %j", (subject) => {
  test("a repeat is covered, and misses nothing", () => {
    expect(judge(RESULT, ["On it.", `Good news! ${RESULT}`], subject)).toEqual({
      verdict: "covered",
      evidence: [1],
      missing: [],
    });
  });

  test("a new sentence is pointed out in its own wording", () => {
    const extra = "The **backup key** expires tomorrow.";
    expect(judge(`${RESULT} ${extra}`, [RESULT], subject)).toEqual({
      verdict: "related",
      evidence: [0],
      missing: [extra],
    });
  });

  test("a summary is related, on the newest reply that gives it", () => {
    const summary = "Restore test passed on staging, all 14 tables match.";
    expect(judge(RESULT, [summary, "Lunch is here.", summary], subject)).toMatchObject({
      verdict: "related",
      evidence: [2],
    });
  });

  test.each([
    "On it.",
    "I'll run the restore test on staging and report back.",
    "Checking that all 14 tables match their checksums.",
    "Do all 14 tables match their checksums?",
    RESULT.replace("passed", "failed"),
    "The restore test did not pass on staging, and the tables don't match.",
    "The restore test passed on production: all 31 tables match their checksums.",
  ])("%s is unrelated", (reply) => {
    expect(judge(RESULT, [reply], subject)).toEqual({
      verdict: "unrelated",
      evidence: [],
      missing: [RESULT],
    });
  });

  test("a summary that was taken back is unrelated", () => {
    const replies = [
      "Restore test passed on staging, all 14 tables match.",
      "Sorry, scratch that.",
    ];
    expect(judge(RESULT, replies, subject).verdict).toBe("unrelated");
  });
});

test("the subject's words are not substance", () => {
  const findings = "The Lisbon office lease renewal deadline is in May.";
  const reply = "Ah yes, the Lisbon office lease renewal deadline.";
  expect(judge(findings, [reply]).verdict).toBe("related");
  expect(judge(findings, [reply], "Find the Lisbon office lease renewal deadline").verdict).toBe(
    "unrelated",
  );
});

test.each([
  [
    "an opposite that no list has",
    "Vérifier le vol",
    "Le vol de 14h30 est annulé à cause de la grève.",
    "Le vol de 14h30 est maintenu malgré la grève.",
  ],
  [
    "a second negation",
    "Try the build",
    "The nightly image boots on both boards without a licence key.",
    "Sorry to say it, Ana, the nightly image does not boot on both boards without a licence key.",
  ],
  [
    "the other direction",
    "Check conversion",
    "Conversion rose 4% after the redesign.",
    "Since the redesign, conversion fell 4%.",
  ],
  [
    "work under way",
    "Check Hotel Mar",
    "Guests praise breakfast but mention street noise.",
    "A researcher is reading up on guests, breakfast and street noise.",
  ],
])("%s is unrelated", (_, task, findings, reply) => {
  expect(judge(findings, [reply], task).verdict).toBe("unrelated");
});

test("a summary may round its figures", () => {
  const findings = "The nightly export averages 18.3 GB and costs $1,960 a year.";
  expect(
    judge(findings, ["Roughly 18 GB a night, so about $2,000 a year."], "Size the nightly export")
      .verdict,
  ).toBe("related");
});

test.each(["", " ", "?!", "👍"])("%j is unrelated to an ordinary reply", (text) => {
  expect(judge(text, [RESULT]).verdict).toBe("unrelated");
});

test("a verdict reversed by a prefix is unrelated", () => {
  const findings = "The well water is unsuitable for drinking: nitrates measure above the limit.";
  const reply =
    "The well water is suitable for drinking: nitrates measure comfortably within the usual range.";
  expect(judge(findings, [reply]).verdict).toBe("unrelated");
});
