// Where a prompt comes from, and where a reply is seen.
import type { Route } from "../../../schema/message.ts";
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
  const chat = attributes.find(([, name]) => name === session.query.chatField);
  return routeTo(session, chat?.[2]);
}

export function showsFinalText({ query }: ClaudeSession): boolean {
  return query.finalText ? query.finalText === "shown" : query.chatField === undefined;
}
