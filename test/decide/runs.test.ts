import { describe, expect, test } from "vitest";
import { limits } from "../../schema/constants.ts";
import { CHAT, FINDINGS, OPS, OTHER_FINDINGS, textsOf } from "../support/samples.ts";
import { play, RAW_FALLBACK, START } from "./play.ts";

describe("a deadline", () => {
  test("comes with the next end of a turn, once, and not before its time", () => {
    const { spawn, wait, end, state } = play();
    spawn("c", { deadlineSeconds: 30 });
    expect(state.session.dueAt).toBe(START + 30_000);
    wait(29);
    expect(end(1, "").announces).toEqual([]);
    wait(1);
    expect(end(2, "").announces).toMatchObject([{ run: "c", reason: "overdue", origin: CHAT }]);
    expect(end(3, "").announces).toEqual([]);
    expect(state.session.dueAt).toBeNull();
  });

  test("is no news once the run has reported after all", () => {
    const { spawn, wait, outbox, complete, end } = play(RAW_FALLBACK);
    spawn("c", { deadlineSeconds: 1 });
    wait(2);
    outbox();
    expect(complete("c", FINDINGS).action).toBe("announce");
    expect(textsOf(end("r", "NO_REPLY", { announces: ["c"] }))).toEqual([FINDINGS]);
  });

  test.each([
    ["is cancelled", ({ cancel }) => cancel({ runs: ["c"] })],
    ["is replaced", ({ spawn }) => spawn("d", { replaces: "c" })],
  ])("lapses with a run that %s", (_name, act) => {
    const session = play();
    session.spawn("c", { deadlineSeconds: 1 });
    act(session);
    session.wait(2);
    expect(session.outbox().announces).toEqual([]);
  });

  test("of many runs at once is worked off over several calls", () => {
    const { spawn, wait, outbox } = play();
    for (let run = 0; run < 130; run++) spawn(run, { deadlineSeconds: 1 });
    wait(2);
    const poll = { olderThanSeconds: 60, limit: 1_000 };
    const [first, second] = [outbox(poll), outbox(poll)];
    expect([first.more, second.more]).toEqual([true, false]);
    expect(first.announces.length + second.announces.length).toBe(130);
  });
});

describe("a retry", () => {
  test("does not silence the first run's success", () => {
    const { spawn, complete } = play();
    spawn("a");
    spawn("b", { replaces: "a" });
    expect(complete("a", FINDINGS).action).toBe("announce");
  });

  test("for another chat replaces nothing", () => {
    const { spawn, complete } = play();
    spawn("a");
    spawn("b", { replaces: "a", origin: OPS });
    expect(complete("a", "", { status: "error" }).reason).toBe("failed");
  });

  test("silences a failure that comes after it", () => {
    const { spawn, complete } = play();
    spawn("a");
    spawn("b", { replaces: "a" });
    expect(complete("a", "", { status: "killed" }).reason).toBe("superseded");
  });
});

describe("a child of a run", () => {
  test("is never held for the user's round, and is offered again despite it", () => {
    const { spawn, start, complete, outbox } = play();
    spawn("m");
    spawn("g", { parent: "m" });
    start("r");
    expect(complete("g", FINDINGS)).toMatchObject({
      action: "announce",
      parent: "m",
      branch: "internal",
    });
    expect(outbox().announces).toMatchObject([{ run: "g", parent: "m" }]);
  });

  test("stays owed where its parent had ended before it was handed the result", () => {
    const { spawn, complete, outbox, wait } = play();
    spawn("m");
    spawn("g", { parent: "m" });
    wait(10);
    complete("g", FINDINGS);
    complete("m", OTHER_FINDINGS, { endedAt: START });
    expect(outbox().announces.map(({ run }) => run)).toEqual(["g", "m"]);
  });

  test("holds its parent's pause note for 900 seconds at most", () => {
    const { spawn, complete, outbox, wait } = play();
    spawn("g", { parent: "m" });
    spawn("m");
    expect(complete("m", FINDINGS).reason).toBe("children-running");
    wait(limits.holdSeconds);
    expect(outbox().announces).toMatchObject([{ run: "m", branch: "completion" }]);
  });

  test("keeps a pause note from the user of a host that cannot hold", () => {
    const { spawn, complete, end } = play();
    spawn("m");
    spawn("g", { parent: "m" });
    expect(complete("m", "Pausing.", { canHold: false }).branch).toBe("guarded");
    expect(end("r", "NO_REPLY", { announces: ["m"] }).deliveries).toEqual([]);
  });
});

test.each([
  ["its own parent", "/parent", ({ spawn }) => spawn("a", { parent: "a" })],
  ["its own retry", "/replaces", ({ spawn }) => spawn("a", { replaces: "a" })],
  [
    "its own grandparent",
    "/parent",
    ({ spawn }) => spawn("a", { parent: "b" }) && spawn("b", { parent: "a" }),
  ],
])("a run that is %s is refused by field", (_name, pointer, act) => {
  expect(act(play())).toMatchObject({ code: "invalid-request", errors: [{ pointer }] });
});

