// A topic is what a scheduled text is about, such as one sensor. Each chat has a latest text for it.
import type { Route } from "../../../schema/message.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { STANDING } from "./evidence.ts";
import { replyWith } from "./parts.ts";
import { type MessageContent, sameContent } from "./repeats.ts";
import type { Grounds } from "./wording.ts";

const QUIET_SECONDS = 24 * 3600;
export const REPEATS_TOPIC = "repeats-topic";

interface Topical {
  topic?: string;
  quietSeconds?: number;
}

function keyOf(topic: string, { channelType, platformId, threadId }: Route): string {
  return JSON.stringify([channelType, platformId, threadId ?? null, topic]);
}

/** Only the same words count. A shorter or reworded alert may be the news that something changed. */
export function repeatsTopic(
  draft: Draft,
  { topic, quietSeconds = QUIET_SECONDS }: Topical,
  message: MessageContent,
): Grounds | undefined {
  if (topic === undefined) return undefined;
  const first = draft.recall("messages", draft.find("topics", keyOf(topic, message.to))?.row);
  if (!first || draft.now - first.at >= quietSeconds * 1000) return undefined;
  const latest = replyWith(draft, first);
  const isRepeat = latest && STANDING.includes(latest.state) && sameContent(draft, latest, message);
  return isRepeat ? { rule: REPEATS_TOPIC, replies: [latest] } : undefined;
}

export function noteTopic(draft: Draft, { topic }: Topical, [first]: MessageRecord[]): void {
  if (topic === undefined || !first || first.role === "progress") return;
  const id = keyOf(topic, first.to);
  draft.find("topics", id);
  draft.put("topics", { id, row: first.id });
}
