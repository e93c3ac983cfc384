import { expect, onTestFinished, vi } from "vitest";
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
  // A name of its own, so that its recovery finds no other test's rows.
  const name = `bot-${chat.slice(0, 8)}`;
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
      name,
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
    if (!options.fetch) onTestFinished(bot.close);
    const say = (id, text = `Question ${id}`, more = {}) => bot.handle({ id, chat, text, ...more });
    return { ...bot, say };
  }

  /** A process that never calls the service or the platform again, once `die` has been called. */
  function startMortal(optionsWith) {
    let isDead = false;
    const die = () => {
      isDead = true;
      return never;
    };
    const { respond, ...options } = optionsWith(die);
    const unlessDead = (url, init) => (isDead ? never : fetch(url, init));
    const bot = start(respond, { leaseSeconds: 1, fetch: unlessDead, ...options });
    return { ...bot, died: () => until(() => expect(isDead).toBe(true)) };
  }

  const session = `${name}:test:${chat}`;
  return {
    chat,
    name,
    host: `${name}:test`,
    session,
    platform,
    messages,
    errors,
    prompts,
    start,
    startMortal,
    listed: async () =>
      (await service.read("attention", { limit: 1000 })).items
        .filter((item) => item.session.includes(chat))
        .map(({ kind }) => kind),
    texts: () => messages.map((versions) => versions.at(-1)),
    entries: async (type) =>
      (await service.read("timeline", { session })).entries.filter((one) => one.type === type),
  };
}
