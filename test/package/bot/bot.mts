// A bot's code, which is compiled and run against replyonce-client, installed by itself.
import { type Answer, type BotOptions, createBot, createClient } from "replyonce-client";
import { createAdapter } from "replyonce-client/nanoclaw";
import { folderInbox } from "replyonce-client/node";

export async function runTurn(url: string, key: string): Promise<unknown[]> {
  const posted: string[] = [];
  const bot = createBot({
    url,
    key,
    name: "shop",
    channel: "package",
    inbox: folderInbox("inbox"),
    respond: (turn) => `<think>Easy.</think>${turn.prompt} It is 12.`,
    post: async ({ text }) => void posted.push(text),
  });
  await bot.handle({ id: 1, chat: 7001, text: "What is 5 + 7?" });
  await bot.close();
  const { messages } = await createClient({ url, key }).read.messages({
    session: "shop:package:7001",
  });
  return [posted, messages.map(({ state }) => state), typeof createAdapter];
}

/** Never run. A type that had decayed to `any` would let these through. */
export function mistakes(options: BotOptions, answer: Answer<"outbox">): void {
  // @ts-expect-error: no such policy
  createBot({ ...options, policy: { fallback: "shout" } });
  // @ts-expect-error: no such role
  createBot({ ...options, respond: (turn) => void turn.send("Hi", { role: "shout" }) });
  // @ts-expect-error: a chat's id is a string
  answer.announces[0]?.origin?.platformId.toFixed();
}
