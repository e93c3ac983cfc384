import { describe, expect, test } from "vitest";
import { FINDINGS, textsOf } from "../support/samples.ts";
import { play } from "./play.ts";

function leased(more = {}) {
  const session = play();
  const renew = () => session.spawn("c", { label: "flat search", leaseSeconds: 10, ...more });
  renew();
  return { ...session, renew, poll: () => session.outbox({ olderThanSeconds: 60 }).announces };
}

test("renewals keep a run alive, and leave no trace in the timeline", () => {
  const { renew, wait, poll, state, complete } = leased();
  const { lastEntry } = state.session;
  for (let times = 0; times < 5; times++) {
    wait(8);
    expect(poll()).toEqual([]);
    expect(renew()).toEqual({ snapshotSeq: 0, replayed: true });
  }
  expect(state.session).toMatchObject({ lastEntry, deadlines: { count: 1 } });
  expect(complete("c", FINDINGS).reason).toBe("not-delivered");
  expect([renew().ended, state.session.deadlines]).toEqual(["completed", null]);
});

test("a renewal may ask for another length, but not for another run", () => {
  const { spawn, wait, poll } = leased();
  expect(spawn("c", { label: "flat search", leaseSeconds: 60 }).replayed).toBe(true);
  expect(spawn("c", { label: "other", leaseSeconds: 600 }).code).toBe("idempotency-conflict");
  wait(59);
  expect(poll()).toEqual([]);
  wait(2);
  expect(poll()).toHaveLength(1);
});

describe("a lease that lapses", () => {
  function lapsed() {
    const session = leased({ deadlineSeconds: 600 });
    session.wait(11);
    return { ...session, announces: session.poll() };
  }

  test("is announced as a failure long before the deadline", () => {
    const { announces, renew, end } = lapsed();
    expect(announces).toMatchObject([{ run: "c", action: "announce", reason: "overdue" }]);
    expect(renew().ended).toBe("lapsed");
    expect(textsOf(end("r", "", { announces: ["c"], attempt: 2 }))).toEqual([
      'The subagent task "flat search" failed (status: error).',
    ]);
  });

  test("loses no result that still comes", () => {
    const { end, complete } = lapsed();
    end("r", "The flat search failed.", { announces: ["c"] });
    expect(complete("c", FINDINGS)).toMatchObject({ action: "announce", reason: "not-delivered" });
  });

  test("is taken up again by a renewal that comes before anyone has noticed", () => {
    const { wait, renew, poll } = leased();
    wait(11);
    expect([renew().ended, poll()]).toEqual([undefined, []]);
  });
});

test("no renewal puts off the deadline", () => {
  const { wait, renew, poll } = leased({ deadlineSeconds: 15 });
  wait(8);
  renew();
  wait(7);
  expect(poll()).toMatchObject([{ prompt: expect.stringContaining("ran out of time") }]);
  expect(renew().ended).toBe("overdue");
});

test.each([
  ["cancelled", ({ cancel }) => cancel({ runs: ["c"] })],
  ["replaced", ({ spawn }) => spawn("d", { replaces: "c" })],
])("a renewal says that the run was %s, and takes no lease", (ended, act) => {
  const session = leased();
  act(session);
  expect(session.renew().ended).toBe(ended);
  session.wait(11);
  expect(session.poll()).toEqual([]);
});
