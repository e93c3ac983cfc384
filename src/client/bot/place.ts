import type { Route } from "../../../schema/message.ts";
import type { Id } from "../types.ts";
import type { Chat } from "./types.ts";

export interface Place {
  session: string;
  origin: Route;
}

/** Joins names with ":". They are escaped, so that chat "a:b" is never thread "b" of chat "a". */
export function joinNames(...names: (string | undefined)[]): string {
  return names.flatMap((name) => name?.replace(/[%:]/g, encodeURIComponent) ?? []).join(":");
}

/** Each chat, and each thread in it, is a session of its own for each bot. */
export function placeOf(bot: { name: string; channel: string }, { chat, thread }: Chat): Place {
  const platformId = exactId("chat", chat);
  const threadId = (thread ?? "") === "" ? undefined : exactId("thread", thread);
  return {
    session: joinNames(bot.name, bot.channel, platformId, threadId),
    origin: { channelType: bot.channel, platformId, threadId },
  };
}

export function exactId(name: string, id: Id | undefined): string {
  if (typeof id === "number" ? Number.isSafeInteger(id) : id) return String(id);
  throw new TypeError(`replyonce: the ${name} must be a string or a safe integer`);
}
