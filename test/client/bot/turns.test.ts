import { readdirSync, rmSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderInbox } from "../../../src/client/bot/folder-inbox.ts";
import { scratchFolder } from "../../support/service.ts";
import { serviceForFile } from "../../support/suite.ts";
import { LONG_ANSWER, PARTS } from "../setup.ts";
import { ANSWER, chatOn, gate, never, until } from "./setup.ts";

const service = await serviceForFile();
const echo = ({ prompt }) => `You asked: ${prompt.replaceAll("\n\n", ", ")}`;

test("an answer through the send tool is not followed by the model's note about it", async () => {
  const { start, texts } = chatOn(service);
  await start(({ send }) => send(ANSWER).then(() => "Sent the user the backup status.")).say(1);
  expect(texts()).toEqual([ANSWER]);
});

test("a long message through the send tool goes out in parts, even where they are alike", async () => {
  const { start, platform } = chatOn(service);
  const post = vi.fn(platform.post);
  const line = "All is well here.";
  const text = `<think>${"Long thought. ".repeat(5)}</think>${line}\n${line}\n${line}`;
  await start(({ send }) => void send(text), { maxLength: 20, post }).say(1);
  const posted = post.mock.calls.map(([{ text, payload }]) => ({ text, payload }));
  expect(posted).toEqual(Array(3).fill({ text: line, payload: undefined }));
});

test("chats, and threads of a chat, do not wait for each other", async () => {
  const { start, chat } = chatOn(service);
  const posted = [];
  const running = [];
  const bot = start(
    async (turn) => {
      running.push(turn.session);
      await until(() => expect(new Set(running).size).toBe(3));
      return turn.prompt;
    },
    { post: async ({ chat, thread, text }) => void posted.push([chat, thread, text].join("|")) },
  );
  const places = [{ chat }, { chat, thread: 7 }, { chat: `${chat}:7` }];
  await Promise.all(places.map((place, n) => bot.handle({ ...place, id: 1, text: `Text ${n}` })));
  expect(posted.sort()).toEqual([`${chat}:7||Text 2`, `${chat}|7|Text 1`, `${chat}||Text 0`]);
});

test("a message that another process has answered is left out of a batch", async () => {
  const { start, texts } = chatOn(service);
  await start(echo).say(1);
  const restarted = start(echo);
  await Promise.all([restarted.say(1), restarted.say(2)]);
  const again = start(echo);
  await Promise.all([again.say(1), again.say(2)]);
  expect(texts()).toEqual(["You asked: Question 1", "You asked: Question 2"]);
});

test("supersede aborts the model and its subagent, and answers both messages in the draft", async () => {
  const { start, texts, messages, errors } = chatOn(service);
  const signals = [];
  const bot = start(
    async function* (turn) {
      if (turn.messages.length > 1) return yield echo(turn);
      await turn.spawn({ label: "search" }, (signal) => {
        signals.push(turn.signal, signal);
        return never;
      });
      yield "The first answer starts like this ";
      await never;
    },
    { midTurn: "supersede" },
  );
  const first = bot.say(1);
  await until(() => expect(messages).toHaveLength(1));
  await Promise.all([first, bot.say(2)]);
  await bot.idle();
  expect(texts()).toEqual(["You asked: Question 1, Question 2"]);
  expect([signals.map(({ aborted }) => aborted), errors]).toEqual([[true, true], []]);
});

test("stop drops the queued messages for good, and the next message is answered", async () => {
  const { start, chat, texts, prompts, errors } = chatOn(service);
  const bot = start((turn) => (turn.prompt === "Question 1" ? never : echo(turn)));
  const handled = [bot.say(1)];
  await until(() => expect(prompts).toHaveLength(1));
  await Promise.all([...handled, bot.say(2), bot.stop({ chat }), bot.say(3)]);
  const replica = start(echo);
  for (const id of [1, 2]) await replica.say(id);
  expect([texts(), errors]).toEqual([["You asked: Question 3"], []]);
});

test.each([
  ["throws", () => Promise.reject(new Error("overloaded")), "overloaded"],
  ["hangs", () => never, "took over 0.5 seconds"],
  ["returns another object", () => ({ content: ANSWER }), "must return a string"],
  [
    "streams other objects",
    () =>
      (async function* () {
        yield { delta: "Hi" };
      })(),
    "must return a string",
  ],
])("a model that %s is reported, and a redelivery is answered", async (_name, fail, cause) => {
  const { start, texts, errors } = chatOn(service);
  const respond = vi.fn(() => ANSWER).mockImplementationOnce(fail);
  const bot = start(respond, { turnSeconds: 0.5, errorText: "Sorry." });
  await bot.say(1);
  await bot.say(1);
  expect(texts()).toEqual(["Sorry.", ANSWER]);
  expect(errors).toMatchObject([{ message: expect.stringContaining(cause) }]);
});

