import type { Outgoing, Send, SendResult } from "../index.ts";
import type { Settings } from "./settings.ts";

/**
 * A payload that marks a row as one part of a longer or streamed reply. The service never takes
 * messages with different payloads for repeats, so two parts with the same words both go out.
 */
export function partPayload(): { replyoncePart: string } {
  return { replyoncePart: crypto.randomUUID() };
}

/** The same for a part of a `send`. Unlike a streamed text, no later turn may write over it. */
export function sentPartPayload(): { replyoncePart: string; isSent: true } {
  return { ...partPayload(), isSent: true };
}

function isPart({ payload }: { payload?: unknown }): boolean {
  return typeof payload === "object" && payload !== null && "replyoncePart" in payload;
}

export function isStreamed(row: { payload?: unknown }): boolean {
  return isPart(row) && !("isSent" in Object(row.payload));
}

/** The client's `send`, made of the bot's `post` and `edit`. */
export function platformSend({ channel, post, edit, postSeconds, onError }: Settings): Send {
  /** A call that hung would block its chat, and the recovery of every other chat. */
  async function withDeadline(call: ReturnType<Settings["post"]>): Promise<SendResult | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const overdue = new Promise<never>((_, reject) => {
      const error = new Error(`The platform took over ${postSeconds} seconds.`);
      timer = setTimeout(() => reject(error), postSeconds * 1000);
    });
    const result = await Promise.race([call, overdue]).finally(() => clearTimeout(timer));
    const isId = typeof result === "string" || typeof result === "number";
    return isId ? { platformMessageId: result } : (result ?? undefined);
  }

  async function send(outgoing: Outgoing): Promise<SendResult | undefined> {
    const { to, editsPlatformMessageId: platformMessageId } = outgoing;
    // The outbox covers the whole tenant, and another platform's chat id could be a stranger's here.
    if (to.channelType !== channel) {
      return { state: "failed", error: `This bot serves ${channel}, not ${to.channelType}.` };
    }
    const payload = isPart(outgoing) ? undefined : outgoing.payload;
    const message = { ...outgoing, payload, chat: to.platformId, thread: to.threadId };
    if (outgoing.operation !== "edit") return withDeadline(post(message));
    if (!edit || platformMessageId === undefined) {
      return { state: "failed", error: "That message cannot be edited." };
    }
    return withDeadline(edit({ ...message, platformMessageId }));
  }

  // A failed send makes no call throw, so the bot's owner would otherwise never see it in a log.
  return async (outgoing) => {
    try {
      const result = await send(outgoing);
      if (result?.state === "failed") onError(new Error(`A send failed: ${result.error ?? ""}`));
      return result;
    } catch (error) {
      onError(error);
      throw error;
    }
  };
}
