import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startBotApi } from "./bot-api.ts";
import { freePort } from "./loopback.ts";
import { startModel } from "./model.ts";
import { install, startIn, until } from "./project.ts";

export const SECRET = "made-up-webhook-secret";
const RECOVER_SECONDS = 0.25;
let lastChatId = 7000;

/** A chat, a model that follows `script`, and a way to start the example between them. */
export async function stage(service, script) {
  const folder = install("telegram-bot");
  const chatId = ++lastChatId;
  const telegram = await startBotApi(chatId);
  const model = await startModel(script);
  const inboxes = new Set();

  /** With `WEBHOOK_SECRET: ""` the bot polls. */
  async function start(variables = {}) {
    const env = {
      BOT_TOKEN: "1:made-up",
      BOT_API: telegram.url,
      MODEL_URL: model.url,
      MODEL: "mock",
      REPLYONCE_URL: service.url,
      REPLYONCE_KEY: service.keys.bearer,
      WEBHOOK_SECRET: SECRET,
      HOST: "127.0.0.1",
      PORT: await freePort(),
      INBOX: "inbox",
      RECOVER_SECONDS,
      ...variables,
    };
    inboxes.add(env.INBOX);
    const { kill, output } = startIn(folder, env);
    const url = `http://127.0.0.1:${env.PORT}`;
    if (env.WEBHOOK_SECRET) await until(() => fetch(url, { method: "POST" }));

    /** Like Telegram, a test delivers a chat's next update only once this one is acknowledged. */
    async function deliver(update) {
      const headers = { "x-telegram-bot-api-secret-token": SECRET };
      const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(update) });
      if (!response.ok) throw new Error(`The webhook answered ${response.status}`);
    }
    return { url, kill, deliver, output, say: (text) => deliver(telegram.update(text)) };
  }

  /** What the user has, once that many messages have come, every turn is over, and no more follow. */
  async function received(count) {
    await until(() => {
      const waiting = [...inboxes].flatMap((inbox) => readdirSync(join(folder, inbox)));
      if (telegram.messages.length < count || waiting.length > 0) {
        throw new Error(`Still waiting, with ${JSON.stringify(telegram.texts())}`);
      }
    });
    await sleep(3 * RECOVER_SECONDS * 1000);
    return telegram.texts();
  }

  const timeline = async () =>
    (await service.read("timeline", { session: `assistant:telegram:${chatId}` })).entries;
  return { telegram, model, start, received, timeline };
}
