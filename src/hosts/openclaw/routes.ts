import type { Route } from "../../client/index.ts";

const KIND_OF_CHAT = /^(channel|chat|direct|dm|group|user):/;

export interface ChannelAddress {
  channel?: string;
  accountId?: string;
  to?: string;
  threadId?: string | number;
}

/**
 * One route for each of OpenClaw's spellings: `7001`, `telegram:7001`, `-100:topic:5`, or `C12` in
 * one hook and `channel:c12` in another. The same id under another bot account is another chat.
 */
export function routeOf({ channel, accountId, to, threadId }: ChannelAddress): Route | undefined {
  if (!channel || !to) return undefined;
  const channelType = channel.toLowerCase();
  const target = withoutPrefix(to.toLowerCase(), `${channelType}:`).replace(KIND_OF_CHAT, "");
  const [chat, topic] = target.split(":topic:");
  // A turn with no chat has the channel's name in its place.
  if (!chat || chat === channelType) return undefined;
  const platformId = accountId && accountId !== "default" ? `${accountId}/${chat}` : chat;
  return { channelType, platformId, threadId: topic ?? threadId?.toString() };
}

function withoutPrefix(text: string, prefix: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : text;
}
