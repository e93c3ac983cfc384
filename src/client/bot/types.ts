import type { MessageInput } from "../../../schema/message.ts";
import type { ToolResult } from "../round/types.ts";
import type { Outgoing, SendResult } from "../sending/types.ts";
import type { ClientOptions, Id } from "../types.ts";

/**
 * A conversation on the platform. Each thread of a chat is one of its own.
 *
 * @example
 * const chat: Chat = { chat: 7001, thread: 12 };
 */
export interface Chat {
  chat: Id;
  thread?: Id | undefined;
}

/**
 * A user's message. With an inbox it is stored as JSON.
 *
 * @example
 * await bot.handle({ id: 5, chat: 7001, text: "Where is my parcel?" });
 */
export interface Incoming extends Chat {
  /** The platform's id for it, which is the same when the platform delivers it again. */
  id: Id;
  text: string;
  /** Who wrote it. After a few turns in a row that only bots caused, the chat gets no answer. */
  author?: { id: Id; name?: string | undefined; isBot?: boolean | undefined } | undefined;
  files?: { name: string; [field: string]: unknown }[] | undefined;
  /** Any JSON of your own, such as the button that was pressed. */
  data?: unknown;
}

/**
 * A turn on a `prompt`, or a fixed `text`, that no user asked for.
 *
 * @example
 * await bot.notify({ id: "digest:2026-05-04", chat: 7001, prompt: "Write the digest." });
 */
export interface Notification extends Chat {
  /** It goes out once for each id, across replicas. */
  id: Id;
  prompt?: string | undefined;
  text?: string | undefined;
  /** A text that repeats the latest of its topic in this chat is withheld. */
  topic?: string | undefined;
  /** How long a topic's latest text counts. Default: a day. */
  quietSeconds?: number | undefined;
}

/**
 * The end of a run that `turn.spawn` started with no function.
 *
 * @example
 * await bot.complete({ chat: 7001, run, findings: "Exported 412 rows." });
 */
export interface Completion extends Chat {
  /** As `turn.spawn` gave it. It knows its thread, and is refused for any other chat. */
  run: Id;
  findings?: Findings;
  /** Default: `ok`. */
  status?: "ok" | "error" | "timeout" | "killed" | "unknown" | undefined;
}

/** What a subagent found, for its parent. An object is passed on as JSON. */
export type Findings = string | object | null | undefined;

/**
 * A message to post. Pass `id` on where the platform takes an idempotency key.
 *
 * @example
 * const post = ({ chat, thread, text }: Post) => platform.post(chat, text, { thread });
 */
export type Post = Outgoing & { chat: string; thread: string | undefined };

/**
 * A new text for the message that `post` returned this `platformMessageId` for.
 *
 * @example
 * const edit = ({ chat, platformMessageId, text }: Edit) => platform.edit(chat, platformMessageId, text);
 */
export type Edit = Post & { platformMessageId: string };

/**
 * The model's text: whole, or as it streams. Nothing means that it chose to be silent.
 *
 * @example
 * const respond = (turn: BotTurn): Reply => model.stream(turn.prompt, turn.signal);
 */
export type Reply = string | ReplyPart | AsyncIterable<string | ReplyPart> | null | undefined;

/**
 * A text, or a piece of a stream, with facts about it.
 *
 * @example
 * const respond = async (turn: BotTurn): Promise<ReplyPart> => ({ text, sendWasLast: true });
 */
export interface ReplyPart {
  text?: string | undefined;
  /** Whether the model's last tool call was a send to this chat. The latest value counts. */
  sendWasLast?: boolean | undefined;
  /** Drops the text since the turn's start or its last `send`, as for a provider's retry. */
  restart?: boolean | undefined;
}

/**
 * The client's options, and how the bot runs its model and reaches its platform.
 *
 * @example
 * const options: BotOptions = { url, key, name: "shop", channel: "telegram", maxLength: 4096, respond, post };
 */
