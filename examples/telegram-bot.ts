// A Telegram bot with streaming and subagents. docs/frameworks.md says how to run it.
import { createServer } from "node:http";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, type ModelMessage, stepCountIs, streamText } from "ai";
import { Bot, GrammyError, webhookCallback } from "grammy";
import { createBot, type SendResult } from "replyonce-client";
import { stopOnFinalSend, textOf, turnTools } from "replyonce-client/ai-sdk";
import { folderInbox } from "replyonce-client/node";

const { env } = process;
const apiRoot = env.BOT_API ?? "https://api.telegram.org";
const telegram = new Bot(env.BOT_TOKEN ?? "", { client: { apiRoot } });
const provider = { name: "model", baseURL: env.MODEL_URL ?? "", apiKey: env.MODEL_KEY };
const model = createOpenAICompatible(provider)(env.MODEL ?? "");
const history = new Map<string, ModelMessage[][]>();

const subagent = async (prompt: string, abortSignal: AbortSignal): Promise<string> =>
  (await generateText({ model, prompt, abortSignal })).text;

function refused(error: unknown): SendResult {
  if (!(error instanceof GrammyError) || error.error_code >= 500) throw error; // It may have arrived.
  const { error_code, description, parameters } = error;
  if (error_code === 429) return { state: "retry", afterSeconds: parameters.retry_after };
  return description.includes("not modified") ? {} : { state: "failed", error: description };
}

const { api } = telegram;
const bot = createBot({
  url: env.REPLYONCE_URL ?? "http://127.0.0.1:8787",
  key: env.REPLYONCE_KEY ?? "",
  name: "assistant",
  channel: "telegram",
  maxLength: 4096,
  inbox: folderInbox(env.INBOX ?? ".replyonce/inbox"),
  deadlineSeconds: Number(env.DEADLINE_SECONDS ?? 600),
  leaseSeconds: Number(env.LEASE_SECONDS ?? 20),
  recoverSeconds: Number(env.RECOVER_SECONDS ?? 15),
  onError: (error) => console.error(String(error)), // The whole error would quote the chat.
  async *respond(turn) {
    const earlier = history.get(turn.session)?.slice(-20) ?? [];
    const asked: ModelMessage = { role: "user", content: turn.prompt };
    const stopWhen = [stopOnFinalSend, stepCountIs(8)];
    const agent = { model, tools: turnTools(turn, { subagent }), stopWhen };
    const messages = [...earlier.flat(), asked];
    const result = streamText({ ...agent, messages, abortSignal: turn.signal, onError() {} });
    yield* textOf(result);
    // AI SDK 7 keeps every step in `responseMessages`, and only the last in `response`.
    const all: PromiseLike<ModelMessage[]> | undefined = Reflect.get(result, "responseMessages");
    const replies = (await all) ?? (await result.response).messages;
    history.set(turn.session, [...earlier, [asked, ...replies]]);
  },
  post: ({ chat, thread, text }) =>
    api
      .sendMessage(chat, text, { message_thread_id: thread ? Number(thread) : undefined })
      .then((sent) => ({ platformMessageId: sent.message_id }), refused),
  edit: ({ chat, platformMessageId, text }) =>
    api.editMessageText(chat, Number(platformMessageId), text).then(() => ({}), refused),
});

telegram.chatType("private").on("message:text", ({ msg }) => {
  const message = { id: msg.message_id, chat: msg.chat.id, thread: msg.message_thread_id };
  if (/^\/?stop[.!]?$/i.test(msg.text)) return bot.stop(message);
  return bot.handle({ ...message, text: msg.text });
});

// One process can poll. Replicas need a webhook, whose calls Telegram marks with this secret.
if (env.WEBHOOK_SECRET) {
  const options = { secretToken: env.WEBHOOK_SECRET, onTimeout: "return" } as const;
  const webhook = webhookCallback(telegram, "http", options);
  // It rejects for a body that is no update, which would otherwise end the process.
  createServer((request, response) =>
    webhook(request, response).catch(() => response.writeHead(500).end()),
  ).listen(Number(env.PORT), env.HOST);
} else await telegram.start();
