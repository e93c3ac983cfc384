// The model is asked to send a failed message again only while its user still lacks it.
import { expect, test, vi } from "vitest";
import { createClient } from "../../../src/client/index.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn } from "./setup.ts";

const service = await serviceForFile();
const operator = createClient({ url: service.url, key: service.keys.bearer, timeoutMs: 20_000 });

/** A bot whose first answer is refused, and whose model does what a notice asks. */
async function refused(options = {}) {
  const chat = chatOn(service);
  const post = vi.fn(chat.platform.post).mockResolvedValueOnce({ state: "failed", error: "403" });
  const respond = ({ messages, notices }) =>
    messages[0].id === 1 || notices.length > 0 ? ANSWER : "You are welcome.";
  const bot = chat.start(respond, { post, ...options });
  await bot.say(1);
  const [{ id }] = await chat.entries("message");
  return { ...chat, bot, failed: { session: chat.session, id } };
}

test.each([
  ["sent again", (failed) => operator.release(failed)],
  ["dismissed", (failed) => operator.dismiss(failed)],
  ["erased", ({ session }) => operator.erase({ session })],
])("a failed message that has been %s is in no later prompt", async (_name, act) => {
  const { bot, failed, prompts, texts } = await refused();
  await act(failed);
  await bot.say(2);
  expect(prompts[1]).toBe("Question 2");
  expect(texts()).toEqual(["You are welcome."]);
});

test("another replica's turn gets the notice, and nobody reads the timeline for it", async () => {
  const urls = [];
  const noting = (url, init) => {
    urls.push(String(url));
    return fetch(url, init);
  };
  const { start, prompts, texts } = await refused();
  const replica = start(({ notices }) => (notices.length > 0 ? ANSWER : "Hm."), { fetch: noting });
  await replica.say(2);
  await replica.close();
  expect(prompts[1]).toMatch(/never arrived.*Question 2$/s);
  expect(texts()).toEqual([ANSWER]);
  expect(urls.join()).not.toContain("timeline");
});

test("a turn that runs no model does not use the notice up", async () => {
  const { bot, chat, prompts } = await refused();
  await bot.notify({ id: "closing", chat, text: "We close at six today." });
  await bot.say(2);
  expect(prompts[1]).toMatch(/never arrived.*Question 2$/s);
});

test("a round for another chat of the session is not given the failed text", async () => {
  const session = crypto.randomUUID();
  const [ward, lobby] = ["1", "2"].map((platformId) => ({ channelType: "test", platformId }));
  const ended = await operator.endOfTurn({ session, round: "a", origin: ward, text: ANSWER });
  await operator.receipts({ session, id: ended.deliveries[0].id, state: "failed" });
  const noticesIn = async (round, origin) => {
    const { notices } = await operator.roundStart({ session, round, origin });
    await operator.endOfTurn({ session, round, text: "NO_REPLY" });
    return notices;
  };
  expect(await noticesIn("b", lobby)).toBeUndefined();
  expect(await noticesIn("c", ward)).toEqual([expect.stringContaining(ANSWER)]);
  expect(await noticesIn("d", ward)).toBeUndefined();
});

test("a message to a name that does not exist is in the next prompt, once", async () => {
  const { start, prompts } = chatOn(service);
  const blocks = '<message to="ops">The disk is full.</message>Looking into it.';
  const bot = start(({ messages }) => (messages[0].id === 1 ? blocks : ANSWER));
  for (const id of [1, 2, 3]) await bot.say(id);
  expect(prompts[1]).toMatch(/no such destination.*Question 2$/s);
  expect(prompts[2]).toBe("Question 3");
});

test("a text that an operator leaves to the outbox goes out at the bot's next recovery", async () => {
  const { bot, failed, texts } = await refused();
  await operator.release({ ...failed, viaOutbox: true });
  await bot.recover();
  expect(texts()).toEqual([ANSWER]);
});
