import fc from "fast-check";
import { expect, test } from "vitest";
import { faults } from "./proxy.ts";
import { ANSWER, origin, passPause, useService } from "./setup.ts";

const newHost = useService();

test("a reply that the service stored unseen is not sent again from the outbox", async () => {
  const { client, operator, round, proxy, session, send, texts, rows } = await newHost();
  proxy.fail(faults.loseAnswer, { path: "end-of-turn" });
  await round(async () => ANSWER);
  expect(await rows()).toMatchObject([{ state: "pending" }]);

  proxy.heal();
  expect(await client.flush()).toBe(true);
  await operator.drainOutbox({ session, olderThanSeconds: 0, send });
  expect(texts()).toEqual([ANSWER]);
  expect(await rows()).toMatchObject([{ state: "delivered" }]);
});

test.each(["deliver", "nudge"])(
  "a round that ended in an outage does not block the next (%s)",
  async (bareText) => {
    const { client, round, proxy, session, rows } = await newHost({ policy: { bareText } });
    await round(async () => {
      proxy.fail(faults.reset);
      return ANSWER;
    });
    expect(await client.flush()).toBe(false);
    proxy.heal();
    passPause();
    expect((await client.roundStart({ session, round: "next" })).degraded).toBeUndefined();
    expect(await rows()).toMatchObject([{ text: ANSWER, state: "delivered" }]);
  },
);

test.each([1712345.678, 2 ** 60])(
  "a receipt that is refused for the platform's id %d still settles its row",
  async (platformMessageId) => {
    const { client, round, rows } = await newHost();
    await round(async () => ANSWER, { send: async () => ({ platformMessageId }) });
    await client.flush();
    expect(await rows()).toMatchObject([{ state: "delivered" }]);
  },
);

test("a repeated end-of-turn keeps its ids as the service comes and goes", async () => {
  const { client, proxy, session } = await newHost();
  const idOf = async (round) =>
    (await client.endOfTurn({ session, round, origin, text: ANSWER })).deliveries[0].id;
  const fromService = await idOf(1);
  proxy.fail(faults.reset);
  expect(await idOf(1)).toBe(fromService);
  const local = await idOf(2);
  proxy.heal();
  passPause();
  expect(await idOf(2)).toBe(local);
});

test("what the parent told in an outage is evidence afterwards", async () => {
  const { client, round, proxy, session } = await newHost();
  proxy.fail(faults.reset);
  await round(async () => {
    await client.spawn({ session, run: "r" });
    return ANSWER;
  });
  proxy.heal();
  passPause();
  const decision = await client.completionAnnounce({ session, run: "r", findings: ANSWER });
  expect(decision).toMatchObject({ action: "skip", reason: "already-delivered" });
});

test("a result that the parent kept silent in an outage is named through the outbox", async () => {
  const { client, round, proxy, session, send, texts } = await newHost();
  proxy.fail(faults.reset);
  await client.completionAnnounce({ session, run: "r", origin, findings: ANSWER });
  await round(async () => "NO_REPLY", { announces: ["r"] });
  proxy.heal();
  passPause();
  await client.flush();
  const { announces } = await client.drainOutbox({ session, olderThanSeconds: 0, send });
  expect(texts()).toEqual([expect.stringContaining("its result was not passed on")]);
  expect(announces).toEqual([]);
});

test("a call that a healthy service always fails on is given up", async () => {
  const { client, proxy, session } = await newHost();
  proxy.fail(faults.answer(500, { code: "internal-error" }), { path: "spawn" });
  await client.spawn({ session, run: "r" });
  expect([await client.flush(), await client.flush(), await client.flush()]).toEqual([
    false,
    false,
    true,
  ]);
});

test("nothing is given up while the service is down", async () => {
  const { client, proxy, session, operator } = await newHost();
  proxy.fail(faults.answer(500, { code: "internal-error" }));
  await client.spawn({ session, run: "r" });
  for (let tries = 0; tries < 6; tries++) await client.flush();
  proxy.heal();
  await client.flush();
  expect((await operator.spawn({ session, run: "r" })).replayed).toBe(true);
});

test("whichever calls fail, each text arrives once and no row stays pending", async () => {
  const outcomes = fc.array(fc.constantFrom("pass", "pass", "reset", "loseAnswer"), {
    minLength: 30,
    maxLength: 30,
  });
  const property = fc.asyncProperty(outcomes, async (script) => {
    const left = [...script];
    const flaky = async (url, init) => {
      const outcome = left.shift() ?? "pass";
      const response = outcome === "reset" ? undefined : await fetch(url, init);
      if (outcome !== "pass") throw new Error("reset");
      return response;
    };
    const { client, operator, round, session, send, texts, rows } = await newHost({ fetch: flaky });
    const expected = [];
    for (const disk of ["sda", "sdb", "sdc"]) {
      expected.push("On it", `Disk ${disk} is 91% full.`);
      await round(async (turn) => {
        await turn.send({ text: "On it", role: "progress" });
        return expected.at(-1);
      });
      passPause();
      await client.drainOutbox({ session, olderThanSeconds: 0, send });
    }
    left.length = 0;
    await client.flush();
    await operator.drainOutbox({ session, olderThanSeconds: 0, send });
    expect(texts()).toEqual(expected);
    expect((await rows()).map(({ text, state }) => [text, state])).toEqual(
      expected.map((text) => [text, "delivered"]),
    );
  });
  await fc.assert(property, { seed: 4, numRuns: 8 });
}, 90_000);

test("erasing a session drops its missed calls", async () => {
  const { client, round, proxy, session, rows } = await newHost();
  proxy.fail(faults.reset);
  await round(async () => ANSWER);
  proxy.heal();
  await client.erase({ session });
  await client.flush();
  expect(await rows()).toEqual([]);
});