test.each([
  ["from the top", (links) => links],
  ["from the bottom", (links) => links.toReversed()],
])("a chain is refused past its limit, when it is spawned %s", (_name, ordered) => {
  const refusalsAt = (length) => {
    const { spawn } = play();
    const links = Array.from({ length: length - 1 }, (_, n) => n);
    return ordered(links).filter((n) => spawn(n + 1, { parent: n }).code).length;
  };
  expect([refusalsAt(limits.runDepth), refusalsAt(limits.runDepth + 1)]).toEqual([0, 1]);
});

describe("a cancel", () => {
  test("may come before the run, and before its children", () => {
    const { cancel, spawn, complete } = play();
    cancel({ runs: ["m"] });
    spawn("g", { parent: "m" });
    spawn("m");
    for (const run of ["g", "m"]) expect(complete(run, FINDINGS).reason).toBe("cancelled");
  });

  test("gives the same announces when it is repeated", () => {
    const { start, spawn, complete, cancel } = play();
    start("r");
    spawn("c");
    complete("c", FINDINGS);
    const { announces } = cancel({ round: "r" });
    expect(announces).toMatchObject([{ run: "c", action: "announce" }]);
    expect(cancel({ round: "r" })).toMatchObject({
      replayed: true,
      announces: [{ id: announces[0].id }],
    });
  });

  test("of a round hands back what it was to tell, under a new id", () => {
    const { start, spawn, complete, cancel, end } = play();
    spawn("c");
    const first = complete("c", FINDINGS);
    start("r", { announces: ["c"] });
    const [again] = cancel({ round: "r" }).announces;
    expect(again.run).toBe("c");
    expect(again.id).not.toBe(first.id);
    expect(end("r", FINDINGS)).toMatchObject({ deliveries: [], announces: [] });
  });

  test("outlasts the failure of the reply that told the result", () => {
    const { spawn, complete, cancel, end, receipt } = play();
    spawn("c");
    complete("c", FINDINGS);
    const [told] = end("r", FINDINGS, { announces: ["c"] }).deliveries;
    cancel({ runs: ["c"] });
    expect(receipt(told.id, "failed").announces).toMatchObject([
      { action: "skip", reason: "cancelled" },
    ]);
  });
});

describe("a completion whose spawn was never reported", () => {
  test("reports to the parent that it names, and to no user", () => {
    const { spawn, complete, end } = play();
    spawn("m");
    expect(complete("k", FINDINGS, { parent: "m", deadlineSeconds: 5 })).toMatchObject({
      action: "announce",
      branch: "internal",
      parent: "m",
    });
    expect(end("r", "NO_REPLY", { announces: ["k"] }).deliveries).toEqual([]);
  });

  test("is cancelled with that parent", () => {
    const { spawn, cancel, complete } = play();
    spawn("m");
    cancel({ runs: ["m"] });
    expect(complete("k", FINDINGS, { parent: "m" }).reason).toBe("cancelled");
  });

  test("takes the chat and the place of the run that it replaces", () => {
    const { spawn, complete } = play();
    for (const run of ["a", "b"]) spawn(run, { group: "g", origin: OPS });
    complete("b", OTHER_FINDINGS);
    expect(complete("again", FINDINGS, { replaces: "a" })).toMatchObject({
      runs: ["again", "b"],
      origin: OPS,
    });
    expect(complete("a", "", { status: "error" }).reason).toBe("superseded");
  });

  test("waits for its group, but only for the members of its own chat", () => {
    const { spawn, complete } = play();
    spawn("a", { group: "g" });
    expect(complete("b", FINDINGS, { group: "g", origin: CHAT }).reason).toBe("group-open");
    expect(complete("c", FINDINGS, { group: "g", origin: OPS }).action).toBe("announce");
    expect(complete("a", OTHER_FINDINGS).runs).toEqual(["a", "b"]);
  });
});

test("a success that arrives late does not silence the failure that followed it", () => {
  const { spawn, complete } = play();
  spawn("c");
  const failure = { completion: 2, status: "error", endedAt: START - 1_000 };
  complete("c", "", failure);
  complete("c", FINDINGS, { completion: 1, endedAt: START - 60_000 });
  expect(complete("c", "", failure)).toMatchObject({ action: "announce", reason: "failed" });
});

describe("a cancel of a paused parent's child", () => {
  function paused() {
    const session = play();
    for (const run of ["m", "n"]) session.spawn(run, { group: "g" });
    for (const run of ["k", "l"]) session.spawn(run, { parent: "m" });
    session.complete("m", FINDINGS, { completion: 1 });
    session.complete("n", OTHER_FINDINGS);
    return session;
  }

  test("ends the pause once nothing is left to wake the parent", () => {
    const { cancel } = paused();
    expect(cancel({ runs: ["k"] }).announces).toEqual([]);
    expect(cancel({ runs: ["l"] }).announces).toMatchObject([{ runs: ["m", "n"] }]);
  });

  test("leaves it paused while another child's result is on its way to it", () => {
    const { complete, cancel } = paused();
    complete("k", "Three berths are free.");
    expect(cancel({ runs: ["l"] }).announces).toEqual([]);
  });
});
