import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "./loopback.ts";

const BOT = { id: 4242, is_bot: true, first_name: "Bot", username: "scripted_bot" };

/** A negative id is a group, as on Telegram. Every group here has topics. */
function chatOf(id: number) {
  return id < 0
    ? { id, type: "supergroup", title: "Team", is_forum: true }
    : { id, type: "private", first_name: "User" };
}

/** As much of the Bot API as OpenClaw needs. It keeps each chat as its user would see it. */
export async function startTelegram() {
  const shown = new Map<number, { chat: number; topic?: number; text: string }>();
  let updates: { update_id: number; message: object }[] = [];
  let lastId = 0;
  const state = { polled: false, lastSendAt: 0 };

  function show(id: number, chat: number, text: string, topic?: number) {
    shown.set(id, { chat, topic, text });
    state.lastSendAt = Date.now();
    return {
      message_id: id,
      date: 1,
      chat: chatOf(chat),
      from: BOT,
      message_thread_id: topic,
      text,
    };
  }

  async function call(method: string, body: Record<string, string>) {
    const [chat, id] = [Number(body.chat_id), Number(body.message_id)];
    switch (method) {
      case "getMe":
        return BOT;
      case "getChat":
        return chatOf(chat);
      case "getWebhookInfo":
        return { url: "", pending_update_count: 0 };
      case "getUpdates":
        state.polled = true;
        await sleep(200);
        updates = updates.filter((update) => update.update_id >= Number(body.offset ?? 0));
        return updates;
      case "sendMessage":
        return show(++lastId, chat, body.text, Number(body.message_thread_id) || undefined);
      case "editMessageText":
        return show(id, chat, body.text, shown.get(id)?.topic);
      case "deleteMessage":
        return shown.delete(id);
      default:
        return true;
    }
  }

  const server = await serve(async (path, body, response) => {
    const result = await call(path.replace(/^.*\/|\?.*$/g, ""), JSON.parse(body || "{}"));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ ok: true, result }));
  });

  function say(chat: number, text: string, topic?: number): void {
    const message = {
      message_id: ++lastId,
      date: Math.floor(Date.now() / 1000),
      chat: chatOf(chat),
      from: { id: Math.abs(chat), is_bot: false, first_name: "User" },
      text,
      ...(topic && { message_thread_id: topic, is_topic_message: true }),
    };
    updates.push({ update_id: lastId, message });
  }

  function textsIn(chat: number, topic?: number): string[] {
    return [...shown.values()]
      .filter((message) => message.chat === chat && message.topic === topic)
      .map((message) => message.text);
  }

  return { ...server, state, say, textsIn };
}
