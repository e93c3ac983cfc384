import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { bundle, runHost } from "./bundled.ts";
import { ANSWER, origin, team, useService } from "./setup.ts";

const newHost = useService();

test("a host is killed in mid-turn: three redeliveries give one model run and one reply", async () => {
  const { service, session, rows, attention } = await newHost();
  const hostWith = async (model) => {
    const { code } = await bundle(`
      import { createClient } from "replyonce/client";
      const { REPLYONCE_URL: url, REPLYONCE_KEY: key } = process.env;
      await createClient({ url, key, timeoutMs: 20_000 }).runRound({
        ...${JSON.stringify({ session, origin, inbound: 5, leaseSeconds: 3 })},
        async runModel() { console.log("model"); ${model} },
        async send({ text }) { console.log(text); },
      });`);
    return code;
  };
  const healthy = await hostWith(`return "${ANSWER}";`);
  const doomed = runHost(await hostWith("await new Promise((r) => setTimeout(r, 1e6));"), service);
  await once(doomed.stdout, "data");
  doomed.kill("SIGKILL");
  expect(await once(doomed, "exit")).toEqual([null, "SIGKILL"]);

  const outputs = await Promise.all([1, 2, 3].map(() => text(runHost(healthy, service).stdout)));
  expect(outputs.sort()).toEqual(["", "", `model\n${ANSWER}\n`]);
  expect(await rows()).toMatchObject([{ text: ANSWER, state: "delivered" }]);
  expect(await attention()).toEqual([]);
}, 60_000);

test("a round asks for a lease of 30 seconds", async () => {
  const { round, proxy } = await newHost();
  await round(async () => ANSWER);
  expect(JSON.parse(proxy.calls[0].body).leaseSeconds).toBe(30);
});

test("a redelivery waits for a turn that outlasts its lease, and then does not run", async () => {
  const { open, round, texts, warnings } = await newHost();
  const slow = await open({ inbound: 5, leaseSeconds: 2 });
  const model = vi.fn(async () => "Something else.");
  const again = round(model, { inbound: 5 });
  await sleep(3_000);
  await slow.end(ANSWER);
  expect(await again).toMatchObject({ alreadyAnswered: true, degraded: false });
  expect([texts(), model.mock.calls, warnings]).toEqual([[ANSWER], [], []]);
});

test("a redelivery that waited runs where the turn was interrupted", async () => {
  const { open, round, proxy, texts } = await newHost();
  const first = await open({ inbound: 5 });
  const again = round(async () => ANSWER, { inbound: 5 });
  const isWaiting = ({ body }) => JSON.parse(body).waitSeconds > 0;
  await expect.poll(() => proxy.calls.some(isWaiting)).toBe(true);
  await first.interrupt();
  await again;
  expect(texts()).toEqual([ANSWER]);
});

test.each([["I'll remind you tomorrow at 9."], ["👍"], ["NO_REPLY"]])(
  "a message comes twice, and the reply was %j: the turn and its subagent run once",
  async (reply) => {
    const { round, texts } = await newHost();
    const model = vi.fn(async ({ spawn }) => {
      await spawn({ run: crypto.randomUUID() });
      return reply;
    });
    await round(model, { inbound: 5 });
    expect((await round(model, { inbound: 5 })).alreadyAnswered).toBe(true);
    expect(model).toHaveBeenCalledOnce();
    expect(texts()).toEqual(reply === "NO_REPLY" ? [] : [reply]);
  },
);

test("a message comes twice, and then the one answer's send fails: the next try answers", async () => {
  const { round, texts } = await newHost();
  const refuse = async () => {
    expect((await round(async () => ANSWER, { inbound: 5 })).alreadyAnswered).toBe(true);
    return { state: "failed", error: "Bad Gateway" };
  };
  const { sent } = await round(async () => ANSWER, { inbound: 5, send: refuse });
  expect(sent).toMatchObject([{ state: "failed" }]);
  await round(async () => ANSWER, { inbound: 5 });
  expect(texts()).toEqual([ANSWER]);
});

test("message 5 of a second chat in the session is answered", async () => {
  const { round, received } = await newHost();
  for (const chat of [origin, team]) await round(async () => ANSWER, { inbound: 5, origin: chat });
  expect(received.map(({ to }) => to)).toEqual([origin, team]);
});

test("a round that went ahead without the lock still counts for its message", async () => {
  const { round, operator, session, texts } = await newHost();
  await operator.roundStart({ session, round: "another chat's", origin: team });
  expect((await round(async () => ANSWER, { inbound: 5 })).degraded).toBe(true);
  expect((await round(async () => "Else.", { inbound: 5 })).alreadyAnswered).toBe(true);
  expect(texts()).toEqual([ANSWER]);
});

test("two replicas that both go ahead without the lock give one answer", async () => {
  const { open, operator, options, session, send, texts } = await newHost();
  await operator.roundStart({ session, round: "another chat's", origin: team });
  const first = await open({ inbound: 5 });
  const twin = await createClient(options).openRound({ session, origin, inbound: 5, send });
  await first.end(ANSWER);
  expect(await twin.send({ text: "All 42 tables are safe." })).toMatchObject({ state: "withheld" });
  await twin.end("It went well: nothing was left out.");
  expect(texts()).toEqual([ANSWER]);
});
