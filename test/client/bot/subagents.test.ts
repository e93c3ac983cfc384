import { expect, test } from "vitest";
import { freePort } from "../../examples/loopback.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn, gate, never, until } from "./setup.ts";

const service = await serviceForFile();

/** Spawns `work` for a message, and leaves each later turn to `tell`. */
const parent =
  (work, tell, subagent = {}) =>
  async (turn) => {
    if (turn.messages.length === 0) return tell(turn);
    await turn.spawn({ label: "backup check", ...subagent }, work);
  };

test("a parent that stays silent is asked again, and then a line names the run", async () => {
  const { start, texts, prompts } = chatOn(service);
  const bot = start(
    parent(
      async () => ANSWER,
      () => "NO_REPLY",
    ),
  );
  await bot.say(1);
  await bot.idle();
  expect(prompts).toHaveLength(3);
  expect(texts()).toEqual([expect.stringContaining("its result was not passed on")]);
});

test("a subagent that throws is a failure that the parent tells", async () => {
  const { start, texts, prompts, errors } = chatOn(service);
  const error = new Error("no such host");
  const bot = start(
    parent(
      () => Promise.reject(error),
      () => "The backup check failed.",
    ),
  );
  await bot.say(1);
  await bot.idle();
  expect(prompts[1]).toContain("no such host");
  expect([texts(), errors]).toEqual([["The backup check failed."], [error]]);
});

test("a result that comes after the deadline's notice is still told", async () => {
  const { start, texts } = chatOn(service);
  const late = gate();
  const notice = "The backup check ran out of time.";
  const tell = ({ prompt }) => (prompt.includes(ANSWER) ? ANSWER : notice);
  const bot = start(parent(() => late.opened, tell, { deadlineSeconds: 0.2 }));
  await bot.say(1);
  await bot.idle();
  late.open(ANSWER);
  await until(() => expect(texts()).toEqual([notice, ANSWER]));
});

test("a turn that only spawned is not run again for a redelivery", async () => {
  const { start, chat, prompts } = chatOn(service);
  const bot = start(parent(() => never));
  await bot.say(1);
  await start(parent(() => never)).say(1);
  await bot.stop({ chat });
  expect(prompts).toHaveLength(1);
});

test("a re-run that spawns again cancels the runs of the turn that died", async () => {
  const { start, chat, session, texts, entries } = chatOn(service);
  const origin = { channelType: "test", platformId: chat };
  await service.hook("round-start", {
    session,
    round: "dead",
    origin,
    inbound: 1,
    leaseSeconds: 0.2,
  });
  await service.hook("spawn", { session, run: "lost", origin, group: "dead", leaseSeconds: 60 });
  const bot = start(
    parent(
      async () => ANSWER,
      () => ANSWER,
    ),
  );
  await bot.say(1);
  await bot.idle();
  expect(texts()).toEqual([ANSWER]);
  expect((await entries("run")).map(({ cancelled }) => cancelled)).toEqual([true, undefined]);
});

test("stop, after its turn has ended, silences a subagent that ignores its signal", async () => {
  const { start, chat, texts, prompts } = chatOn(service);
  const result = gate();
  const bot = start(
    parent(
      () => result.opened,
      () => ANSWER,
    ),
  );
  await bot.say(1);
  await bot.stop({ chat });
  result.open(ANSWER);
  await bot.say(2, "Never mind.").then(bot.idle);
  // Only the second message's own subagent is told.
  expect([texts(), prompts.length]).toEqual([[ANSWER], 3]);
});

test("a result reaches its user while the service is down", async () => {
  const { start, texts, errors } = chatOn(service);
  const tell = ({ prompt }) => (prompt.includes(ANSWER) ? ANSWER : "I was given no result.");
  const down = { url: `http://127.0.0.1:${await freePort()}`, onWarning() {} };
  const bot = start(
    parent(async () => ANSWER, tell),
    down,
  );
  await bot.say(1);
  await bot.idle();
  expect([texts(), errors]).toMatchObject([[ANSWER], [{ code: "unreachable" }]]);
});

test("a model that fails on a result shows none of its findings", async () => {
  const { start, texts, errors } = chatOn(service);
  const error = new Error("overloaded");
  const bot = start(
    parent(
      async () => ANSWER,
      () => Promise.reject(error),
    ),
  );
  await bot.say(1);
  await bot.idle();
  expect([texts(), errors]).toEqual([[], [error]]);
});

test("a subagent that sends after its parent has failed still brings its result", async () => {
  const { start, texts } = chatOn(service);
  const failed = gate();
  async function respond({ messages, prompt, spawn, send }) {
    if (messages.length === 0) return prompt.includes(ANSWER) ? ANSWER : "The check failed.";
    await spawn({ label: "backup check" }, async () => {
      await failed.opened;
      await send("Halfway there.", { role: "progress" });
      return ANSWER;
    });
    throw new Error("overloaded");
  }
  const bot = start(respond, { errorText: "Sorry." });
  await bot.say(1).then(failed.open).then(bot.idle);
  expect(texts()).toEqual(["Sorry.", ANSWER]);
});

test("findings that are an object reach the parent as JSON", async () => {
  const { start, prompts } = chatOn(service);
  const bot = start(
    parent(
      async () => ({ tables: 42 }),
      () => ANSWER,
    ),
  );
  await bot.say(1).then(bot.idle);
  expect(prompts[1]).toContain('{"tables":42}');
});
