// Under the default policy, a subagent's findings never reach a user as they stand.
import { describe, expect, test } from "vitest";
import { ANSWER, CHAT, OPS, textsOf } from "../support/samples.ts";
import { play } from "./play.ts";

const SECRET = "The orders table is fine. I connected with the password in /srv/shop/.env.";
const LINE =
  'The subagent task "database check" has finished, but its result was not passed on. Ask me for it.';
const FAILED = 'The subagent task "database check" failed (status: error).';
const first = { announces: ["c"] };
const second = { ...first, attempt: 2 };

function finished({ run = {}, completion = {}, policy = {} } = {}) {
  const session = play(policy);
  session.spawn("c", { label: "database check", task: "Use the admin login.", ...run });
  session.complete("c", SECRET, completion);
  const listed = () =>
    [...(session.state.records.withheld?.values() ?? [])].filter((one) => one.attentionAt);
  return { ...session, listed };
}

describe("a parent that does not tell a result", () => {
  test.each(["NO_REPLY", "", "Done."])("is asked once, and %j then gets the line", (text) => {
    const { end, listed, call } = finished();
    expect(end("r", "NO_REPLY", first)).toMatchObject({ action: "nudge", deliveries: [] });
    const { deliveries } = end("r", text, second);
    expect(deliveries.at(-1)).toMatchObject({ to: CHAT, text: LINE, source: "fallback" });
    expect(listed()).toMatchObject([{ reason: "untold", text: SECRET }]);
    expect(call("release", { id: listed()[0].id }).delivery.text).toBe(SECRET);
  });

  test("is not excused by a reply on another subject", () => {
    const { end } = finished();
    end("other", ANSWER);
    end("r", "NO_REPLY", first);
    expect(textsOf(end("r", "NO_REPLY", second))).toEqual([LINE]);
  });

  test("shows nothing of a failed run's error", () => {
    const { end, listed } = finished({ completion: { status: "error" } });
    end("r", "NO_REPLY", first);
    expect(textsOf(end("r", "NO_REPLY", second))).toEqual([FAILED]);
    expect(listed()).toEqual([]);
  });

  test("cannot be asked for another chat's, which gets the line at once", () => {
    const { end, listed } = finished({ run: { origin: OPS } });
    expect(end("r", "NO_REPLY", first).deliveries).toMatchObject([{ to: OPS, text: LINE }]);
    expect(listed()).toMatchObject([{ to: OPS, reason: "untold" }]);
  });

  test("`untoldText` rewords the line", () => {
    const { end } = finished({ policy: { untoldText: "{label} ist fertig." } });
    expect(textsOf(end("r", "", second))).toEqual(["database check ist fertig."]);
  });

  test("a large group's lines come in one message for each chat", () => {
    const { spawn, complete, end } = play();
    const runs = Array.from({ length: 12 }, (_, run) => run);
    for (const run of runs) {
      spawn(run, { label: `shard ${run}`, origin: run < 8 ? CHAT : OPS });
      complete(run, SECRET);
    }
    const { deliveries, withheld } = end("r", "", { announces: runs, attempt: 2 });
    const lineCounts = deliveries.map(({ to, text }) => [to, text.split("\n").length]);
    expect(lineCounts).toEqual([
      [CHAT, 8],
      [OPS, 4],
    ]);
    expect(withheld).toHaveLength(12);
  });

  test("runs with no label share one line, and each keeps its findings", () => {
    const { spawn, complete, end } = play();
    for (const run of ["c", "d"]) spawn(run, { group: "g" });
    for (const run of ["c", "d"]) complete(run, `${SECRET} Shard ${run}.`);
    const { deliveries, withheld } = end("r", "", second);
    expect([deliveries.length, withheld.length]).toEqual([1, 2]);
  });
});

describe("a short verdict", () => {
  const verdict = "The database is fine.";

  test("tells the one result that a round was started for", () => {
    const ending = finished().end("r", verdict, first);
    expect(ending).toMatchObject({ action: "deliver", deliveries: [{ text: verdict }] });
  });

  test.each([verdict, "All good."])("%j tells the one result that was asked for again", (text) => {
    const { start, end } = finished();
    start("r", { inbound: "u1", ...first });
    expect(end("r", ANSWER).action).toBe("nudge");
    expect(textsOf(end("r", text, second))).toEqual([text]);
  });

  test("does not tell two results", () => {
    const { spawn, complete, end } = finished();
    spawn("d");
    complete("d", "The mail queue holds 912 bounced letters.");
    const both = { announces: ["c", "d"] };
    end("r", "NO_REPLY", both);
    expect(end("r", "Yes.", { ...both, attempt: 2 }).withheld).toHaveLength(2);
  });
});

describe("an interrupted round", () => {
  /** Fails every round for the result, and returns the poll that gives up on it. */
  function failEveryRound({ end, outbox }) {
    for (const round of [1, 2, 3]) {
      expect(end(round, "", { ...first, interrupted: true }).deliveries).toEqual([]);
      expect(outbox()).toMatchObject({ deliveries: [], announces: [{ action: "announce" }] });
    }
    return outbox();
  }

  test("leaves its result for the next round", () => {
    const { end, outbox, listed } = finished();
    end("r1", "", { ...first, interrupted: true });
    expect(outbox().announces).toMatchObject([{ run: "c" }]);
    expect(textsOf(end("r2", "The database is fine.", first))).toEqual(["The database is fine."]);
    expect([outbox().announces, listed()]).toEqual([[], []]);
  });

  test.each(["ask", "findings"])("ends in the line under %j, after three offers", (fallback) => {
    const session = finished({ policy: { fallback } });
    const { deliveries, announces } = failEveryRound(session);
    expect(deliveries).toMatchObject([{ to: CHAT, text: LINE, source: "fallback" }]);
    expect(announces).toEqual([]);
    expect(session.listed()).toMatchObject([{ reason: "untold", text: SECRET }]);
    session.receipt(deliveries[0].id, "delivered");
    expect(session.outbox()).toMatchObject({ deliveries: [], announces: [] });
  });

  test("ends in the failure's line for a failed run", () => {
    const session = finished({ completion: { status: "error" } });
    expect(textsOf(failEveryRound(session))).toEqual([FAILED]);
  });

  test.each([{ sender: "host" }, { fallback: "off" }])("is only listed under %j", (policy) => {
    const session = finished({ policy });
    expect(failEveryRound(session).deliveries).toEqual([]);
    expect([...session.state.records.completions.values()]).toMatchObject([{ state: "abandoned" }]);
  });
});
