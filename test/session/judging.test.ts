// The bound on one call's judging, shown by counting the work that reaches the judge.
import { describe, expect, test } from "vitest";
import { defaultPolicy, limits } from "../../schema/constants.ts";
import { hooks } from "../../schema/hooks/index.ts";
import { COMPARISONS_A_CALL } from "../../src/decide/runs/telling.ts";
import { createJudge } from "../../src/judge/index.ts";
import { Batch } from "../../src/session/batch.ts";
import { callOf } from "../../src/session/calls.ts";
import { Judging, work } from "../../src/session/judging.ts";
import { play, START } from "../decide/play.ts";
import { CHAT, FINDINGS } from "../support/samples.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";

const REPLY_LENGTH = 3_900;
const findingsOf = (run) => (run === 0 ? FINDINGS : `Shard ${run} holds ${run * 7 + 1_000} keys.`);
const filler = (n, length) =>
  Array.from({ length: length / 20 }, (_, line) => `Lane ${n} had ${line} carts.`)
    .join(" ")
    .slice(0, length);

/** An open round whose last two replies tell its first result and its last. */
function crowded(results, replies, findings = findingsOf) {
  const session = play();
  session.start("r");
  for (let run = 0; run < results; run++) {
    session.spawn(run);
    session.complete(run, findings(run));
  }
  const others = Array.from({ length: replies - 2 }, (_, n) => filler(n, REPLY_LENGTH));
  const texts = [...others, findings(0), findings(results - 1)];
  const sent = texts.map((text, id) => ({ id, to: CHAT, text }));
  return { session, sent };
}

/** Ends the round as `transact` does, and counts what the judge reads and compares. */
async function endRound({ session, sent }) {
  const judge = createJudge();
  const counts = { stretches: [0], comparisons: 0, passes: 0 };
  const reading = (texts) => {
    for (const text of texts) if (!judge.hasRead(text)) counts.stretches[0] += text.length;
  };
  const counting = {
    ...judge,
    readAhead(text) {
      reading([text]);
      judge.readAhead(text);
    },
    told(result, replies, among) {
      reading([result.findings, ...replies.map(({ text }) => text)]);
      counts.comparisons += replies.length;
      return judge.told(result, replies, among);
    },
  };
  const judging = new Judging(counting);
  const body = hooks["end-of-turn"].request.parse({ session: "s", round: "r", text: "", sent });
  const ticket = { call: callOf("end-of-turn", body, { policy: defaultPolicy }), nonce: "end" };
  for (;;) {
    counts.passes += 1;
    const batch = new Batch({ name: "s" }, session.state, [], START, judging);
    batch.add(ticket);
    if (!judging.isBehind) return { ...counts, ...batch.answered[0].outcome.answer };
    await judging.catchUp(async () => void counts.stretches.unshift(0));
  }
}

const skipped = ({ announces }) =>
  announces.filter((one) => one.action === "skip").map((one) => one.run);

describe("a round that ends with results on hold", () => {
  test("is decided in one pass and with no pause, where it is of the usual size", async () => {
    const ended = await endRound(crowded(3, 3));
    expect([ended.passes, ended.stretches.length, skipped(ended)]).toEqual([1, 1, ["0", "2"]]);
  });

  test("reads long replies in short stretches, each once, and decides as it would at once", async () => {
    const ended = await endRound(crowded(20, 100));
    expect([ended.passes, ended.comparisons, skipped(ended)]).toEqual([2, 2_000, ["0", "19"]]);
    expect(Math.max(...ended.stretches)).toBeLessThanOrEqual(work.slice);
    expect(ended.stretches.reduce((sum, one) => sum + one)).toBeLessThan(101 * REPLY_LENGTH);
  });

  test("compares only so many, and announces the rest", async () => {
    const ended = await endRound(crowded(limits.listLength, 100));
    expect(ended.comparisons).toBe(COMPARISONS_A_CALL);
    expect([ended.announces.length, skipped(ended)]).toEqual([limits.listLength, ["0"]]);
    expect(Math.max(...ended.stretches)).toBeLessThanOrEqual(work.slice);
  });

  test("stops when long findings have used up its work, and announces the rest", async () => {
    const ended = await endRound(crowded(60, 100, (run) => (run ? filler(-run, 1_900) : FINDINGS)));
    expect(ended.comparisons).toBeLessThan(60 * 100);
    expect([ended.announces.length, skipped(ended)]).toEqual([60, ["0"]]);
  });
});

test("the service stores the answers that it put off, and not their stand-ins", async () => {
  const { spawn, send, complete, read } = sessionOn(await serviceForTest());
  const findings = filler(1, 3 * work.onTheSpot);
  await spawn("c");
  await send("m", findings);
  expect(await complete("c", findings)).toMatchObject({ action: "skip", evidence: ["m"] });
  const decisions = (await read("timeline")).entries.filter(({ type }) => type === "decision");
  expect(decisions).toMatchObject([{ action: "skip" }]);
});
