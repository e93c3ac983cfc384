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

export function whyListed({ kind, reason }: Pick<AttentionItem, "kind" | "reason">): string {
  return (kind === "withheld" && reason && explainWithheld(reason).why) || KINDS[kind].why;
}

/** Why an item was not dismissed, although it is on the list. */
export function changedSince(kind: AttentionKind): string {
  return `Not dismissed: it has changed since it was shown, and is now "${KINDS[kind].label}".`;
}
