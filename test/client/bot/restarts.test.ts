import { expect, test } from "vitest";
import { serviceForFile } from "../../support/suite.ts";
import { LONG_ANSWER, PARTS } from "../setup.ts";
import { chatOn, until } from "./setup.ts";

const service = await serviceForFile();

/** Streams three parts in a bot that dies when it first hands `lastText` to the platform. */
async function dieWhileStreaming(lastText, ids = [1]) {
  const chat = chatOn(service);
  const dying = chat.startMortal((die) => {
    const mortal = (call) => (message) => (message.text === lastText ? die() : call(message));
    async function* respond() {
      yield LONG_ANSWER.slice(0, 30);
      await until(() => expect(chat.messages).toHaveLength(1));
      yield LONG_ANSWER.slice(30);
    }
    const { post, edit } = chat.platform;
    return { respond, maxLength: 70, burstMs: 50, post: mortal(post), edit: mortal(edit) };
  });
  for (const id of ids) dying.say(id);
  await dying.died();
  return chat;
}

test.each([
  ["the edit of its draft", PARTS[0]],
  ["its second part", PARTS[1]],
])("a turn that dies sending %s is finished by the next process", async (_name, lastText) => {
  const { start, texts, prompts, listed } = await dieWhileStreaming(lastText);
  await start(() => LONG_ANSWER, { maxLength: 70 }).say(1);
  await until(() => expect(texts()).toEqual(PARTS));
  expect([prompts.length, await listed()]).toEqual([1, []]);
});

test("recovery and a redelivery of both its messages send each part once", async () => {
  const { start, texts } = await dieWhileStreaming(PARTS[1], [1, 2]);
  const bots = [0, 1].map(() => start(() => LONG_ANSWER, { maxLength: 70, recoverSeconds: 0.1 }));
  await Promise.all([bots[0].say(1), bots[1].say(2)]);
  await until(() => expect(texts()).toEqual(PARTS));
  await Promise.all(bots.map((bot) => bot.close()));
  expect(texts()).toEqual(PARTS);
});

test("a turn that dies with a draft in the chat has it filled by its re-run", async () => {
  const chat = chatOn(service);
  const dying = chat.startMortal((die) => ({
    async *respond() {
      yield LONG_ANSWER.slice(0, 30);
      await until(async () =>
        expect(await chat.entries("message")).toMatchObject([{ state: "delivered" }]),
      );
      await die();
    },
  }));
  dying.say(1);
  await dying.died();
  await chat.start(() => LONG_ANSWER, { maxLength: 70 }).say(1);
  expect(chat.texts()).toEqual(PARTS);
});