test("the default onError logs no text of the error", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const fail = () => Promise.reject(new RangeError("my diagnosis"));
  await chatOn(service).start(fail, { onError: undefined }).say(1);
  expect(logged.mock.calls.join()).toMatch(/RangeError/);
  expect(logged.mock.calls.join()).not.toMatch(/diagnosis/);
});

test("the notice of a failed send is in the next prompt, once", async () => {
  const { start, platform, prompts } = chatOn(service);
  const post = vi.fn(platform.post).mockResolvedValueOnce({ state: "failed", error: "bad markup" });
  const bot = start(() => ANSWER, { post });
  for (const id of [1, 2, 3]) await bot.say(id);
  expect(prompts[1]).toMatch(/never arrived.*bad markup.*Question 2$/s);
  expect(prompts[2]).toBe("Question 3");
});

test("a rate limit that is too long to wait out is retried through the outbox", async () => {
  const { start, platform, texts } = chatOn(service);
  const post = vi.fn(platform.post).mockResolvedValueOnce({ state: "retry", afterSeconds: 1 });
  await start(() => "One part. Two parts.", { post, maxLength: 12, rateLimitWaitSeconds: 0 }).say(
    1,
  );
  expect(texts()).toEqual([]);
  await until(() => expect(texts()).toEqual(["One part.", "Two parts."]));
});

test("stop also drops what a rate limit has left in the outbox", async () => {
  const { start, chat, platform, texts, entries } = chatOn(service);
  const post = vi.fn(platform.post).mockResolvedValueOnce({ state: "retry", afterSeconds: 3 });
  const bot = start(() => ANSWER, { post, rateLimitWaitSeconds: 0 });
  await bot.say(1);
  await bot.stop({ chat });
  await until(async () => expect(await entries("message")).toMatchObject([{ state: "failed" }]));
  expect(texts()).toEqual([]);
});

test("recovery never posts another platform's message", async () => {
  const { start, session, host, chat, texts, entries } = chatOn(service);
  for (const channelType of ["slack", "test"]) {
    const to = { channelType, platformId: chat };
    await service.hook("messages", {
      session,
      host,
      id: channelType,
      to,
      text: `For ${channelType}.`,
    });
    await service.hook("receipts", { session, id: channelType, state: "retry" });
  }
  await start(echo).recover(session);
  expect(texts()).toEqual(["For test."]);
  expect(await entries("message")).toMatchObject([{ state: "failed" }, { state: "delivered" }]);
});

test("an inbox takes a message at once, and the next process answers what was left, in order", async () => {
  const { start, chat, session, texts } = chatOn(service);
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const inbox = folderInbox(folder);
  // As version 0.2 stored them, with no bot's name.
  for (const id of [9, 10, 8]) await inbox.put(`test:${chat}:${id}`, { id, chat, text: `Q${id}` });
  const model = gate();
  const bot = start((turn) => model.opened.then(() => echo(turn)), { inbox });
  await until(async () =>
    expect(await service.read("timeline", { session })).toMatchObject({ total: 1 }),
  );
  await bot.say(11, "Q11");
  expect(readdirSync(folder)).toHaveLength(4);
  model.open();
  await bot.idle();
  expect(texts()).toEqual(["You asked: Q9, Q10, Q8", "You asked: Q11"]);
  expect(readdirSync(folder)).toEqual([]);
});

test("where the inbox fails, handle waits for the answer instead", async () => {
  const { start, texts, errors } = chatOn(service);
  const full = new Error("disk full");
  const inbox = { put: () => Promise.reject(full), delete: async () => {}, list: async () => [] };
  await start(() => ANSWER, { inbox }).say(1);
  expect([texts(), errors]).toEqual([[ANSWER], [full]]);
});

test.each([
  [{ channel: "" }, "channel"],
  [{ post: undefined }, "post"],
  [{ mode: "observe" }, "mode"],
  [{ midTurn: "drop" }, "midTurn"],
  [{ deadlineSeconds: Number.NaN }, "deadlineSeconds"],
  [{ postSeconds: 0 }, "postSeconds"],
  [{ recoverSeconds: 0 }, "recoverSeconds"],
  [{ maxLength: 1 }, "maxLength"],
])("the option %o is refused by name", (options, name) => {
  expect(() => chatOn(service).start(echo, options)).toThrow(name);
});

