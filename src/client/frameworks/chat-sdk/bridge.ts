import type { Adapter, Attachment, Chat, FileUpload, Thread, WebhookOptions } from "chat";
import { type Bot, type BotOptions, createBot, type Incoming } from "../../index.ts";
import { fromClick, fromEdit, fromMessage } from "./incoming.ts";
import { edit, post } from "./outgoing.ts";
import { checkSettings, sharedLimits } from "./platforms.ts";
import { withTyping } from "./typing.ts";

/** Slack delivers an event again when it has had no answer for three seconds. */
const LONGEST_ACKNOWLEDGEMENT_MS = 2_500;
/** No draft is due before a turn is over. */
const NO_DRAFTS_MS = 3_600_000;

/**
 * The options of `createBot`, less how to reach the platform.
 *
 * @example
 * const options: ChatBotOptions = { url, key, name: "helper", respond };
 */
export interface ChatBotOptions extends Omit<BotOptions, "channel" | "post" | "edit"> {
  /** Whether a message or a click gets a turn. Default: all do. */
  accept?(message: Incoming): boolean | Promise<boolean>;
  /** Answers a message again when it is edited, where the adapter reports that. Default: false. */
  answerEdits?: boolean;
  /** Reads one of the `files` of a `turn.send`. */
  readFile?(file: string): FileUpload | Promise<FileUpload>;
}

type Webhook = (request: Request, options?: WebhookOptions) => Promise<Response>;

/**
 * A bot whose `chat` is the Chat SDK's id of a thread, such as "slack:C123:1700000000.000100".
 *
 * @example
 * await bot.notify({ id: "digest-2026-03-02", chat: "slack:C123", prompt: "Write the digest." });
 */
export interface ChatBot<Name extends PropertyKey = string> extends Bot {
  /**
   * The `Chat`'s webhooks, which here acknowledge a message only once it is in the inbox.
   *
   * @example
   * app.post("/slack", (context) => bot.webhooks.slack(context.req.raw));
   */
  webhooks: Record<Name, Webhook>;
  /**
   * Fetches one of a message's `files` from the platform.
   *
   * @example
   * const bytes = await bot.download(turn.chat, message.files[0]);
   */
  download(chat: string, file: { name: string }): Promise<Uint8Array>;
}

/**
 * A bot on the platforms of a `Chat`. It answers mentions, direct messages, later messages in those
 * threads, and clicks on cards. It throws a `TypeError` for a setting that would lose messages.
 *
 * @example
 * const chat = new Chat({ userName: "helper", adapters, state, concurrency: "concurrent" });
 * const bot = createChatBot(chat, { url, key, name: "helper", respond });
 */
export function createChatBot<Adapters extends Record<string, Adapter>, State>(
  typedChat: Chat<Adapters, State>,
  { accept, answerEdits, readFile, ...options }: ChatBotOptions,
): ChatBot<keyof Adapters> {
  const chat = typedChat as unknown as Chat;
  checkSettings(chat);
  if (typeof options.respond !== "function") {
    throw new TypeError("replyonce: respond must be a function");
  }
  const { maxLength, showsDrafts } = sharedLimits(chat);
  const bot = createBot({
    ...options,
    channel: "chat-sdk",
    maxLength: options.maxLength ?? maxLength,
    editIntervalMs: options.editIntervalMs ?? (showsDrafts ? undefined : NO_DRAFTS_MS),
    respond: withTyping(chat, options.respond),
    post: (message) => post(chat, message, readFile),
    edit: (message) => edit(chat, message),
  });

  async function take(message: Incoming, subscribeTo?: Thread): Promise<void> {
    if (accept && !(await accept(message))) return;
    // Side by side, so that a state store that is down costs no answer.
    await Promise.all([bot.handle(message), subscribeTo?.subscribe()]);
  }

  chat.onNewMention((thread, message) => take(fromMessage(message), thread));
  chat.onSubscribedMessage((_thread, message) => take(fromMessage(message)));
  chat.onAction(async (event) => {
    // A button outside any thread, as on Slack's home tab, has nowhere to be answered.
    if (event.thread) await take(await fromClick(event));
  });
  if (answerEdits) {
    chat.onMessageUpdated(async (thread, message) => {
      const isForBot = message.isMention || thread.isDM || (await thread.isSubscribed());
      if (isForBot) await take(await fromEdit(message));
    });
  }

  const webhooks = Object.entries(chat.webhooks).map(([name, webhook]) => [
    name,
    options.inbox ? acknowledgingLate(webhook) : webhook,
  ]);
  return {
    ...bot,
    webhooks: Object.fromEntries(webhooks),
    async download(threadId, file) {
      const { adapter } = chat.thread(threadId);
      const { fetchData } = adapter.rehydrateAttachment?.(file as Attachment) ?? {};
      if (!fetchData) throw new Error(`The ${adapter.name} adapter cannot fetch that file.`);
      return new Uint8Array(await fetchData());
    },
  };
}

/** The Chat SDK acknowledges first and handles afterwards. A crash between them loses the message. */
function acknowledgingLate(webhook: Webhook): Webhook {
  return async (request, options) => {
    const tasks: Promise<unknown>[] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;
    const overdue = new Promise((resolve) => {
      timer = setTimeout(resolve, LONGEST_ACKNOWLEDGEMENT_MS);
    });
    function waitUntil(task: Promise<unknown>): void {
      tasks.push(task);
      options?.waitUntil?.(task);
    }
    try {
      const response = await webhook(request, { ...options, waitUntil });
      await Promise.race([Promise.allSettled(tasks), overdue]);
      return response;
    } finally {
      clearTimeout(timer);
    }
  };
}
