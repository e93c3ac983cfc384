import { Recent } from "../recent.ts";
import type { BotContext } from "./context.ts";
import { exactId, joinNames, type Place, placeOf } from "./place.ts";
import type { TurnOutcome } from "./turn.ts";
import type { Incoming } from "./types.ts";

type Answer = (place: Place, message: Incoming) => Promise<TurnOutcome>;

/** Several bots may share an inbox. An entry from version 0.2 has no `bot`, and no name in its key. */
type Entry = Incoming & { bot?: string };

/** Takes each message in once, and keeps it in the inbox until its turn is over. */
export class Intake {
  readonly #context: BotContext;
  readonly #answer: Answer;
  /** What `take` returned, by message. The service cannot spot a repeat of a queued message, or any in an outage. */
  readonly #taken = new Recent<Promise<void> | undefined>();
  /** What the last process left comes before any new message. */
  readonly #resumed: Promise<void>;

  constructor(context: BotContext, answer: Answer) {
    this.#context = context;
    this.#answer = answer;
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
    const { inbox, host } = this.#context.settings;
    const hasContent = (given.files?.length ?? 0) > 0 || given.data !== undefined;
    const message = { ...given, text: given.text ?? (hasContent ? "" : undefined) };
    if (typeof message.text !== "string") throw new TypeError("replyonce: a message needs a text");
    const store = (key: string): unknown => inbox?.put(key, { ...message, bot: host } as Entry);
    return this.inOrder(() => this.#take(message, store));
  }

  #take(
    entry: Entry,
    store: (key: string) => unknown,
    name = this.#context.settings.name,
  ): Promise<void> {
    const { settings, track } = this.#context;
    const { inbox, onError } = settings;
    const { bot: _, ...message } = entry;
    const place = placeOf(settings, message);
    const id = exactId("message's id", message.id);
    const earlier = this.#taken.get(place.session, id);
    if (earlier) return earlier;

    const { channelType, platformId, threadId } = place.origin;
    const key = `${joinNames(name || undefined, channelType, platformId, threadId)}:${id}`;
    const stored = inbox && Promise.resolve(key).then(store);
    const answered = this.#answer(place, message).then(async (outcome) => {
      await Promise.allSettled([stored]);
      if (outcome === "failed") this.#taken.set(place.session, id, undefined);
      await Promise.resolve()
        .then(() => inbox?.delete(key))
        .catch(onError);
    });
    track(answered);
    // Where the inbox fails, the platform must keep the message until it is answered.
    const isSafe = (stored ?? answered).then(
      () => undefined,
      (error) => {
        onError(error);
        return answered;
      },
    );
    this.#taken.set(place.session, id, isSafe);
    return isSafe;
  }

  async #resume(): Promise<void> {
    const { inbox, host, name } = this.#context.settings;
    const entries: Entry[] = (await inbox?.list()) ?? [];
    for (const entry of entries.filter(({ bot = host }) => bot === host)) {
      void this.#take(entry, () => undefined, entry.bot ? name : "");
    }
  }
}
