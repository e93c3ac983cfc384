import type { Route } from "../../../schema/message.ts";
import { Recent } from "../recent.ts";
import type { Id } from "../types.ts";
import type { BotContext } from "./context.ts";
import type { TurnOutcome } from "./turn.ts";
import type { Chat, Incoming } from "./types.ts";

export interface Place {
  session: string;
  origin: Route;
}

/** Each chat, and each thread in it, is a session of its own. */
export function placeOf(channel: string, { chat, thread }: Chat): Place {
  const platformId = exactId("chat", chat);
  const threadId = (thread ?? "") === "" ? undefined : exactId("thread", thread);
  // Escaped, so that chat "a:b" never shares a session with thread "b" of chat "a".
  const names = [channel, platformId, threadId].flatMap((name) => name ?? []);
  const session = names.map((name) => name.replace(/[%:]/g, encodeURIComponent)).join(":");
  return { session, origin: { channelType: channel, platformId, threadId } };
}

function exactId(name: string, id: Id | undefined): string {
  if (typeof id === "number" ? Number.isSafeInteger(id) : id) return String(id);
  throw new TypeError(`replyonce: a message's ${name} must be a string or a safe integer`);
}

/** Takes each message in once, and keeps it in the inbox until its turn is over. */
export class Intake {
  readonly #context: BotContext;
  readonly #answer: (place: Place, message: Incoming) => Promise<TurnOutcome>;
  /** What `take` returned, by message. The service cannot spot a repeat of a queued message, or any in an outage. */
  readonly #taken = new Recent<Promise<void> | undefined>();

  constructor(
    context: BotContext,
    answer: (place: Place, message: Incoming) => Promise<TurnOutcome>,
  ) {
    this.#context = context;
    this.#answer = answer;
  }

  /** Resolves when a crash can no longer lose the message. */
  async take(message: Incoming): Promise<void> {
    const { channel, inbox, onError } = this.#context.settings;
    const place = placeOf(channel, message);
    const id = exactId("id", message.id);
    if (typeof message.text !== "string") throw new TypeError("replyonce: a message needs a text");
    const earlier = this.#taken.get(place.session, id);
    if (earlier) return earlier;

    const key = `${place.session}:${id}`;
    const stored = inbox && Promise.resolve().then(() => inbox.put(key, message));
    const answered = this.#answer(place, message).then(async (outcome) => {
      await Promise.allSettled([stored]);
      if (outcome === "failed") this.#taken.set(place.session, id, undefined);
      await Promise.resolve()
        .then(() => inbox?.delete(key))
        .catch(onError);
    });
    this.#context.track(answered);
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

  /** Takes in again what this process had not answered when it last ended. */
  async resume(): Promise<void> {
    for (const message of (await this.#context.settings.inbox?.list()) ?? []) {
      this.#context.track(this.take(message));
    }
  }
}
