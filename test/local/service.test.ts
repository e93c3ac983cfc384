import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { limits } from "../../schema/constants.ts";
import { createClient, openService } from "../../src/index.ts";
import { replyonce } from "../support/command.ts";
import { embeddedForTest, folderForTest, launchHost } from "../support/embedded.ts";
import { receiverForTest } from "../support/receiver.ts";
import { ANSWER, CHAT, textsOf, times } from "../support/samples.ts";
import { serviceForTest } from "../support/suite.ts";

const turn = { session: "s", round: "1", origin: CHAT, text: ANSWER };
const start = (round, more = {}) => ({ session: "s", round, origin: CHAT, ...more });
const post = ({ url, key, fetch }, body, more = {}) =>
  fetch(`${url}/v1/end-of-turn`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}` },
    body,
    ...more,
  });

describe("a host's process", () => {
  test("hears nothing from the service, keeps its globals, and ends without closing it", async () => {
    const host = launchHost(`
      const globals = [Request, Response, fetch];
      const service = await replyonce.openService({ data: ${JSON.stringify(folderForTest())}, port: 0, retentionDays: 1 });
      const { deliveries } = await replyonce.createClient(service).strict.endOfTurn(${JSON.stringify(turn)});
      const page = await (await fetch(service.url)).text();
      const areKept = [Request, Response, fetch].every((now, at) => now === globals[at]);
      console.log(deliveries[0].text, page.includes("<title>replyonce"), areKept);`);
    expect(await host.finished).toEqual({ code: 0, stdout: `${ANSWER} true true\n`, stderr: "" });
  });

  test("gets its event loop back between calls, however many come together", async () => {
    const { hooks } = await embeddedForTest();
    let [answers, most, isDone] = [0, 0, false];
    (function pass() {
      [most, answers] = [Math.max(most, answers), 0];
      if (!isDone) setImmediate(pass);
    })();
    await times(60, async (session) => {
      for (const round of [1, 2]) {
        await hooks.endOfTurn({ ...turn, session, round });
        answers += 1;
      }
    });
    isDone = true;
    expect(most).toBe(1);
  });

  test("answers, after kill -9, a message that its bot had acknowledged", async () => {
    const data = folderForTest();
    const bot = (respond, then) =>
      launchHost(`
        const service = await replyonce.openService({ data: ${JSON.stringify(data)} });
        const bot = replyonce.createBot({ ...service, name: "shop", channel: "slack", leaseSeconds: 1,
          respond: ${respond}, post: ({ text }) => console.log(text) });
        setInterval(() => {}, 1000);
        ${then}`);
    const first = bot(
      "() => new Promise(() => {})",
      'await bot.handle({ id: 1, chat: 7, text: "Open?" }); console.log("acknowledged");',
    );
    await first.printed(/acknowledged/);
    first.signalGroup("SIGKILL");
    await first.finished;
    await bot('() => "Until nine."', "").printed(/Until nine/);
    await expect.poll(() => readdirSync(join(data, "inbox"))).toEqual([]);
  });
});

describe("its options", () => {
  test("reach the rules, the judge and the log", async () => {
    const lines = [];
    const { hooks } = await embeddedForTest({
      judge: () => "NOT_NEEDED",
      log(line) {
        lines.push(line);
        throw new Error("A broken logger.");
      },
    });
    await hooks.messages({ session: "s", round: "1", id: "m", to: CHAT, text: ANSWER });
    await hooks.receipts({ session: "s", id: "m", state: "delivered" });
    const news = { ...turn, text: "The bakery next door closes at 18:30 on Sundays." };
    expect(textsOf(await hooks.endOfTurn(news))).toEqual([]);
    expect(lines.join()).toContain('"hook":"end-of-turn"');
    expect(lines.join()).not.toContain("bakery");

    const strict = await embeddedForTest({ policy: { bareText: "private" } });
    expect((await strict.hooks.endOfTurn(turn)).withheld).toMatchObject([{ reason: "private" }]);
  });

  test("turn on retention and pushed events", async () => {
    const { data, service, hooks } = await embeddedForTest();
    const [{ id }] = (await hooks.endOfTurn(turn)).deliveries;
    await hooks.receipts({ session: "s", id, state: "delivered" });
    await service.close();
    vi.useFakeTimers({
      toFake: ["Date"],
      now: Date.now() + 2 * 86_400_000,
      shouldAdvanceTime: true,
    });
    onTestFinished(() => vi.useRealTimers());

    const receiver = await receiverForTest();
    const later = await embeddedForTest({ data, retentionDays: 1, webhook: receiver.webhook });
    await expect.poll(async () => (await later.read.sessions()).sessions).toEqual([]);
    const [lost] = (await later.hooks.endOfTurn({ ...turn, session: "t" })).deliveries;
    await later.hooks.receipts({ session: "t", id: lost.id, state: "failed" });
    await expect
      .poll(() => receiver.requests.map(({ event }) => event.type))
      .toContain("attention.added");
  });

  test.each([
    [{ folder: "x" }, /takes an object with data, policy/],
    [{ data: "" }, /data must name a folder/],
    [{ policy: { bareText: "shout" } }, /policy is not valid: bareText/],
    [{ retentionDays: 0 }, /retentionDays is not valid/],
    [{ judge: { url: "localhost" } }, /judge is not valid/],
    [{ webhook: { url: "http://127.0.0.1:1" } }, /webhook is not valid/],
    [{ port: 70_000 }, /Port 70000 cannot be opened/],
  ])("refuse %j", async (options, fault) => {
    await expect(openService({ data: folderForTest(), ...options })).rejects.toThrow(fault);
  });
});

describe("its fetch", () => {
  test("checks keys and limits as a port does, and gives a whole Response", async () => {
    const { service } = await embeddedForTest({ port: 0 });
    const body = JSON.stringify({ ...turn, text: "Zürich 🎉 before\0after" });
    for (const via of [service, { ...service, fetch }]) {
      expect((await post({ ...via, key: "made-up" }, body)).status).toBe(401);
      expect((await post(via, " ".repeat(limits.bodyBytes + 1))).status).toBe(413);
      const streamed = await post(via, new Blob([body]).stream(), { duplex: "half" });
      const { deliveries } = await streamed.json();
      const response = await post(via, body);
      expect(await new Response(response.clone().body).json()).toMatchObject({ deliveries });
      expect(JSON.parse(await (await response.blob()).text())).toMatchObject({ deliveries });
      const { messages } = await createClient(via).read.messages({ session: "s" });
      expect(messages).toMatchObject([{ text: deliveries[0].text }]);
    }
  });

  test("lets a caller give up on a call that waits", async () => {
    const { service, hooks } = await embeddedForTest();
    await hooks.roundStart(start("1"));
    const waiting = service.fetch(`${service.url}/v1/round-start`, {
      method: "POST",
      headers: { authorization: `Bearer ${service.key}` },
      body: JSON.stringify(start("2", { waitSeconds: 1 })),
      signal: AbortSignal.timeout(50),
    });
    await expect(waiting).rejects.toMatchObject({ name: "TimeoutError" });
  });

  test("finishes a call that it had taken before close, and refuses the next", async () => {
    const { data, service, hooks } = await embeddedForTest();
    const before = post(service, JSON.stringify(turn));
    await service.close();
    expect((await before).status).toBe(200);
    await expect(hooks.endOfTurn(turn)).rejects.toThrow("has been closed");
    expect((await (await embeddedForTest({ data })).hooks.endOfTurn(turn)).replayed).toBe(true);
  });
});

describe("one folder", () => {
  test("passes from the Worker to a host, whose bot the commands can look in on", async () => {
    const data = folderForTest();
    const worker = await serviceForTest({ data, variables: { REPLYONCE_KEYS: "" } });
    const { service, hooks } = await embeddedForTest({ data });
    const stored = await worker.hook("end-of-turn", turn, service.key);
    expect(await hooks.endOfTurn(turn)).toEqual({ ...stored, replayed: true });
    await hooks.receipts({ session: "s", id: stored.deliveries[0].id, state: "failed" });

    const run = async (...words) => (await replyonce([...words, "--data", data])).stdout;
    expect(await run("timeline", "s")).toContain(ANSWER);
    expect(JSON.parse(await run("attention", "--json")).items).toMatchObject([{ session: "s" }]);
  });

  test("is shared by processes that all start on it at once", async () => {
    const data = join(folderForTest(), "new");
    const hosts = await times(4, () => {
      return launchHost(`
        const service = await replyonce.openService({ data: ${JSON.stringify(data)} });
        const { strict } = replyonce.createClient({ ...service, timeoutMs: 20000 });
        const ids = [service.key];
        for (let round = 0; round < 20; round++) {
          const call = { ...${JSON.stringify(turn)}, round, text: "It is " + round + "." };
          ids.push((await strict.endOfTurn(call)).deliveries[0].id);
        }
        console.log(ids.join());`).finished;
    });
    expect(hosts[0]).toEqual({ code: 0, stdout: expect.stringMatching(/^ro_/), stderr: "" });
    expect(hosts).toEqual(hosts.map(() => hosts[0]));
  });

  test("hands a round's lock to a service that is waiting for it, long before the lease ends", async () => {
    const first = await embeddedForTest();
    const second = await embeddedForTest({ data: first.data });
    await first.hooks.roundStart(start("1", { leaseSeconds: 600 }));
    const waiting = second.hooks.roundStart(start("2", { waitSeconds: 25 }));
    await sleep(100);
    await first.hooks.endOfTurn(turn);
    expect(await Promise.race([waiting, sleep(15_000, "late", { ref: false })])).toMatchObject({
      snapshotSeq: 1,
    });
  });

  test("keeps an inbox whose damaged entry hides no other", async () => {
    const { data, service } = await embeddedForTest();
    const message = { id: 1, chat: 7, text: "Open?" };
    await times(5, () => service.inbox.put("shop:7:1", message));
    writeFileSync(join(data, "inbox/cut.message"), '{"receivedAt');
    expect(await service.inbox.list()).toEqual([message]);
  });
});
