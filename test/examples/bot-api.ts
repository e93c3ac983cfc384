import { setTimeout as sleep } from "node:timers/promises";
import { serveJson } from "./loopback.ts";

const MAX_LENGTH = 4096;

const refusal = (error_code, description, parameters) => ({
  ok: false,
  error_code,
  description,
  parameters,
});

/** The part of Telegram's Bot API that the example and the Chat SDK use, for one private chat. */
export async function startBotApi(chatId) {
  /** What the user sees. Each message keeps every text that it has had. */
  const messages = [];
  const actions = [];
  const uploads = [];
  const chat = { id: chatId, type: "private" };
  const unconfirmed = [];
  let lastId = 0;
  let limit = null;

  function check(text) {
    if (!text?.trim()) return refusal(400, "Bad Request: message text is empty");
    if (text.length > MAX_LENGTH) return refusal(400, "Bad Request: message is too long");
    return null;
  }

  const methods = {
    getMe: () => ({
      ok: true,
      result: { id: 1, is_bot: true, first_name: "Bot", username: "a_bot" },
    }),
    deleteWebhook: () => ({ ok: true, result: true }),
    async getUpdates({ offset }) {
      await sleep(50);
      return { ok: true, result: unconfirmed.filter(({ update_id }) => update_id >= offset) };
    },
    sendChatAction: ({ action }) => ({ ok: true, result: actions.push(action) > 0 }),
    /** A file holds its own id. */
    getFile: ({ file_id }) => ({ ok: true, result: { file_id, file_path: file_id } }),
    async sendDocument({ caption, document }) {
      uploads.push({ caption, name: document.name, text: await document.text() });
      return { ok: true, result: { message_id: ++lastId, date: 1, chat, caption } };
    },
    answerCallbackQuery: () => ({ ok: true, result: true }),
    sendMessage({ chat_id, text, message_thread_id: topic, reply_markup }) {
      if (Number(chat_id) !== chatId) return refusal(400, "Bad Request: chat not found");
      if (limit?.position === messages.length + 1) {
        limit.until ??= Date.now() + limit.seconds * 1000;
        const retry_after = Math.ceil((limit.until - Date.now()) / 1000);
        if (retry_after > 0) {
          limit.refusals++;
          return refusal(429, `Too Many Requests: retry after ${retry_after}`, { retry_after });
        }
      }
      if (check(text)) return check(text);
      messages.push({ id: ++lastId, versions: [text], topic, reply_markup, at: Date.now() });
      return { ok: true, result: { message_id: lastId, date: 1, chat, text } };
    },
    sendRichMessage: (fields) =>
      methods.sendMessage({ ...fields, text: fields.rich_message.markdown }),
    editMessageText({ chat_id, message_id, rich_message, text = rich_message?.markdown }) {
      const message = Number(chat_id) === chatId && messages.find(({ id }) => id === message_id);
      if (!message) return refusal(400, "Bad Request: message to edit not found");
      if (message.versions.at(-1) === text)
        return refusal(400, "Bad Request: message is not modified");
      if (check(text)) return check(text);
      message.versions.push(text);
      return { ok: true, result: { message_id, date: 1, chat, text } };
    },
  };

  const url = await serveJson(async (body, request, response) => {
    const name = request.url.split("/").at(-1);
    if (request.url.startsWith("/file/")) return response.end(name);
    const method = methods[name];
    const answer = method ? await method(body) : refusal(404, "Not Found: method not found");
    response.writeHead(answer.error_code ?? 200, { "content-type": "application/json" });
    response.end(JSON.stringify(answer));
  });

  return {
    url,
    messages,
    actions,
    uploads,
    texts: () => messages.map(({ versions }) => versions.at(-1)),
    /** The update for a new message from the user. A bot that polls gets it by itself. */
    update(text, more = {}) {
      const from = { id: chatId, is_bot: false, first_name: "User" };
      const message = { message_id: ++lastId, date: 1, chat, from, text, ...more };
      unconfirmed.push({ update_id: lastId, message });
      return unconfirmed.at(-1);
    },
    /** Answers 429 to the chat's nth message, until that many seconds have passed. */
    rateLimit(position, seconds) {
      limit = { position, seconds, refusals: 0 };
      return limit;
    },
  };
}
