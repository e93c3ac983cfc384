// The bot's `post` and `edit`, on any adapter of the Chat SDK.
import type { AdapterPostableMessage, CardElement, Chat, FileUpload, Thread } from "chat";
import type { Edit, Post, SendResult } from "../../index.ts";
import { resultOf } from "./refusals.ts";

export type ReadFile = (file: string) => FileUpload | Promise<FileUpload>;

export function post(chat: Chat, message: Post, readFile?: ReadFile): Promise<SendResult> {
  return inThread(chat, message, async (thread) => {
    let files: FileUpload[];
    try {
      files = await uploads(message.files ?? [], readFile);
    } catch (error) {
      return { state: "failed", error: String(error) };
    }
    const sent = await thread.post({ ...contentOf(message), ...(files.length > 0 && { files }) });
    return { platformMessageId: sent.id };
  });
}

export function edit(chat: Chat, message: Edit): Promise<SendResult> {
  return inThread(chat, message, async ({ adapter, id }) => {
    await adapter.editMessage(id, message.platformMessageId, contentOf(message));
    return {};
  });
}

async function inThread(
  chat: Chat,
  message: Post,
  send: (thread: Thread) => Promise<SendResult>,
): Promise<SendResult> {
  try {
    // After a restart, the bot may have something to send before the first webhook sets the Chat up.
    await chat.initialize();
  } catch (error) {
    return { state: "retry", error: String(error) };
  }
  if (message.thread !== undefined) {
    const error = 'Put the Chat SDK\'s whole thread id in "chat", and leave "thread" out.';
    return { state: "failed", error };
  }
  try {
    return await send(chat.thread(message.chat));
  } catch (error) {
    return resultOf(error);
  }
}

async function uploads(files: string[], readFile: ReadFile | undefined): Promise<FileUpload[]> {
  if (files.length === 0) return [];
  if (!readFile) throw new TypeError("To send files, give createChatBot a readFile.");
  return Promise.all(files.map((file) => readFile(file)));
}

function contentOf({ text, payload }: Post): Extract<AdapterPostableMessage, { files?: unknown }> {
  if (!isCard(payload)) return { markdown: text };
  // Adapters show a card in place of any text, so the text goes inside it.
  const isShown = text === "" || text === payload.title;
  const lead = isShown ? [] : [{ type: "text", content: text } as const];
  return { card: { ...payload, children: [...lead, ...payload.children] } };
}

function isCard(payload: unknown): payload is CardElement {
  const { type, children } = Object(payload);
  return type === "card" && Array.isArray(children);
}
