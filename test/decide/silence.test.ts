import { describe, expect, test } from "vitest";
import { AGENT, ANSWER, FINDINGS, OPS, OTHER_FINDINGS, textsOf } from "../support/samples.ts";
import { play, RAW_FALLBACK } from "./play.ts";

const announces = ["c"];

test.each([
  ["where it is the findings", {}, {}, [FINDINGS]],
  ["where silence is trusted", {}, { silence: "trust" }, []],
  ["in a private round", {}, { bareText: "private" }, []],
  ["for a guarded run", { expectsCompletionMessage: false }, {}, []],
  ["for a requesting agent", { requesterIsSubagent: true }, {}, []],
  ["for an agent's run", { origin: AGENT }, {}, []],
])("the fallback after a silence, %s", (_name, run, policy, texts) => {
  const { spawn, complete, end } = play(RAW_FALLBACK);
  spawn("c", run);
  complete("c", `<internal>raw rows</internal>${FINDINGS}`);
  expect(textsOf(end("r", "NO_REPLY", { announces, policy }))).toEqual(texts);
  expect(complete("c", "Anything.")).toMatchObject({ action: "skip", reason: "already-announced" });
});

test.each([
  ["nothing else to answer", {}, {}, 1],
  ["a user's message", { inbound: 1 }, {}, 2],
  ["another origin", {}, { origin: OPS }, 2],
])("an unrelated answer in a round with %s", (_name, round, run, deliveries) => {
  const { spawn, complete, start, end } = play(RAW_FALLBACK);
  spawn("c", run);
  complete("c", FINDINGS);
  start("r", { announces, ...round });
  expect(end("r", ANSWER).deliveries).toHaveLength(deliveries);
});

test("an answer that closed one listed run does not tell another", () => {
  const { spawn, complete, start, send, end } = play(RAW_FALLBACK);
  spawn("c");
  spawn("d");
  complete("d", OTHER_FINDINGS);
  start("r", { announces: ["c", "d"] });
  send("m", FINDINGS);
  expect(complete("c", FINDINGS).action).toBe("skip");
  expect(textsOf(end("r", "NO_REPLY"))).toEqual([OTHER_FINDINGS]);
});

test("a failure's fallback is one clean line without the findings", () => {
  const { spawn, complete, end } = play(RAW_FALLBACK);
  spawn("c", { label: "invoice\nimport<internal>for the audit</internal>" });
  complete("c", FINDINGS, { status: "timeout" });
  expect(textsOf(end("r", "", { announces }))).toEqual([
    'The subagent task "invoice import" ran out of time (status: timeout).',
  ]);
});

test("telling a run's first result does not bury its second", () => {
  const { spawn, start, send, complete, end } = play(RAW_FALLBACK);
  spawn("c");
  start("r", { announces });
  send("m", FINDINGS);
  expect(complete("c", FINDINGS).action).toBe("skip");
  complete("c", OTHER_FINDINGS, { completion: 2 });
  expect(textsOf(end("r", "NO_REPLY"))).toEqual([OTHER_FINDINGS]);
});

test("a result with no origin goes to nobody, and is kept for release", () => {
  const { complete, end, call, state } = play(RAW_FALLBACK);
  complete("c", FINDINGS);
  expect(end("r", "NO_REPLY", { announces }).deliveries).toEqual([]);
  const [id] = state.records.withheld.keys();
  expect(call("release", { id, to: OPS }).delivery).toMatchObject({ to: OPS, text: FINDINGS });
});

test("like findings each get a fallback, and equal ones share it", () => {
  const { spawn, complete, end } = play(RAW_FALLBACK);
  const findings = [FINDINGS, FINDINGS.replace("4,210", "4,211"), FINDINGS];
  for (const [run, text] of findings.entries()) {
    spawn(run);
    complete(run, text);
  }
  expect(textsOf(end("r", "", { announces: [0, 1, 2] }))).toEqual(findings.slice(0, 2));
});

describe("for a host that sends by itself", () => {
  const policy = { sender: "host", replyRule: "never" };

  test("an untold result is asked for once, with the turn's own text kept", () => {
    const { spawn, complete, start, end, call } = play(RAW_FALLBACK);
    spawn("c");
    complete("c", OTHER_FINDINGS);
    start("r", { announces, inbound: 1 });
    const first = end("r", ANSWER, { policy });
    expect(first).toMatchObject({ action: "nudge", deliveries: [{ text: ANSWER }] });
    expect(first.nudge).toContain(OTHER_FINDINGS);

    const second = end("r", "", { policy, attempt: 2 });
    expect(textsOf(second)).toEqual([ANSWER]);
    expect(second.withheld).toMatchObject([{ reason: "undeliverable", text: OTHER_FINDINGS }]);
    expect(call("release", { id: second.withheld[0].id }).delivery.text).toBe(OTHER_FINDINGS);
  });

  test("a result settled on advice is reopened when the host's send fails", () => {
    const { spawn, complete, start, end, send, receipt } = play(RAW_FALLBACK);
    spawn("c");
    complete("c", FINDINGS);
    start("r", { announces });
    end("r", FINDINGS, { policy });
    send("aside", ANSWER, { round: "r", to: OPS });
    expect(receipt("aside", "failed").announces).toEqual([]);
    expect(send("m", FINDINGS, { round: "r", policy }).action).toBe("send");
    expect(receipt("m", "failed").announces).toMatchObject([{ run: "c", reason: "not-delivered" }]);
  });
});
