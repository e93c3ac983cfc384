// Passes replies to the judge as texts, and maps the indexes in its answers back to replies.
import type { Policy } from "../../../schema/policy.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import type { Ruling, SentText } from "../../judge/judge.ts";
import type { CleanOptions } from "../../text/clean.ts";
import type { Draft } from "../draft.ts";
import type { Reply } from "./replies.ts";

/** Why something was decided: the rule's name, and the replies that show that it applies. */
export interface Grounds {
  rule: string;
  replies: Reply[];
}

/** The rule on a row whose text had an echo of the service's prompt taken out. */
export const BESIDE_ECHO = "beside-echo";

export function cleaning({ silentTokens, hiddenTags, replyRule }: Policy): CleanOptions {
  return { silentTokens, hiddenTags, messageTags: replyRule !== "never" };
}

export function groundsOf({ rule, evidence }: Ruling, replies: readonly Reply[]): Grounds {
  return { rule, replies: evidence.flatMap((index) => replies[index] ?? []) };
}

export function textsOf(rows: readonly MessageRecord[]): string[] {
  return rows.map((row) => row.text);
}

export function asSentText({ text, kind, files, payload }: MessageRecord): SentText {
  // A message that has only a payload, such as buttons, is judged as a card.
  const isCard = payload !== null && text.trim() === "";
  const shown = kind === "system" ? "chat" : kind;
  return { text, kind: isCard ? "card" : shown, hasFiles: files.length > 0 };
}

export function coveredBy(draft: Draft, text: string, replies: Reply[]): Grounds | undefined {
  const ruling = replies.length > 0 ? draft.judge.covers(text, textsOf(replies)) : undefined;
  return ruling && groundsOf(ruling, replies);
}

/** Whether a reply is more than an acknowledgement or a progress note. */
export function isAnswer(draft: Draft, row: MessageRecord): boolean {
  return row.role ? row.role === "final" : draft.judge.isAnswer(asSentText(row));
}
