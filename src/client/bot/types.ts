import type { MessageInput } from "../../../schema/message.ts";
import type { ClientOptions, Outgoing, SendResult, ToolResult } from "../index.ts";
import type { Id } from "../types.ts";

/**
 * A conversation on the platform. Each thread of a chat is one of its own.
 *
 * @example
 * await bot.stop({ chat: 7001, thread: 12 });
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
}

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
 * The model's text: whole, or as it streams. Nothing means that it has nothing to say.
 *
 * @example
 * const respond = (turn: BotTurn): Reply => model.stream(turn.prompt, turn.signal);
 */
export type Reply = string | AsyncIterable<string> | null | undefined;

/**
 * The client's options, and how the bot runs its model and reaches its platform.
 *
 * @example
 * const options: BotOptions = { url, key, channel: "telegram", maxLength: 4096, respond, post };
 */
export interface BotOptions extends Omit<ClientOptions, "mode"> {
  /** The platform's name, such as "telegram". */
  channel: string;
  /** Runs the model. It is called for users' messages, and again for subagents' results. */
  respond(turn: BotTurn): Reply | Promise<Reply>;
  /**
   * Posts one message, and may return the platform's id for it. Return `{ state: "retry" }` for a
   * rate limit, and `{ state: "failed" }` where it surely did not arrive. A throw is `unknown`.
   */
  post(message: Post): Promise<SendResult | Id | undefined> | Promise<void>;
  /** With this, a streamed reply is shown while it is written. */
  edit?(message: Edit): Promise<SendResult | undefined> | Promise<void>;
  /** The platform's longest message, in UTF-16 units. A longer reply goes on in a new one. */
  maxLength?: number;
  /** What a message does to a turn that is running. Default: `queue`. */
  midTurn?: "queue" | "supersede";
  /** Keeps each message until it is answered, so that the platform need not. */
  inbox?: Inbox;
  /** How long a subagent may run. Default: 600. */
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
  /** What the user is told when `respond` fails on their message. "" tells them nothing. */
  errorText?: string;
  /** Gets what `respond`, a subagent or the inbox threw. The default logs its name, and no text. */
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
  /** The messages that the turn answers, in order. None in a turn for subagents' results. */
  readonly messages: readonly Incoming[];
  /** Aborted when the turn is stopped, superseded or out of time. Give it to the model call. */
  readonly signal: AbortSignal;
  /**
   * Sends a message before the turn ends.
   *
   * @example
   * await turn.send("On it…", { role: "progress" });
   */
  send(text: string, more?: Omit<Partial<MessageInput>, "id" | "text">): Promise<ToolResult>;
  /**
   * Starts `work` as a subagent, and gives its run's id without waiting for it. The results of a
   * turn's subagents come back together, as the prompt of one later turn.
   *
   * @example
   * await turn.spawn({ label: "flights" }, (signal) => findFlights(signal));
   */
  spawn(subagent: Subagent, work: Work): Promise<string>;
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
 * Returns a subagent's findings. An object is passed on as JSON. `signal` is aborted at its
 * deadline, and by `stop`.
 *
 * @example
 * const work: Work = (signal) => model.run("Find a flight to Lisbon.", signal);
 */
export type Work = (signal: AbortSignal) => Promise<string | object | null | undefined>;

/**
 * Storage for the messages that one process has taken and not yet answered.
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
   * Stops a chat's turn, its queued messages and its subagents, whichever process runs them.
   *
   * @example
   * await bot.stop({ chat: message.chat.id });
   */
  stop(chat: Chat): Promise<void>;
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
