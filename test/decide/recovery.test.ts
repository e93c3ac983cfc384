import { describe, expect, test } from "vitest";
import { ANSWER, CHAT, FINDINGS, NOTE, OPS } from "../support/samples.ts";
import { play, RAW_FALLBACK } from "./play.ts";

describe("receipts", () => {
  test.each([
    [["delivered", "unknown"], "delivered", false],
    [["delivered", "unknown", "unknown"], "delivered", true],
    [["unknown", "delivered"], "delivered", false],
    [["delivered", "failed"], "failed", false],
    [["failed", "unknown"], "unknown", false],
  ])("%j leave a row %s", (states, state, replayed) => {
    const { send, receipt } = play();
    send("m", ANSWER);
    expect(states.map((one) => receipt("m", one)).at(-1)).toMatchObject({ state, replayed });
  });

  test("a repeated failure gives the first answer again, and reopens nothing twice", () => {
    const { start, spawn, send, end, complete, receipt } = play();
    start("r");
    spawn("c");
    send("m", FINDINGS, { role: "final" });
    end("r", NOTE);
    const skip = complete("c", FINDINGS);

    const first = receipt("m", "failed");
    expect(first).toMatchObject({
      withheld: [{ text: NOTE }],
      announces: [{ action: "announce", replayed: false }],
    });
    expect(first.announces[0].id).not.toBe(skip.id);
    const announce = { ...first.announces[0], replayed: true };
    expect(receipt("m", "failed")).toEqual({ ...first, announces: [announce], replayed: true });
    expect(complete("c", FINDINGS)).toEqual(announce);
  });

  test("a failure after the last retry reopens no result that has been told since", () => {
    const { spawn, complete, end, send, receipt, outbox } = play({ sender: "host" });
    const tell = (round) => end(round, FINDINGS, { announces: ["c"] });
    spawn("c");
    complete("c", FINDINGS);
    tell("first");
    send("m", FINDINGS, { round: "first" });
    let last;
    do {
      outbox();
      last = receipt("m", "retry");
    } while (last.state === "pending");
    expect(last.announces).toMatchObject([{ action: "announce", replayed: false }]);

    tell("second");
    expect(receipt("m", "failed").announces).toEqual([]);
  });

  test("a skip stands where another row still tells the result", () => {
    const { spawn, send, complete, receipt } = play();
    spawn("c");
    send("m1", FINDINGS);
    send("m2", FINDINGS);
    expect(complete("c", FINDINGS).evidence).toEqual(["m2"]);
    expect(receipt("m2", "failed").announces).toMatchObject([{ action: "skip", evidence: ["m1"] }]);
  });

  test("a failed fallback reopens its completion", () => {
    const { spawn, complete, end, receipt } = play(RAW_FALLBACK);
    spawn("c");
    complete("c", FINDINGS);
    const [fallback] = end("r", "", { announces: ["c"] }).deliveries;
    expect(receipt(fallback.id, "failed").announces).toMatchObject([{ reason: "not-delivered" }]);
    expect(end("next", "", { announces: ["c"] }).deliveries).toMatchObject([
      { source: "fallback" },
    ]);
  });
});

describe("an interrupted turn", () => {
  test.each([
    ["that its user is owed", {}],
    ["that the parent was to tell", { finalAnswerWillBeFromParent: true }],
    ["that an agent waits for", { requesterIsSubagent: true }],
    ["with no chat", { origin: null }],
  ])("loses no result %s", (_, fields) => {
    const { spawn, complete, send, end } = play();
    spawn("c", fields);
    complete("c", FINDINGS);
    send("m", ANSWER, { round: "r" });
    const { answered, deliveries } = end("r", "", { announces: ["c"], interrupted: true });
    expect([answered, deliveries]).toEqual([false, []]);
    expect(complete("c", FINDINGS).action).toBe("announce");
  });

  test.each([
    ["all", FINDINGS, "skip"],
    ["half", `${FINDINGS} The offsite upload failed. Rotate the key before Friday.`, "announce"],
  ])("that told %s of a result, on a host that sends by itself", (_, findings, action) => {
    const { spawn, complete, send, end } = play();
    spawn("c");
    complete("c", findings);
    send("m", FINDINGS, { round: "r" });
    const fields = { announces: ["c"], interrupted: true, policy: { sender: "host" } };
    expect(end("r", "", fields)).toMatchObject({ action: "silent", answered: false });
    expect(complete("c", findings).action).toBe(action);
  });
});

describe("the outbox", () => {
  test("offers three times, a minute apart, then gives up in plain sight", () => {
    const { send, complete, call, wait, state } = play();
    send("m", ANSWER, { files: ["map.png"] });
    const { id } = complete("c", FINDINGS);
    const polls = [59, 1, 59, 1, 60, 60, 60].map((seconds) => {
      wait(seconds);
      return call("outbox", {});
    });
    expect(polls.map((poll) => poll.deliveries.length)).toEqual([0, 1, 0, 1, 1, 0, 0]);
    expect(polls.map((poll) => poll.announces.length)).toEqual([0, 1, 0, 1, 1, 0, 0]);
    expect(polls[4]).toMatchObject({
      deliveries: [{ id: "m", files: ["map.png"] }],
      announces: [{ id }],
    });
    expect(state.records.messages.get("m").state).toBe("unknown");
    expect([...state.records.completions.values()]).toMatchObject([{ state: "abandoned" }]);
  });

  test("decides an announce afresh", () => {
    const { spawn, complete, send, call } = play();
    spawn("c");
    const { id } = complete("c", FINDINGS);
    send("m", FINDINGS);
    expect(call("outbox", { olderThanSeconds: 0 }).announces).toMatchObject([
      { id, action: "skip" },
    ]);
  });
});

describe("release", () => {
  function withheld() {
    const session = play();
    session.start("r");
    session.send("m1", ANSWER, { files: ["map.png"] });
    session.send("m2", ANSWER, { files: ["map.png"] });
    return session;
  }

  test("sends the whole message once, as a row of its round", () => {
    const { call } = withheld();
    const { delivery } = call("release", { id: "m2" });
    expect(delivery).toMatchObject({
      seq: 2,
      to: CHAT,
      files: ["map.png"],
      round: "r",
      source: "release",
    });
    expect(call("release", { id: "m2", to: CHAT })).toEqual({ delivery, replayed: true });
    expect(call("release", { id: "m2", to: OPS }).code).toBe("idempotency-conflict");
  });

  test("knows neither a sent row nor a silent one", () => {
    const { send, call } = withheld();
    send("m3", "NO_REPLY");
    expect(["m1", "m3"].map((id) => call("release", { id }).code)).toEqual([
      "not-found",
      "not-found",
    ]);
  });
});

test("counts move to a tally each quarter of an hour", () => {
  const { send, wait, state } = play();
  send("m1", ANSWER);
  send("m2", "NO_REPLY");
  wait(900);
  send("m3", NOTE);
  expect(state.session).toMatchObject({
    counts: { message: 2, silent: 1 },
    periodCounts: { message: 1 },
  });
  expect([...state.records.tallies.values()]).toMatchObject([
    { counts: { message: 1, silent: 1 } },
  ]);
});

test("bare text counts as a rescue only for a host that has blocks", () => {
  const { end, state } = play();
  end("a", ANSWER);
  end("b", ANSWER, { policy: { replyRule: "never" } });
  end("c", ANSWER, { destinations: {} });
  expect(state.session.counts).toEqual({ bare: 1, reply: 2 });
});
