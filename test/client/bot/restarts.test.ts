import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { serviceForFile } from "../../support/suite.ts";
import { LONG_ANSWER, PARTS } from "../setup.ts";
import { chatOn, gate, until } from "./setup.ts";

const service = await serviceForFile();

/** Streams three parts in a bot that dies when it first hands `lastText` to the platform. */
async function dieWhileStreaming(lastText, ids = [1]) {
  const chat = chatOn(service);
  const death = gate();
  let isDead = false;
  const mortal = (call) => async (message) => {
    if (message.text === lastText) {
      isDead = true;
      death.open();
    }
    return isDead ? { state: "retry", afterSeconds: 0 } : call(message);
  };
  const dying = chat.start(
    async function* () {
      yield LONG_ANSWER.slice(0, 30);
      await until(() => expect(chat.messages).toHaveLength(1));
      yield LONG_ANSWER.slice(30);
    },
    {
      maxLength: 70,
      leaseSeconds: 1,
      post: mortal(chat.platform.post),
      edit: mortal(chat.platform.edit),
      fetch: (url, init) => (isDead ? Promise.reject(new Error("dead")) : fetch(url, init)),
      retries: 0,
      onWarning() {},
    },
  );
  for (const id of ids) dying.say(id);
  await death.opened;
  return chat;
}

test.each([
  ["the edit of its draft", PARTS[0]],
  ["its second part", PARTS[1]],
])("a turn that dies waiting to send %s leaves nothing for the outbox", async (_name, lastText) => {
  const { start, session, texts } = await dieWhileStreaming(lastText);
  await start(() => LONG_ANSWER, { maxLength: 70 }).say(1);
  expect(texts()).toEqual(PARTS);
  const { deliveries } = await service.hook("outbox", { session, olderThanSeconds: 0 });
  expect(deliveries).toEqual([]);
  const { items } = await service.read("attention", { limit: 100 });
  expect(items.filter((item) => item.session === session)).toEqual([]);
});

test("a part that recovery is posting at a restart is not posted again by the new turn", async () => {
  const { start, session, platform, texts, entries } = await dieWhileStreaming(PARTS[1]);
  const { id } = (await entries("message")).at(-1);
  await service.hook("receipts", { session, id, state: "retry", afterSeconds: 0 });
  const posting = gate();
  async function post(message) {
    if (message.id === id) {
      posting.open();
      await until(async () => expect(await entries("round")).toHaveLength(2));
      await sleep(300);
    }
    return platform.post(message);
  }
  const bot = start(() => LONG_ANSWER, { maxLength: 70, post });
  await Promise.all([bot.recover(session), posting.opened.then(() => bot.say(1))]);
  expect(texts()).toEqual(PARTS);
});

test("messages that a turn had half answered when it died are answered in full", async () => {
  const { start, texts } = await dieWhileStreaming(PARTS[1], [1, 2]);
  const bot = start(() => LONG_ANSWER, { maxLength: 70 });
  await Promise.all([bot.say(1), bot.say(2)]);
  expect(texts()).toEqual(PARTS);
});
