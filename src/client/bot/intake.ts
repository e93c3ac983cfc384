import { Recent } from "../recent.ts";
import type { BotContext } from "./context.ts";
import type { Conversation } from "./conversation.ts";
import { exactId, joinNames, type Place, placeOf } from "./place.ts";
import type { Incoming, Notification } from "./types.ts";

/** Several bots may share an inbox. An entry from version 0.2 has no `bot`, and no name in its key. */
type Entry = Incoming & { bot?: string; notification?: Notification };

/** Takes each message in once, and keeps messages and notifications in the inbox until their turn is over. */
export class Intake {
  readonly #context: BotContext;
  readonly #conversationAt: (place: Place) => Conversation;
  /** What `take` returned, by message. The service cannot spot a repeat of a queued message, or any in an outage. */
  readonly #taken = new Recent<Promise<void>>();
  /** What the last process left comes before any new message. */
  readonly #resumed: Promise<void>;

  constructor(context: BotContext, conversationAt: (place: Place) => Conversation) {
    this.#context = context;
    this.#conversationAt = conversationAt;
    this.#resumed = this.#resume().catch(context.settings.onError);
    context.track(this.#resumed);
  }

  /** Carries out the bot's calls in the order in which they were made, after what the inbox held. */
  async inOrder<T>(call: () => Promise<T>): Promise<T> {
    if (this.#context.settings.inbox) await this.#resumed;
    return call();
  }

  /** Resolves when a crash can no longer lose the message. */
  async take(given: Incoming): Promise<void> {
    const { host } = this.#context.settings;
    const hasContent = (given.files?.length ?? 0) > 0 || given.data !== undefined;
    const text = given.text ?? (hasContent ? "" : undefined);
    if (typeof text !== "string") throw new TypeError("replyonce: a message needs a text");
    return this.inOrder(() => this.#take({ ...given, text, bot: host }, true));
  }

  async notify({ chat, thread, prompt, text, ...more }: Notification): Promise<void> {
    if ((typeof prompt === "string") === (typeof text === "string")) {
      throw new TypeError("replyonce: a notification needs either a prompt or a text");
    }
    const id = exactId("notification's id", more.id);
    const notification = { ...more, id, chat, thread, prompt, text: text ?? undefined };
    const entry = { id, chat, thread, text: "", notification, bot: this.#context.settings.host };
    return this.inOrder(() => this.#notify(entry, notification, true));
  }

  #take(entry: Entry, isNew: boolean): Promise<void> {
    const { bot: _, ...message } = entry;
    const place = placeOf(this.#context.settings, message);
    const id = exactId("message's id", message.id);
    const earlier = this.#taken.get(place.session, id);
    if (earlier) return earlier;

    const turn = this.#conversationAt(place)
      .answer(message)
      .then((outcome) => outcome === "failed" && this.#taken.delete(place.session, id));
    const { isSafe } = this.#keep(entry, isNew, id, turn);
    this.#taken.set(place.session, id, isSafe);
    return isSafe;
  }

  #notify(entry: Entry, notification: Notification, isNew: boolean): Promise<void> {
    const conversation = this.#conversationAt(placeOf(this.#context.settings, entry));
    // A running turn may be the caller, and would then wait for itself.
    const { isInTurn } = conversation;
    const turn = conversation.notify(notification);
    const { isSafe, isOver } = this.#keep(entry, isNew, `notify:${notification.id}`, turn);
    return isInTurn ? isSafe : isOver;
  }

  /** Keeps an entry in the inbox until its turn is over. After `isSafe`, a crash cannot lose it. */
  #keep(
    entry: Entry,
    isNew: boolean,
    id: string,
    turn: Promise<unknown>,
  ): { isSafe: Promise<void>; isOver: Promise<void> } {
    const { settings, track } = this.#context;
    const { inbox, name, onError } = settings;
    const { channelType, platformId, threadId } = placeOf(settings, entry).origin;
    const key = `${joinNames(entry.bot && name, channelType, platformId, threadId)}:${id}`;
    const stored = inbox && Promise.resolve().then(() => isNew && inbox.put(key, entry));
    const isOver = Promise.allSettled([turn, stored])
      .then(async () => void (await inbox?.delete(key)))
      .catch(onError);
    track(isOver);
    // Where the inbox fails, the platform must keep the message until it is answered.
    const isSafe = (stored ?? isOver).then(
      () => undefined,
      (error) => {
        onError(error);
        return isOver;
      },
    );
    return { isSafe, isOver };
  }

  async #resume(): Promise<void> {
    const { inbox, host } = this.#context.settings;
    const entries: Entry[] = (await inbox?.list()) ?? [];
    for (const entry of entries.filter(({ bot = host }) => bot === host)) {
      if (entry.notification) void this.#notify(entry, entry.notification, false);
      else void this.#take(entry, false);
    }
  }
}
