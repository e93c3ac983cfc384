import type { Send, SendResult } from "../sending/types.ts";
import type { Settings } from "./settings.ts";

/** The client's `send`, made of the bot's `post` and `edit`. */
export function platformSend({ channel, post, edit, postSeconds, onError }: Settings): Send {
  /** A call that hung would block its chat. */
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

  async function send(...[outgoing]: Parameters<Send>): Promise<SendResult | undefined> {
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
