import { expect, test } from "vitest";
import { serviceForFile } from "../../support/suite.ts";
import { chatOn, gate, until } from "./setup.ts";

const service = await serviceForFile();
const TOLD = "The export has 412 rows.";
const FAILED = "The export failed.";
const findings = "Exported 412 rows.";

/** A bot that has started a job. The service is out of its reach while `link.isDown`. */
async function exporting({ thread = undefined, tell = undefined } = {}) {
  const room = chatOn(service);
  const link = { isDown: false };
  const threads = [];
  let run;
  const respond = async (turn) => {
    if (turn.messages.length === 0)
      return tell?.() ?? (turn.prompt.includes("412") ? TOLD : FAILED);
    run ??= await turn.spawn({ label: "export" });
    return "Exporting.";
  };
  const bot = room.start(respond, {
    fetch: (url, init) => (link.isDown ? Promise.reject(new Error("down")) : fetch(url, init)),
    retries: 0,
    onWarning() {},
    post(message) {
      threads.push(message.thread);
      return room.platform.post(message);
    },
  });
  await bot.say(1, "Export it.", { thread });
  const complete = (more = {}) =>
    bot.complete({ chat: room.chat, run, findings, ...more }).then(bot.idle);
  return { ...room, bot, link, threads, run, complete };
}

test.each([false, true])("a result reaches only its own thread (outage: %s)", async (isDown) => {
  const thread = "Zoë: 1.5";
  const { complete, link, threads, texts, run } = await exporting({ thread });
  link.isDown = isDown;
  expect(run).toMatch(/^[\w-]+$/);
  await expect(complete({ chat: "other" })).rejects.toThrow(/another chat/);
  await expect(complete({ thread: "other" })).rejects.toThrow(/another chat/);
  await expect(complete({ run: "nope" })).rejects.toThrow(TypeError);
  await complete();
  expect(texts()).toEqual(["Exporting.", TOLD]);
  expect(threads).toEqual([thread, thread]);
});

test("a thread that is too long for the id must be named", async () => {
  const thread = "t".repeat(300);
  const { complete, threads } = await exporting({ thread });
  await expect(complete()).rejects.toThrow(/another chat or thread/);
  await complete({ thread });
  expect(threads).toEqual([thread, thread]);
});

test("a job that fails and then succeeds has each told once", async () => {
  const { complete, texts } = await exporting();
  const failure = { status: "error", findings: "Disk full." };
  for (const end of [failure, failure, {}, {}, failure]) await complete(end);
  expect(texts()).toEqual(["Exporting.", FAILED, TOLD]);
});

test("a result is told soon after its model fails once", async () => {
  let calls = 0;
  const tell = () => (calls++ === 0 ? Promise.reject(new Error("529")) : TOLD);
  const { complete, texts } = await exporting({ tell });
  await complete();
  await until(() => expect(texts()).toEqual(["Exporting.", TOLD]));
});

test.each([
  [false, []],
  [true, [TOLD]],
])("a report resolves only once a crash cannot lose it (outage: %s)", async (isDown, told) => {
  const model = gate();
  const tell = () => model.opened.then(() => TOLD);
  const { bot, chat, run, link, prompts, texts } = await exporting({ tell });
  link.isDown = isDown;
  const whenResolved = bot.complete({ chat, run, findings }).then(texts);
  await (isDown ? until(() => expect(prompts).toHaveLength(2)) : whenResolved);
  model.open();
  expect(await whenResolved).toEqual(["Exporting.", ...told]);
});

test("in an outage, a turn may wait for the report of its own job", async () => {
  const { start, chat, texts } = chatOn(service);
  const respond = async (turn) => {
    if (turn.messages.length === 0) return TOLD;
    await bot.complete({ chat, run: await turn.spawn({ label: "export" }), findings });
    return "Exporting.";
  };
  const bot = start(respond, { fetch: () => Promise.reject(new Error("down")), retries: 0 });
  await bot.say(1);
  await until(() => expect(texts()).toEqual(["Exporting.", TOLD]));
});

test("in an outage, a job that is reported twice is told once", async () => {
  const { complete, link, texts } = await exporting();
  link.isDown = true;
  await complete();
  await complete();
  expect(texts()).toEqual(["Exporting.", TOLD]);
});

test.each([false, true])(
  "a stopped job is not told in an outage (stop in it: %s)",
  async (isDown) => {
    const { bot, chat, complete, link, texts } = await exporting();
    link.isDown = isDown;
    await bot.stop({ id: 2, chat });
    link.isDown = true;
    await complete();
    expect(texts()).toEqual(["Exporting."]);
  },
);

test("in an outage, a notification goes out once for each id", async () => {
  const { bot, chat, link, texts } = await exporting();
  await bot.notify({ id: "a", chat, text: "a" });
  link.isDown = true;
  for (const id of ["a", "b", "b"]) await bot.notify({ id, chat, text: id });
  expect(texts()).toEqual(["Exporting.", "a", "b"]);
});

test("in an outage, bots get five turns in a row, until a person speaks", async () => {
  const { bot, link, texts } = await exporting();
  link.isDown = true;
  const author = { id: "other", isBot: true };
  for (let id = 2; id < 10; id++) await bot.say(id, "Hello", { author });
  expect(texts()).toHaveLength(1 + 5);
  await bot.say(10);
  await bot.say(11, "Hello", { author });
  expect(texts()).toHaveLength(1 + 5 + 2);
});