export interface BotOptions extends Omit<ClientOptions, "mode" | "name"> {
  /** Keeps this bot's chats apart from any other's. Its replicas share it. */
  name: string;
  /** The platform's name, such as "telegram". */
  channel: string;
  /** Runs the model. It is called for users' messages, and again for subagents' results. */
  respond(turn: BotTurn): Reply | Promise<Reply>;
  /**
   * Posts one message, and may return the platform's id for it. Return `{ state: "retry" }` for a
   * rate limit, and `{ state: "failed" }` where it was refused for good. After a throw it is tried
   * once more, or for an hour if that was a rate limit or the connection was never made.
   */
  post(message: Post): Promise<SendResult | Response | Id | undefined> | Promise<void>;
  /** With this, a streamed reply is shown while it is written. */
  edit?(message: Edit): Promise<SendResult | Response | undefined> | Promise<void>;
  /** The platform's longest message, in UTF-16 units. A longer reply goes on in a new one. */
  maxLength?: number;
  /** What a message does to a turn that is running. Default: `queue`. */
  midTurn?: "queue" | "supersede";
  /** Waits this long after a message for the next, and answers them together. Default: 0. */
  burstMs?: number;
  /** Keeps each message until it is answered, so that the platform need not. */
  inbox?: Inbox;
  /** How long a subagent may run. Default: 600, or a day where it has no function. */
  deadlineSeconds?: number;
  /** How long a turn's model may run. Default: 600. */
  turnSeconds?: number;
  /** How long `post` or `edit` may take before its message counts as `unknown`. Default: 45. */
  postSeconds?: number;
  /** How long a dead process blocks its chat. Default: 20. */
  leaseSeconds?: number;
  /** How often to call `recover`, from the start. `false` leaves that to you. Default: 15. */
  recoverSeconds?: number | false;
  /** The least time between two drafts of a streamed reply. Default: 1,000. */
  editIntervalMs?: number;
  /** The model's text starts as reasoning with no `<think>`, so no draft is shown before `</think>`. */
  startsInReasoning?: boolean;
  /** What the user is told when `respond` fails, once until a turn succeeds. "" tells them nothing. */
  errorText?: string;
  /** Gets what your functions threw, and faults of the service. The default logs no text. */
  onError?(error: unknown): void;
}

/**
 * One run of the model. Its methods are bound, so they can be destructured.
 *
 * @example
 * const respond = ({ prompt, signal }: BotTurn) => model.run(prompt, signal);
 */
export interface BotTurn {
  /** Names the conversation, for the model's history. */
  readonly session: string;
  readonly chat: string;
  readonly thread: string | undefined;
  /** What to give the model: the user's messages or subagents' results, after any notices. */
  readonly prompt: string;
  /** What `prompt` begins with: a failed send, or what an earlier try has done. */
  readonly notices: readonly string[];
  /** An earlier turn for this died or failed, so its tools may have run. */
  readonly isRerun: boolean;
  /** The same on a re-run. Make your tools' idempotency keys from it. */
  readonly key: string;
  /** The messages that the turn answers, in order. None for results or a notification. */
  readonly messages: readonly Incoming[];
  /** Aborted when the turn is stopped, superseded or out of time. Give it to the model call. */
  readonly signal: AbortSignal;
  /**
   * Sends a message before the turn ends.
   *
   * @example
   * await turn.send("On it…", { role: "progress" });
   */
  send(
    text: string,
    more?: Omit<Partial<MessageInput>, "id" | "text" | "files"> & {
      /** Names, paths or URLs. `post` gets them as strings. */
      files?: (string | { name: string })[] | null | undefined;
    },
  ): Promise<ToolResult>;
  /**
   * Changes an earlier message of the chat, through the bot's `edit`.
   *
   * @example
   * await turn.edit(cardId, "Approved.");
   */
  edit(platformMessageId: Id, text: string, more?: { payload?: unknown }): Promise<ToolResult>;
  /**
   * Starts `work` as a subagent, and gives its run's id without waiting for it. The results of a
   * turn's subagents come back together, as the prompt of one later turn. With no `work`, hand the
   * id to a queue or a workflow, which reports with `bot.complete`.
   *
   * @example
   * await turn.spawn({ label: "flights" }, (signal) => findFlights(signal));
   */
  spawn(subagent: Subagent, work?: Work): Promise<string>;
}

