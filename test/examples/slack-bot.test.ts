// Runs examples/slack-bot.ts as a process, on the real Chat SDK, between a mock Slack and a mock model.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { freePort, serveJson } from "./loopback.ts";
import { send, spawn, startModel } from "./model.ts";
import { gate, install, never, startIn, until } from "./project.ts";
import { BOT_TOKEN, buttonOf, SIGNING_SECRET, signed, startSlack } from "./slack-api.ts";

vi.setConfig({ testTimeout: 60_000 });

const ANSWER = "The release is planned for Thursday at 14:00.";
const OPS_KEY = "made-up-ops-key";

async function stage(agent) {
  const folder = install("slack-bot");
  const slack = await startSlack();
  const model = await startModel({ agent });
  /** What the team's own API was asked, and what it did: it acts once for each key. */
  const ops = { requests: [], actions: new Map(), beforeAnswer() {} };
  const OPS_URL = await serveJson(async (body, { url, headers }, response) => {
    ops.requests.push(body);
    ops.actions.set(headers["idempotency-key"], { url, ...body });
    await ops.beforeAnswer();
    response.end();
  });

  async function start(variables = {}) {
    const PORT = await freePort();
    const bot = startIn(folder, {
      SLACK_API_URL: slack.url,
      SLACK_BOT_TOKEN: BOT_TOKEN,
      SLACK_SIGNING_SECRET: SIGNING_SECRET,
      MODEL_URL: model.url,
      MODEL: "mock",
      OPS_URL,
      OPS_KEY,
      HOST: "127.0.0.1",
      PORT,
      LEASE_SECONDS: 2,
      ...variables,
    });
    const url = `http://127.0.0.1:${PORT}`;
    await until(async () =>
      expect((await fetch(`${url}/slack`, { method: "POST" })).status).toBe(401),
    );
    async function deliver({ deliveries }) {
      const answers = await Promise.all(
        deliveries.map((one) => fetch(signed(`${url}/slack`, one))),
      );
      expect(answers.map(({ status }) => status)).toEqual(deliveries.map(() => 200));
    }
    const done = (job, key = OPS_KEY) => {
      const headers = { authorization: `Bearer ${key}` };
      return fetch(`${url}/done`, { method: "POST", headers, body: JSON.stringify(job) });
    };
    return { ...bot, deliver, done };
  }

  /** What the channel has, once that many messages have come and no more follow. */
  async function received(count) {
    await until(() => expect(slack.messages.length).toBeGreaterThanOrEqual(count));
    await sleep(1_500);
    return slack.texts();
  }
  return { slack, model, ops, start, received };
}

test("one mention, as two events and a retry, gets one answer in its thread", async () => {
  const { slack, model, start, received } = await stage(() => [send(ANSWER, true)]);
  const [bot, replica] = await Promise.all([start(), start()]);
  const mention = slack.say("UANA", "<@UBOT> when is the release?");
  await bot.deliver(mention);
  // The replica's Chat SDK has not seen the event, so only the service can know it.
  const retry = {
    deliveries: [{ ...mention.deliveries[0], headers: { "x-slack-retry-num": "1" } }],
  };
  await Promise.all([bot.deliver(retry), replica.deliver(retry)]);
  expect(await received(1)).toEqual([ANSWER]);
  expect([slack.messages[0].thread, model.calls.length]).toEqual([mention.ts, 1]);
});

test("two people who ask while a turn runs get its answer, then one that knows who asked what", async () => {
  const asked = gate();
  const { slack, model, start, received } = await stage(async function* ({ prompt }) {
    await asked.opened;
    const questions = [...prompt.matchAll(/(Ana|Ben|Cy)\b[^?]*?(\w+)\?/g)];
    yield questions.map(([, name, topic]) => `${name} asked about ${topic}.`).join(" ");
  });
  const bot = await start();
  const first = slack.say("UANA", "<@UBOT> what of the release?");
  await bot.deliver(first);
  await until(() => expect(model.calls).toHaveLength(1));
  await bot.deliver(slack.say("UBEN", "and the budget?", { thread_ts: first.ts }));
  await bot.deliver(slack.say("UCY", "<@UBOT> and hiring?", { thread_ts: first.ts }));
  asked.open();
  expect(await received(2)).toEqual([
    "Ana asked about release.",
    "Ben asked about budget. Cy asked about hiring.",
  ]);
});

