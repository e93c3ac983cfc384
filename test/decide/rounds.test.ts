import { describe, expect, test } from "vitest";
import { ANSWER, CHAT, FINDINGS, NOTE, OPS, textsOf } from "../support/samples.ts";
import { play } from "./play.ts";

const final = { role: "final" };

describe("the lock", () => {
  test("lapses with its lease, which a send renews", () => {
    const { start, send, wait } = play();
    start("a", { leaseSeconds: 10 });
    wait(9);
    send("m", ANSWER);
    wait(9);
    expect(start("b").code).toBe("round-in-progress");
    wait(1);
    expect(start("b")).toMatchObject({ snapshotSeq: 1, replayed: false });
  });

  test("is not renewed by another round's late send", () => {
    const { start, send, wait } = play();
    start("a", { leaseSeconds: 10 });
    wait(9);
    send("m", ANSWER, { round: "old" });
    wait(1);
    expect(start("b").code).toBeUndefined();
  });

  test("goes back to a lapsed round, with its first snapshot", () => {
    const { start, send, wait } = play();
    start("a", { leaseSeconds: 1 });
    wait(2);
    send("m", ANSWER);
    expect(start("a")).toMatchObject({ snapshotSeq: 0, replayed: true });
    expect(start("b").code).toBe("round-in-progress");
  });

  test("is not taken over by a retry", () => {
    const { start } = play();
    start("a", { takeover: true });
    start("b", { takeover: true });
    expect(start("a", { takeover: true }).code).toBe("round-in-progress");
  });

  test.each([true, false])("is not taken by a round that has ended (started: %s)", (started) => {
    const { start, end } = play();
    if (started) start("a");
    end("a", ANSWER);
    expect(start("a").replayed).toBe(started);
    expect(start("b").code).toBeUndefined();
  });
});

test("only origin, inbound and announces are a start's content", () => {
  const { start } = play();
  start("a", { inbound: [2, 1] });
  expect(start("a", { inbound: ["1", "2"], leaseSeconds: 5, takeover: true }).replayed).toBe(true);
  expect(start("a", { inbound: [1, 2], origin: OPS }).code).toBe("idempotency-conflict");
});

test("a row that names a round before its start is still that round's", () => {
  const { start, send, end } = play();
  send("m", ANSWER, { round: "a", ...final });
  expect(start("a").snapshotSeq).toBe(1);
  expect(end("a", NOTE).withheld).toMatchObject([{ reason: "scratchpad", evidence: ["m"] }]);
});

describe("a re-run of an inbound message", () => {
  test.each([
    [[1], true],
    [[2, 1], true],
    [[1, 3], false],
    [[], false],
  ])("with %j is already answered: %s", (inbound, alreadyAnswered) => {
    const { start, end } = play();
    start("a", { inbound: [1, 2] });
    end("a", ANSWER);
    expect(start("b", { inbound }).alreadyAnswered).toBe(alreadyAnswered);
  });

  test("counts the sends of a round that died", () => {
    const { start, send } = play();
    start("a", { inbound: 1 });
    send("m1", ANSWER);
    expect(start("b", { inbound: 1, takeover: true }).alreadyAnswered).toBe(false);
    expect(send("m2", ANSWER)).toMatchObject({ action: "withhold", evidence: ["m1"] });
  });

  test("answers afresh where the first answer never arrived", () => {
    const { start, end, receipt } = play();
    start("a", { inbound: 1 });
    receipt(end("a", ANSWER).deliveries[0].id, "failed");
    expect(start("b", { inbound: 1 }).alreadyAnswered).toBe(false);
    expect(end("b", ANSWER).deliveries).toMatchObject([{ text: ANSWER, to: CHAT }]);
  });
});

test("a twin with a failed reply, to whichever chat, hides nothing", () => {
  const { send, receipt, end } = play();
  send("m", FINDINGS, { round: "r1", to: OPS });
  end("r1", ANSWER, { inbound: "u1" });
  receipt("m", "failed");
  expect(textsOf(end("r2", FINDINGS, { inbound: "u1" }))).toEqual([FINDINGS]);
});
