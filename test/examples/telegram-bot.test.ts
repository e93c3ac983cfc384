// Runs examples/telegram-bot.ts as a process, between a mock Bot API and a mock model.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { serviceForFile } from "../support/suite.ts";
import { freePort, serveJson } from "./loopback.ts";
import { send, spawn } from "./model.ts";
import { gate, never, until } from "./project.ts";
import { SECRET, stage } from "./telegram-stage.ts";

const service = await serviceForFile();
const ANSWER = "The 07:40 train reaches Porto at 10:35 and costs 32 euros.";

test("three subagents at once give one combined answer", async () => {
  const prices = { Lisbon: "84 euros", Porto: "61 euros", Faro: "97 euros" };
  const combined = "A room costs 84 euros in Lisbon, 61 euros in Porto and 97 euros in Faro.";
  const allRunning = gate();
  const { model, start, received } = await stage(service, {
    async *agent({ prompt, afterTools }) {
      if (Object.values(prices).every((price) => prompt.includes(price))) yield combined;
      else if (prompt !== "Compare hotels.") yield `Only a part: ${prompt}`;
      else if (!afterTools) yield* Object.keys(prices).map((city) => spawn(city, city));
    },
    async subagent({ prompt: city }) {
      if (model.calls.filter((call) => call.isSubagent).length === 3) allRunning.open();
      await allRunning.opened;
      await sleep(300 * Object.keys(prices).indexOf(city));
      return `A room in ${city} costs ${prices[city]}.`;
    },
  });
  await (await start()).say("Compare hotels.");
  expect(await received(1)).toEqual([combined]);
});

test.each([
  ["in one process", false],
  ["across a restart", true],
])("a subagent that hangs gives one notice, at its deadline, %s", async (_name, restarts) => {
  const notice = "The fares search ran out of time, so I have no price yet.";
  const { telegram, model, start, received } = await stage(service, {
    async *agent({ prompt, afterTools }) {
      if (prompt.includes("timeout")) yield notice;
      else if (!afterTools) yield spawn("fares search", "Find the fares.");
    },
    subagent: () => never,
  });
  const bot = await start({ DEADLINE_SECONDS: 3 });
  const askedAt = Date.now();
  await bot.say("What are the fares?");
  if (restarts) {
    await until(() => expect(model.calls.some((call) => call.isSubagent)).toBe(true));
    expect(await received(0)).toEqual([]);
    await bot.kill();
    await start({ DEADLINE_SECONDS: 3 });
  }
  await received(1);
  // The service's own deadline is two seconds after the bot's, and must add no second notice.
  await sleep(askedAt + 5_500 - Date.now());
  expect(await received(1)).toEqual([notice]);
  expect(telegram.messages[0].at - askedAt).toBeGreaterThanOrEqual(3_000);
});

test("a streamed answer that opens with reasoning is one message, and no draft shows it", async () => {
  const { telegram, start, received, timeline } = await stage(service, {
    async *agent() {
      yield* ["<thi", "nk>The user's secret ", "plan is Porto. "];
      await sleep(1_200);
      yield* ["More secret thought.</th", "ink>", ANSWER.slice(0, 30)];
      await until(() => expect(telegram.messages).toHaveLength(1));
      yield* [ANSWER.slice(30), "\n\nNO_RE"];
      await until(() => expect(telegram.messages[0].versions).toHaveLength(2));
      yield "PLY";
    },
  });
  await (await start()).say("When is the train?");
  expect(await received(1)).toEqual([ANSWER]);
  expect(telegram.messages[0].versions.filter((draft) => !ANSWER.startsWith(draft))).toEqual([]);
  expect(await timeline()).toContainEqual(
    expect.objectContaining({ type: "round", answered: true }),
  );
});

test.each([
  ["at once", false],
  ["in drafts", true],
])("9,000 characters %s, whose second part gets a 429, are three parts", async (_name, isSlow) => {
  const paragraphs = Array.from({ length: 30 }, (_, n) =>
    `Stop ${n}:`.padEnd(297, " rail").concat("."),
  );
  const text = `${paragraphs.join("\n\n")}..`;
  expect(text).toHaveLength(9_000);
  const { telegram, start, received } = await stage(service, {
    async *agent() {
      yield text.slice(0, 5_000);
      if (isSlow) await until(() => expect(limit.refusals).toBe(1));
      yield text.slice(5_000);
    },
  });
  const limit = telegram.rateLimit(2, 1);
  await (await start()).say("List every stop.");
  const parts = await received(3);
  expect(parts).toHaveLength(3);
  expect(parts.join("\n\n")).toBe(text);
  expect(limit.refusals).toBeGreaterThan(0);
});

test("an update that is delivered again, also to a second replica, gets one answer", async () => {
  const delivered = gate();
  const { telegram, model, start, received } = await stage(service, {
    async *agent() {
      await delivered.opened;
      yield `${ANSWER} (try ${model.calls.length})`;
    },
  });
  const [first, second] = await Promise.all([start(), start({ INBOX: "second" })]);
  const update = telegram.update("When is the train?");
  await Promise.all([first.deliver(update), second.deliver(update), first.deliver(update)]);
  delivered.open();
  await received(1);
  await first.kill();
  await (await start()).deliver(update);
  expect(await received(1)).toEqual([`${ANSWER} (try 1)`]);
  expect(model.calls).toHaveLength(1);
});