/**
 * What the service is told of a subagent.
 *
 * @example
 * const subagent: Subagent = { label: "flights", task: "Find a flight to Lisbon.", deadlineSeconds: 60 };
 */
export interface Subagent {
  /** A short name, which the user sees where the subagent fails. */
  label: string;
  /** What it was asked to do. A reply that only repeats this does not count as its result. */
  task?: string;
  /** Default: the bot's. */
  deadlineSeconds?: number;
}

/**
 * Returns a subagent's findings. `signal` is aborted at its deadline, and by `stop`.
 *
 * @example
 * const work: Work = (signal) => model.run("Find a flight to Lisbon.", signal);
 */
export type Work = (signal: AbortSignal) => Promise<Findings>;

/**
 * Storage for the messages and notifications that one process has taken and not yet answered. It
 * must give each back with all of its fields.
 *
 * @example
 * const inbox: Inbox = {
 *   put: (key, message) => table.insert(key, message),
 *   delete: (key) => table.remove(key),
 *   list: () => table.oldestFirst(),
 * };
 */
export interface Inbox {
  /** A promise that `put` or `delete` returns is waited for. */
  put(key: string, message: Incoming): unknown;
  delete(key: string): unknown;
  /** Oldest first. */
  list(): Incoming[] | Promise<Incoming[]>;
}

/**
 * What `createBot` returns. Its methods are bound, so they can be passed around.
 *
 * @example
 * platform.onMessage(({ id, chat, text }) => bot.handle({ id, chat, text }));
 */
export interface Bot {
  /**
   * Takes a user's message. It resolves when the platform may forget the message: once it is in
   * the inbox or, with no inbox, once its turn is over.
   *
   * @example
   * await bot.handle({ id: message.message_id, chat: message.chat.id, text: message.text });
   */
  handle(message: Incoming): Promise<void>;
  /**
   * Sends something that no user asked for. It resolves when its turn is over or, behind a running
   * turn, once it is in the inbox. A failure goes to `onError` and the attention list, and the same
   * `id` may then be tried again.
   *
   * @example
   * await bot.notify({ id: `alert:${alert.id}`, chat, text: alert.text, topic: alert.sensor });
   */
  notify(notification: Notification): Promise<void>;
  /**
   * Reports a run that something else carried out, from any process. Its turn starts here at once.
   * It resolves when the service has the result or, in an outage, when that turn is over.
   *
   * @example
   * await bot.complete({ chat: job.chat, run: job.run, findings: await exportRows() });
   */
  complete(completion: Completion): Promise<void>;
  /**
   * Stops a chat's turn, its queued messages and its subagents. With the `id` of the message that
   * asked for it, it acts once however often that message is delivered.
   *
   * @example
   * await bot.stop({ id: message.message_id, chat: message.chat.id });
   */
  stop(request: Chat & { id?: Id | undefined }): Promise<void>;
  /**
   * Sends what a crash or a rate limit left behind, and starts a turn for each result that is due.
   *
   * @example
   * if (event.type === "outbox.due") await bot.recover(event.data.session);
   */
  recover(session?: string): Promise<void>;
  /**
   * Resolves when no turn or subagent is running. A serverless bot passes it to `waitUntil`.
   *
   * @example
   * context.waitUntil(bot.handle(message).then(bot.idle));
   */
  idle(): Promise<void>;
  /**
   * Ends the bot's timers, and waits for `idle`.
   *
   * @example
   * process.once("SIGTERM", () => bot.close().then(() => process.exit()));
   */
  close(): Promise<void>;
}
