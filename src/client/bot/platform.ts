import { secondsToNextTry, withTry } from "../../decide/sending/retries.ts";
import { attempt, pause } from "../sending/attempt.ts";
import { receiptOf } from "../sending/results.ts";
import type { Outgoing, Receipt, Send } from "../sending/types.ts";
import type { BotContext } from "./context.ts";
import { joinNames } from "./place.ts";
import type { Settings } from "./settings.ts";
import type { Edit } from "./types.ts";

/** `close` waits for these, so they cannot go on for an hour as a row's do. */
const REWRITE_TRIES = 4;

/** The client's `send`, made of the bot's `post` and `edit`. */
export function platformSend(settings: Settings, track: BotContext["track"]): Send {
  const { channel, post, edit, postSeconds, onError } = settings;
  /** The messages that have an edit under way, each with the latest that was asked for. */
  const editing = new Map<string, { latest: Edit; calls: number }>();

  /** A call that hung would block its chat. */
  function withDeadline(call: unknown): Promise<Receipt> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const overdue = new Promise<never>((_, reject) => {
      const error = new Error(`The platform took over ${postSeconds} seconds.`);
      timer = setTimeout(() => reject(error), postSeconds * 1000);
    });
    const answered = Promise.resolve(call).then((result) => {
      const isId = typeof result === "string" || typeof result === "number";
      return receiptOf(isId ? { platformMessageId: result } : result);
    });
    return Promise.race([answered, overdue]).finally(() => clearTimeout(timer));
  }

  /** An edit that outlasts its deadline can land on a later one, which is then written again. */
  async function editInOrder(message: Edit): Promise<unknown> {
    const key = joinNames(message.chat, message.platformMessageId);
    const state = editing.get(key) ?? { latest: message, calls: 0 };
    editing.set(key, Object.assign(state, { latest: message, calls: state.calls + 1 }));
    const release = (): void => {
      if (--state.calls === 0) editing.delete(key);
    };
    try {
      return await edit?.(message);
    } finally {
      const { text, payload } = state.latest;
      if (text === message.text && payload === message.payload) release();
      else track(rewrite(state).finally(release));
    }
  }

  async function rewrite(state: { latest: Edit }): Promise<void> {
    let tries = { at: Date.now(), retries: 0, doubts: 0 };
    for (let left = REWRITE_TRIES - 1; ; left--) {
      // A platform that honours idempotency keys would ignore the same id.
      const receipt = await attempt(send, { ...state.latest, id: newSendId() });
      const seconds = secondsToNextTry(tries, receipt, Date.now());
      if (seconds === undefined) return;
      if (left === 0 || seconds > postSeconds) throw new Error("A message may show an old text.");
      tries = withTry(tries, receipt);
      await pause(seconds);
    }
  }

  async function call(outgoing: Outgoing): Promise<Receipt> {
    const { to, editsPlatformMessageId: platformMessageId } = outgoing;
    // A tool's message may name any route, and another platform's chat id could be a stranger's here.
    if (to.channelType !== channel) {
      return { state: "failed", error: `This bot serves ${channel}, not ${to.channelType}.` };
    }
    const message = { ...outgoing, chat: to.platformId, thread: to.threadId };
    if (outgoing.operation !== "edit") return withDeadline(post(message));
    if (!edit || platformMessageId === undefined) {
      return { state: "failed", error: "That message cannot be edited." };
    }
    return withDeadline(editInOrder({ ...message, platformMessageId }));
  }

  // A failed send makes no call throw, so the bot's owner would otherwise never see it in a log.
  async function send(outgoing: Outgoing): Promise<Receipt> {
    try {
      const receipt = await call(outgoing);
      if (receipt.state === "failed") onError(new Error(`A send failed: ${receipt.error ?? ""}`));
      return receipt;
    } catch (error) {
      onError(error);
      throw error;
    }
  }

  return send;
}

/** For a send that has no row. It is as short as the service's ids, so that it fits Discord's nonce. */
export function newSendId(): string {
  return crypto.randomUUID().slice(-23);
}
