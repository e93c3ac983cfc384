// Where a prompt comes from, and where a reply is seen.
import type { Route } from "../../../schema/message.ts";
import { chatIn } from "./arguments.ts";
import type { ClaudeSession } from "./session.ts";

const CHANNEL_TAG = /^\s*<channel((?:\s+[\w-]+="[^"]*")*)\s*>/;
const ATTRIBUTE = /([\w-]+)="([^"]*)"/g;

/**
 * The route to a chat. With no chat, the user reads in Claude Code itself, so the session's id is
 * used.
 */
export function routeTo(session: ClaudeSession, chat?: string): Route {
  return { channelType: "claude-code", platformId: chat || session.id };
}

export function isChat(session: ClaudeSession, route: Route): boolean {
  return route.platformId !== session.id;
}

/** A prompt names its chat as a channel's message does: `<channel chat_id="7001">…`. */
export function originOf(session: ClaudeSession, prompt: string): Route {
  const attributes = [...(CHANNEL_TAG.exec(prompt)?.[1] ?? "").matchAll(ATTRIBUTE)];
  const fields = Object.fromEntries(attributes.map(([, name, value]) => [name, value]));
  return routeTo(session, chatIn(fields, session.query)?.text);
}

/**
 * Whether chats must be told apart. Until a prompt has named one, the session is one conversation,
 * whichever chat its sends go to.
 */
export async function servesChats(session: ClaudeSession, origin: Route): Promise<boolean> {
  if (session.query.chatField !== undefined || isChat(session, origin)) return true;
  return (await session.chats())?.some((chat) => isChat(session, chat)) ?? false;
}

/** A user in a chat sees only what the send tool sends, if there is one. */
export function showsFinalText(session: ClaudeSession, origin: Route): boolean {
  const { finalText, chatField, sendTool } = session.query;
  if (finalText) return finalText === "shown";
  return chatField === undefined && !(sendTool && isChat(session, origin));
}
