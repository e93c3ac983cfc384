// The attention list's items, in plain words.
import type { AttentionItem, AttentionKind } from "../../schema/attention.ts";
import { type Explanation, explainWithheld } from "./reasons.ts";

export const KINDS: Record<AttentionKind, Explanation> = {
  failed: { label: "Send failed", why: "A reply did not arrive, and nothing has made that good." },
  unknown: { label: "Send in doubt", why: "A reply may not have arrived. Look in the chat." },
  withheld: { label: "Text withheld", why: "A text was kept from its user." },
  abandoned: {
    label: "Result abandoned",
    why: "A subagent's result was offered three times, and no round dealt with it.",
  },
  unanswered: {
    label: "Unanswered",
    why: "A round took in a user's message, and that message has had no answer.",
  },
};

const REASONS: Record<string, string> = {
  stuck: "A reply has waited an hour to be sent. Its host may be down, or the chat out of reach.",
  "chat-refuses": "Every reply that told a subagent's result failed, as when a bot is blocked.",
  interrupted: "The turn failed before it answered the user's message.",
  lapsed: "The turn never ended, and the user's message has had no answer. Its host may have died.",
  empty: "The turn ended with nothing to say, and the user's message has had no answer.",
};

export function whyListed({ kind, reason = "" }: Pick<AttentionItem, "kind" | "reason">): string {
  return (kind === "withheld" ? explainWithheld(reason).why : REASONS[reason]) || KINDS[kind].why;
}

/** Why an item was not dismissed, although it is on the list. */
export function changedSince(kind: AttentionKind): string {
  return `Not dismissed: it has changed since it was shown, and is now "${KINDS[kind].label}".`;
}
