import { describe, expect, test } from "vitest";
import { FINDINGS, OPS, OTHER_FINDINGS, textsOf } from "../support/samples.ts";
import { play, RAW_FALLBACK, START } from "./play.ts";

const announces = ["c"];
const IN_WELSH = "Mae'r gwaith wedi gorffen, ac fe lwythwyd bron pob anfoneb heb drafferth o gwbl.";

describe("a failure is told", () => {
  const said = "The import broke off, so nothing was loaded.";
  test.each([
    ["by a reply after the end", START + 5_000, START + 4_000, 0],
    ["by a reply in the end's own whole second", START + 4_500, START + 5_200, 0],
    ["not by a reply before the end", START + 3_000, START + 4_000, 1],
  ])("%s", (_name, sentAt, endedAt, fallbacks) => {
    const { spawn, start, send, complete, end } = play(RAW_FALLBACK);
    spawn("c", { label: "import" });
    start("r", { inbound: 1, announces });
    send("m", said, { sentAt });
    complete("c", "", { status: "error", endedAt });
    expect(end("r", "NO_REPLY").deliveries).toHaveLength(fallbacks);
  });
});

test("`failureText` takes a label as plain text", () => {
  const { spawn, complete, end } = play(RAW_FALLBACK);
  spawn("c", { label: "$& {status}" });
  complete("c", "", { status: "timeout" });
  const policy = { failureText: "{label}: {status}" };
  expect(textsOf(end("r", "", { announces, policy }))).toEqual(["$& {status}: timeout"]);
});

test("one run's fallback is no summary of its sibling's like result", () => {
  const { spawn, complete, end } = play(RAW_FALLBACK);
  const sibling = `${FINDINGS} The rejects are in the shared folder.`;
  for (const run of ["first", "c"]) spawn(run);
  complete("first", FINDINGS);
  end(1, "NO_REPLY", { announces: ["first"] });
  expect(complete("c", sibling).reason).toBe("not-delivered");
  expect(textsOf(end(2, "NO_REPLY", { announces }))).toEqual([sibling]);
});

test("late findings are kept once, and can be released", () => {
  const { spawn, complete, end, call, state } = play();
  spawn("c");
  complete("c", FINDINGS);
  end("r", FINDINGS, { announces });
  for (const findings of [FINDINGS, OTHER_FINDINGS, OTHER_FINDINGS]) complete("c", findings);
  const kept = [...state.records.withheld.values()];
  expect(kept).toMatchObject([{ reason: "late-findings", text: OTHER_FINDINGS }]);
  expect(call("release", { id: kept[0].id }).delivery.text).toBe(OTHER_FINDINGS);
});

describe('under `fallback: "ask"`', () => {
  const first = { announces, policy: { fallback: "ask" } };
  const second = { ...first, attempt: 2 };

  function asked() {
    const session = play();
    session.start("spawning", { inbound: 1 });
    session.spawn("c");
    session.complete("c", FINDINGS, { canHold: false });
    session.end("spawning", "");
    expect(session.end("r", "NO_REPLY", first).action).toBe("nudge");
    return session;
  }

  test("a real answer tells the result, in any words", () => {
    expect(textsOf(asked().end("r", IN_WELSH, second))).toEqual([IN_WELSH]);
  });

  test("a reply that told another member of the group does not tell it", () => {
    const { spawn, complete, send, end } = play();
    for (const run of ["c", "d"]) spawn(run, { group: "g" });
    complete("c", FINDINGS);
    complete("d", OTHER_FINDINGS);
    send("m", OTHER_FINDINGS, { round: "r" });
    expect(end("r", "NO_REPLY", first).action).toBe("nudge");
    expect(end("r", "NO_REPLY", second).withheld).toMatchObject([{ text: FINDINGS }]);
  });

  test.each([
    ["says what the user already has", {}, {}, true],
    ["does not rely on a text that the host may drop", {}, { sender: "host" }, false],
    ["does not quote another chat's reply", { origin: OPS }, {}, false],
  ])("the nudge for one of two results %s", (_name, other, policy, isQuoted) => {
    const { spawn, complete, send, end } = play();
    spawn("c");
    spawn("d", other);
    complete("c", FINDINGS);
    complete("d", OTHER_FINDINGS);
    if (other.origin) send("m", OTHER_FINDINGS, { round: "r", to: OPS });
    const text = other.origin ? "NO_REPLY" : OTHER_FINDINGS;
    const call = { announces: ["c", "d"], policy: { fallback: "ask", ...policy } };
    const { nudge } = end("r", text, call);
    expect(nudge).toContain(FINDINGS);
    expect(nudge.includes(OTHER_FINDINGS)).toBe(isQuoted);
    expect(nudge.includes(`do not repeat it:\n<already-told>\n${OTHER_FINDINGS}`)).toBe(isQuoted);
  });
});

test.each([
  ["2026-05-04 10:00:00", "skip"],
  ["2026-05-04T10:00:00.300Z", "announce"],
  ["2026-05-04 09:59:59", "announce"],
])("the window matcher takes a time in whole seconds for its second: %s", (sentAt, action) => {
  const { spawn, send, complete } = play();
  spawn("c");
  send("m", FINDINGS, { sentAt });
  const more = { endedAt: "2026-05-04T10:00:00.400Z", policy: { matcher: "window" } };
  expect(complete("c", FINDINGS, more).action).toBe(action);
});

describe("a failure that was held while its parent went on", () => {
  function silenceAfter(text, more = {}) {
    const session = play(RAW_FALLBACK);
    session.start("r1", { inbound: "u1" });
    session.spawn("c", { label: "lease renewal" });
    session.complete("c", "Out of quota.", { status: "error", ...more });
    session.send("m", text, { sentAt: "2026-05-04T09:00:00Z" });
    session.end("r1", "");
    return { ...session, ending: session.end("r2", "NO_REPLY", { announces: ["c"] }) };
  }

  test.each([
    "The lease renewal has failed: we are out of quota.",
    "Sorry, the lease renewal crashed. Shall I try again?",
  ])("is not told twice after: %s", (text) => {
    const { ending, receipt } = silenceAfter(text);
    expect(ending.deliveries).toEqual([]);
    expect(receipt("m", "failed").announces).toMatchObject([{ run: "c", reason: "failed" }]);
  });

  test.each([
    "The lease renewal is under way.",
    "The lease renewal has not failed.",
    "Has the lease renewal failed?",
    "I will tell you if the lease renewal fails.",
    "The lease renewal might fail.",
    "The lease renewal is running. The export failed.",
  ])("is still told after: %s", (text) => {
    expect(silenceAfter(text).ending.deliveries).toMatchObject([{ source: "fallback" }]);
  });

  test("is not told by a reply from before the run ended", () => {
    const { ending } = silenceAfter("The lease renewal failed.", {
      endedAt: "2026-05-04 09:30:00",
    });
    expect(ending.deliveries).toMatchObject([{ source: "fallback" }]);
  });
});