test("kill -9 in mid-turn gives one answer, in the message that held the draft", async () => {
  const { telegram, model, start, received, timeline } = await stage(service, {
    async *agent() {
      if (model.calls.length > 1) return yield ANSWER;
      yield "The first train of the day leaves at ";
      await never;
    },
  });
  const bot = await start({ LEASE_SECONDS: 2 });
  await bot.say("When is the train?");
  await until(async () => expect((await timeline()).at(-1)).toMatchObject({ state: "delivered" }));
  await bot.kill();
  await start();
  expect(await received(1)).toEqual([ANSWER]);
  expect(telegram.messages[0].versions[0]).toMatch(/^The first train/);
});

test("three more messages while a turn runs get its answer, and then one for the three", async () => {
  const allSaid = gate();
  const { model, start, received } = await stage(service, {
    async *agent({ prompt }) {
      await allSaid.opened;
      yield `You asked: ${prompt.replaceAll("\n\n", " ")}`;
    },
  });
  const bot = await start();
  await bot.say("When?");
  await until(() => expect(model.calls).toHaveLength(1));
  for (const text of ["Where?", "How?", "Why?"]) await bot.say(text);
  allSaid.open();
  expect(await received(2)).toEqual(["You asked: When?", "You asked: Where? How? Why?"]);
});

test.each([
  ["the same replica", false],
  ["another replica", true],
])('"Stop" at %s silences a turn and its subagent', async (_name, isElsewhere) => {
  const stopped = gate();
  const { model, start, received, timeline } = await stage(service, {
    async *agent({ prompt, afterTools }) {
      if (prompt === "Hello?") return yield "Hello!";
      if (prompt === "Plan the trip." && !afterTools) return yield spawn("trains", "Find trains.");
      await stopped.opened;
      yield "Here is the plan.";
    },
    subagent: () => stopped.opened.then(() => ANSWER),
  });
  const [bot, other] = await Promise.all([start(), isElsewhere && start({ INBOX: "other" })]);
  await bot.say("Plan the trip.");
  await until(() => expect(model.calls).toHaveLength(3));
  await (other || bot).say("Stop");
  if (!isElsewhere)
    await until(() => expect(model.calls.filter((one) => one.isAborted)).toHaveLength(2));
  stopped.open();
  expect(await received(0)).toEqual([]);
  // A cancelled run has no deadline left to bring a notice.
  expect(await timeline()).toContainEqual(
    expect.objectContaining({ type: "run", cancelled: true }),
  );
  await bot.say("Hello?");
  expect(await received(1)).toEqual(["Hello!"]);
});

test("a model that fails gets the user an apology, and the log holds none of the chat", async () => {
  const { start, received } = await stage(service, {});
  const MODEL_URL = await serveJson((_body, _request, response) => response.writeHead(400).end());
  const bot = await start({ MODEL_URL });
  await bot.say("My diagnosis is private.");
  expect(await received(1)).toEqual(["Sorry, something went wrong. Please try again."]);
  expect(bot.output.stderr).toContain("APICallError");
  expect(bot.output.stderr).not.toContain("diagnosis");
});

test("with the service down, a bot that polls still answers", async () => {
  const agent = () => ["<think>Secret.</think>", ANSWER];
  const { telegram, start, received } = await stage(service, { agent });
  const bot = await start({
    WEBHOOK_SECRET: "",
    REPLYONCE_URL: `http://127.0.0.1:${await freePort()}`,
  });
  telegram.update("When is the train?");
  expect(await received(1)).toEqual([ANSWER]);
  expect(bot.output.stderr).toContain("unreachable");
});

test("a message in a topic is answered there, and a POST that is no update does no harm", async () => {
  const { telegram, start, received } = await stage(service, { agent: () => [ANSWER] });
  const bot = await start();
  const headers = { "x-telegram-bot-api-secret-token": SECRET };
  for (const body of ["", "{", "null"]) {
    expect((await fetch(bot.url, { method: "POST", headers, body })).ok).toBe(false);
  }
  await bot.deliver(telegram.update("When is the train?", { message_thread_id: 12 }));
  expect(await received(1)).toEqual([ANSWER]);
  expect(telegram.messages[0].topic).toBe(12);
});

test("the next turn's model sees the tool calls of the last", async () => {
  const { model, start, received } = await stage(service, {
    agent({ prompt, afterTools }) {
      if (prompt === "Thanks.") return ["You are welcome."];
      return afterTools ? [ANSWER] : [send("Looking…")];
    },
  });
  const bot = await start();
  await bot.say("When is the train?");
  await received(2);
  await bot.say("Thanks.");
  await received(3);
  const roles = model.calls.at(-1).messages.map(({ role }) => role);
  expect(roles).toEqual(["user", "assistant", "tool", "assistant", "user"]);
});
