import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { faults } from "./proxy.ts";
import {
  ANSWER,
  IN_PARTS,
  LONG_ANSWER,
  origin,
  PARTS,
  passPause,
  team,
  useService,
} from "./setup.ts";

const newHost = useService();

describe("a round in two calls", () => {
  test("stays open for a nudge, and sends nothing twice when it is ended again", async () => {
    const { open, received } = await newHost({ policy: { bareText: "nudge" } });
    const round = await open({ destinations: { team } });
    expect(await round.end(ANSWER)).toMatchObject({ sent: [], nudge: expect.any(String) });
    await Promise.all([round.end(`<message to="team">${ANSWER}</message>`), round.end("Again.")]);
    expect(received).toMatchObject([{ to: team, text: ANSWER }]);
  });

  test("is closed at once for a message that was handled", async () => {
    const { open, operator, session } = await newHost();
    await (await open({ inbound: 5 })).end(ANSWER);
    expect(await open({ inbound: 5 })).toMatchObject({ skip: "handled", inboundState: "handled" });
    await expect(operator.strict.roundStart({ session, round: "next" })).resolves.toBeDefined();
  });

  test("hands out an announce in one result only", async () => {
    const { open, client, session } = await newHost();
    const round = await open();
    await round.spawn({ run: "r" });
    await client.completionAnnounce({ session, run: "r", findings: ANSWER });
    expect((await round.end("On it")).announces).toMatchObject([{ runs: ["r"], origin }]);
    expect((await round.end()).announces).toEqual([]);
  });

  test("stops renewing its lease once it has ended", async () => {
    const { open, proxy } = await newHost();
    await (await open({ leaseSeconds: 0.3 })).end(ANSWER);
    await sleep(200);
    const calls = proxy.calls.length;
    await sleep(400);
    expect(proxy.calls).toHaveLength(calls);
  });

  test.each([undefined, 600])(
    "renews a lease of %s seconds before an idle object would be evicted",
    async (leaseSeconds) => {
      const { open, proxy } = await newHost();
      vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
      const round = await open({ leaseSeconds });
      const calls = proxy.calls.length;
      vi.advanceTimersByTime(9_000);
      await expect.poll(() => proxy.calls.length).toBe(calls + 1);
      await round.end();
    },
  );

  test("gives the lock up where it is never ended", async () => {
    const { open, operator, session } = await newHost();
    await open({ leaseSeconds: 1 });
    for (let seconds = 0; seconds < 900; seconds += 11) passPause();
    const next = operator.strict.roundStart({ session, round: "next", waitSeconds: 10 });
    await expect(next).resolves.toBeDefined();
  });
});

describe("the user says stop", () => {
  test.each(["up", "down"])(
    "with the service %s, turn and subagent are silent",
    async (service) => {
      const { open, client, proxy, session, texts, drain, attention } = await newHost();
      const round = await open({ inbound: 5 });
      await round.spawn({ run: "early" });
      if (service === "down") proxy.fail(faults.reset);
      await round.cancel();
      expect(round.signal.aborted).toBe(true);

      await round.spawn({ run: "late" });
      expect(await round.send({ text: "Half" })).toEqual({
        state: "withheld",
        reason: "cancelled",
      });
      expect((await round.end(ANSWER)).withheld).toMatchObject([{ reason: "cancelled" }]);
      for (const run of ["early", "late"]) {
        const decision = await client.completionAnnounce({ session, run, findings: ANSWER });
        expect(decision).toMatchObject({ action: "skip", reason: "cancelled" });
      }

      proxy.heal();
      passPause();
      expect(await drain({ olderThanSeconds: 0 })).toEqual({ sent: [], announces: [] });
      expect((await open({ inbound: 5 })).skip).toBe("handled");
      expect([texts(), await attention()]).toEqual([[], []]);
    },
  );

  test("the subagents can be kept", async () => {
    const { open, client, session } = await newHost();
    const round = await open();
    await round.spawn({ run: "r" });
    await round.cancel({ keepRuns: true });
    const decision = await client.completionAnnounce({ session, run: "r", findings: ANSWER });
    expect(decision.action).toBe("announce");
  });

  test("in another process, the model is aborted at the next renewal", async () => {
    const { round, operator, session, texts } = await newHost();
    const model = async ({ id, signal }) => {
      await Promise.all([once(signal, "abort"), operator.cancel({ session, round: id })]);
      signal.throwIfAborted();
    };
    expect(await round(model, { leaseSeconds: 1 })).toMatchObject({ stopped: "cancelled" });
    expect(texts()).toEqual([]);
  });

  test("before the round starts, its model is not run", async () => {
    const { round, operator, session } = await newHost();
    await operator.cancel({ session, round: 1 });
    const result = await round(() => Promise.reject(new Error("ran")), { round: 1 });
    expect(result).toMatchObject({ stopped: "cancelled", alreadyAnswered: false });
  });

  test.each([
    ["is being sent", undefined, [PARTS[0], PARTS[1]]],
    ["waits out a rate limit", { state: "retry", afterSeconds: 50 }, [PARTS[0]]],
  ])("while part 2 %s, the rest is dropped", async (_name, result, expected) => {
    const host = await newHost({ rateLimitWaitSeconds: 59 });
    const { round, client, operator, session, texts, attention } = host;
    const send = async (message) => {
      if (message.text !== PARTS[1]) return host.send(message);
      await client.cancel({ session, round: 1 });
      return result ?? host.send(message);
    };
    const { notices } = await round(async () => LONG_ANSWER, { round: 1, send, ...IN_PARTS });
    await operator.drainOutbox({ session, olderThanSeconds: 0, send });
    expect([texts(), notices, await attention()]).toEqual([expected, [], []]);
  });

  test("the result that the round was to tell is announced again", async () => {
    const { open, client, session } = await newHost();
    const { id } = await client.completionAnnounce({ session, run: "r", origin, findings: ANSWER });
    const { announces } = await (await open({ announces: ["r"] })).cancel();
    expect(announces).toMatchObject([{ run: "r", id: expect.not.stringContaining(id) }]);
  });
});

describe("a takeover", () => {
  test("aborts the displaced round's signal, and what it still says is delivered", async () => {
    const { open, texts } = await newHost();
    const displaced = await open();
    const successor = await open({ takeover: true });
    expect([displaced.signal.aborted, successor.signal.aborted]).toEqual([true, false]);
    expect((await displaced.end(ANSWER)).stopped).toBe("displaced");
    await successor.end();
    expect(texts()).toEqual([ANSWER]);
  });

  test("by another process is noticed at the next renewal", async () => {
    const { open, operator, session } = await newHost();
    const round = await open({ leaseSeconds: 6 });
    const takeover = operator.roundStart({ session, round: "next", takeover: true });
    await Promise.all([once(round.signal, "abort"), takeover]);
    expect((await round.end()).stopped).toBe("displaced");
  });

  test("is not assumed where the lease lapsed in an outage", async () => {
    const { open, operator, proxy, session, texts } = await newHost();
    const round = await open({ leaseSeconds: 1 });
    proxy.fail(faults.reset);
    await operator.strict.roundStart({ session, round: "next", waitSeconds: 10 });
    proxy.heal();
    const calls = proxy.calls.length;
    passPause();
    await expect.poll(() => proxy.calls.length, { timeout: 10_000 }).toBeGreaterThan(calls);
    await round.end(ANSWER);
    expect([round.signal.aborted, texts()]).toEqual([false, [ANSWER]]);
  });
});
