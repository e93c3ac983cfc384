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

test("the notice stays where the service cannot say what became of the message", async () => {
  const withoutTimeline = (url, init) =>
    String(url).includes("/v1/timeline") ? Promise.reject(new Error("down")) : fetch(url, init);
  const { bot, texts } = await refused({ fetch: withoutTimeline });
  await bot.say(2);
  await bot.close();
  expect(texts()).toEqual([ANSWER]);
});