test.each([
  [{ id: 1, chat: 2 ** 60, text: "Hi" }, "chat"],
  [{ chat: 1, text: "Hi" }, "id"],
  [{ id: 1, chat: 1 }, "text"],
])("the message %o is refused by name", async (message, name) => {
  await expect(chatOn(service).start(echo).handle(message)).rejects.toThrow(
    new RegExp(` ${name}\\b`),
  );
});

test.each([
  ["arrived whole", {}, ["delivered", "withheld"]],
  ["failed at its second part", { state: "failed" }, ["failed", "delivered"]],
])("a long message that %s and is sent again arrives once", async (_name, fate, expected) => {
  const { start, platform, texts } = chatOn(service);
  const second = async (message) =>
    (fate.state === "failed" || (await platform.post(message))) && fate;
  const post = vi
    .fn(platform.post)
    .mockImplementationOnce(platform.post)
    .mockImplementationOnce(second);
  const states = [];
  const twice = async ({ send }) => {
    for (const text of [LONG_ANSWER, LONG_ANSWER]) states.push((await send(text)).state);
  };
  await start(twice, { maxLength: 70, post }).say(1);
  expect([texts(), states]).toEqual([PARTS, expected]);
});

test("a post that hangs is tried once more, and then the chat goes on", async () => {
  const { start, platform, texts, entries } = chatOn(service);
  const post = vi.fn(platform.post).mockReturnValueOnce(never).mockReturnValueOnce(never);
  const bot = start(echo, { post, postSeconds: 0.2 });
  for (const id of [1, 2]) await bot.say(id);
  expect(texts()).toEqual(["You asked: Question 2"]);
  expect(await entries("message")).toMatchObject([{ state: "unknown" }, { state: "delivered" }]);
});

test("a post that returns a state of the platform's own leaves nothing for the outbox", async () => {
  const { start, entries } = chatOn(service);
  await start(echo, { post: async () => ({ state: "queued" }) }).say(1);
  expect(await entries("message")).toMatchObject([{ state: "delivered" }]);
});

test("an onError that throws does not hold up the chat", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const { start, texts } = chatOn(service);
  const respond = vi.fn(echo).mockRejectedValueOnce(new Error("overloaded"));
  const onError = (error) => {
    throw error;
  };
  const bot = start(respond, { onError, errorText: "Sorry." });
  for (const id of [1, 2]) await bot.say(id);
  expect(texts()).toEqual(["Sorry.", "You asked: Question 2"]);
});

test("an inbox may be synchronous", async () => {
  const { start, chat, texts, errors } = chatOn(service);
  const kept = new Map();
  const inbox = {
    put: (key, message) => kept.set(key, message),
    delete: (key) => kept.delete(key),
    list: () => [...kept.values()],
  };
  const bot = start(echo, { inbox });
  await bot.say(1);
  expect([...kept.values()]).toMatchObject([{ id: 1, chat, text: "Question 1" }]);
  await bot.idle();
  expect([texts(), errors, kept.size]).toEqual([["You asked: Question 1"], [], 0]);
});

test("the model is told of a block that had nowhere to go", async () => {
  const { start, prompts } = chatOn(service);
  const bot = start(() => `<message to="ops">${ANSWER}</message>`);
  for (const id of [1, 2]) await bot.say(id);
  expect(prompts[1]).toMatch(/ops.*Question 2$/s);
});

test.each([
  ["is refused", async () => ({ state: "failed", error: "blocked" }), "A send failed: blocked"],
  ["throws", () => Promise.reject(new Error("socket closed")), "socket closed"],
])("a post that %s reaches onError", async (_how, post, message) => {
  const { start, errors } = chatOn(service);
  await start(() => ANSWER, { post, edit: undefined }).say(1);
  expect(errors[0]).toMatchObject({ message });
});

test("a listener that a model's SDK leaves on the signal does not keep its turn in memory", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const listeners = [];
  const bot = chatOn(service).start(({ signal }) => {
    const listener = () => {};
    listeners.push(new WeakRef(listener));
    signal.addEventListener("abort", listener);
    return ANSWER;
  });
  // A connection that stays open can hold on to the turn that made it.
  for (let id = 0; id < 8; id++) await bot.say(id);
  await until(() => {
    collect();
    expect(listeners.some((listener) => listener.deref() === undefined)).toBe(true);
  });
});
