import { onTestFinished, vi } from "vitest";
import { createBot } from "../../../src/client/index.ts";

export const ANSWER = "The backup finished at 03:10 and all 42 tables were copied.";
export const never = new Promise<never>(() => {});
export const until = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 });

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** One chat on a platform in memory. `start` makes a bot for it, with `respond` as its model. */
export function chatOn(service) {
  const chat = crypto.randomUUID();
  /** Every text that each message has had. */
  const messages = [];
  const errors = [];
  const prompts = [];
  const platform = {
    post: async ({ text }) => ({ platformMessageId: messages.push([text]) }),
    edit: async ({ text, platformMessageId }) => void messages[platformMessageId - 1].push(text),
  };

  function start(respond, options = {}) {
    const bot = createBot({
      url: service.url,
      key: service.keys.bearer,
      timeoutMs: 20_000,
      channel: "test",
      recoverSeconds: false,
      editIntervalMs: 10,
      onError: (error) => errors.push(error),
      respond(turn) {
        prompts.push(turn.prompt);
        return respond(turn);
      },
      ...platform,
      ...options,
    });
    onTestFinished(bot.close);
    return { ...bot, say: (id, text = `Question ${id}`) => bot.handle({ id, chat, text }) };
  }

  const session = `test:${chat}`;
  return {
    chat,
    session,
    platform,
    messages,
    errors,
    prompts,
    start,
    texts: () => messages.map((versions) => versions.at(-1)),
    entries: async (type) =>
      (await service.read("timeline", { session })).entries.filter((one) => one.type === type),
  };
}