test("kill -9 as soon as Slack is acknowledged gives one answer", async () => {
  const killed = gate();
  const { slack, start, received } = await stage(async function* () {
    await killed.opened;
    yield ANSWER;
  });
  // The adapter looks the author up before any handler runs.
  slack.hooks.beforeUserInfo = () => sleep(300);
  const bot = await start();
  await bot.deliver(slack.say("UANA", "<@UBOT> when is the release?"));
  await bot.kill();
  killed.open();
  await start();
  expect(await received(1)).toEqual([ANSWER]);
});

test.each(["the tool's answer", "the model's confirmation"])(
  "three clicks on Approve, and kill -9 before %s, give one action and one confirmation",
  async (moment) => {
    const confirmation = "Version 2.4 is live.";
    const hanging = gate();
    let hasRestarted = false;
    function hangAt(now) {
      if (hasRestarted || now !== moment) return undefined;
      hanging.open();
      return never;
    }
    const { slack, ops, start, received } = await stage(async function* ({ prompt, afterTools }) {
      if (prompt.includes("is now deployed")) {
        await hangAt("the model's confirmation");
        yield confirmation;
      } else if (!afterTools) yield { name: "ask_to_deploy", input: { version: "2.4" } };
    });
    ops.beforeAnswer = () => hangAt("the tool's answer");
    const bot = await start();
    await bot.deliver(slack.say("UANA", "<@UBOT> deploy 2.4"));
    await received(1);
    const [card] = slack.messages;
    const clicks = ["UBEN", "UBEN", "UCY"].map((user) => slack.click(user, card, buttonOf(card)));
    await bot.deliver(clicks[0]);
    await bot.deliver(clicks[1]);
    await hanging.opened;
    await bot.kill();
    hasRestarted = true;
    const restarted = await start();
    await received(2);
    await restarted.deliver(clicks[2]);

    expect(await received(2)).toEqual(["Ben approved 2.4.", confirmation]);
    expect(buttonOf(card)).toBeUndefined();
    expect([...ops.actions.values()]).toEqual([{ url: "/deploy", version: "2.4" }]);
    expect(ops.requests).toHaveLength(2);
  },
);

test("a job that outlasts a restart gives its result once, within seconds of its end", async () => {
  const result = "The audit found 3 expired certificates.";
  const { slack, ops, start, received } = await stage(({ prompt, afterTools }) => {
    if (prompt.includes("expired=3")) return [result];
    return afterTools ? ["I have started the audit."] : [spawn("audit", "Audit the certificates.")];
  });
  const bot = await start();
  const mention = slack.say("UANA", "<@UBOT> audit our certificates");
  await bot.deliver(mention);
  await received(1);
  await bot.kill();
  const restarted = await start();
  await sleep(3_000); // Past the lease, after which a subagent that is a function has failed.

  const job = { ...ops.requests[0], findings: "certificates: expired=3, log=/var/audit.log" };
  expect((await restarted.done(job, "another-key")).status).toBe(401);
  const endedAt = Date.now();
  await Promise.all([restarted.done(job), restarted.done(job)]);
  expect(await received(2)).toEqual(["I have started the audit.", result]);
  expect(slack.messages[1].thread).toBe(mention.ts);
  // Sooner than the 15 seconds after which recovery would have found it.
  expect(slack.messages[1].at - endedAt).toBeLessThan(8_000);
});

test.each(["first", "at the same time"])(
  "the digest on two replicas, where the one whose model fails runs %s, is one digest and no apology",
  async (order) => {
    const digest = "Today: two releases and no incidents.";
    const { slack, start, received } = await stage(() => [digest]);
    const refused = gate();
    const MODEL_URL = await serveJson(async (_body, _request, response) => {
      refused.open();
      if (order !== "first") await healthyIsUp.opened;
      response.writeHead(400).end();
    });
    const healthyIsUp = gate();
    const DIGEST_CHANNEL = slack.channel;
    const failing = await start({ DIGEST_CHANNEL, MODEL_URL });
    await refused.opened;
    await start({ DIGEST_CHANNEL });
    healthyIsUp.open();
    await received(1);
    await start({ DIGEST_CHANNEL });
    expect(await received(1)).toEqual([digest]);
    expect(slack.messages[0].thread).toBeUndefined();
    expect((await failing.done({}, "another-key")).status, "It is still running").toBe(401);
  },
);
