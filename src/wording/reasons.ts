// Each reason for a decision, in plain words.

import type { Announce } from "../../schema/announce.ts";
import type { Withheld } from "../../schema/message.ts";

export interface Explanation {
  /** A few words, for a label or a table. */
  label: string;
  /** Whole sentences, for an operator who asks "why?". */
  why: string;
}

type LabelAndWhy = readonly [label: string, why: string];

const withheld: Record<Withheld["reason"], LabelAndWhy> = {
  duplicate: ["Duplicate", "The chat had already been sent what this says."],
  scratchpad: [
    "Scratchpad",
    "This was taken for the agent's note to itself, or for a repeat of the reply that it had made.",
  ],
  "no-origin": ["No chat to reply to", "Its round or run did not come from a user's chat."],
  private: [
    "Private",
    "The policy keeps such text private, as for a scheduled run or a heartbeat.",
  ],
  "unknown-destination": [
    "Unknown destination",
    "The agent addressed this to a name that the host does not know, and no chat is ever guessed.",
  ],
  undeliverable: [
    "Undeliverable",
    "The parent did not tell this result, and this host sends only the parent's own text.",
  ],
  silent: ["Nothing to say", "The text was empty, hidden or only a silent token."],
  nudged: ["Set aside", "The model was nudged to run again, so this was kept meanwhile."],
  hidden: ["Hidden", "A tag was left open or never opened, so this was taken for reasoning."],
  cancelled: ["Cancelled", "The round or the run was cancelled, so nothing more of it is sent."],
  untold: [
    "Not told",
    "The parent did not tell this result. Its findings were written for the parent.",
  ],
  declined: ["Declined", "The parent was asked for this result, and held that it had told it."],
  "model-error": [
    "Model error",
    "This reads as the error of a failed call to the model, so it was not taken for a reply.",
  ],
  "too-many": ["Over the limit", "Its turn had already sent as many messages as one turn may."],
  "late-findings": [
    "Late findings",
    "These came under the id of a result that was already settled.",
  ],
};

const announces: Record<Announce["reason"], LabelAndWhy> = {
  "already-announced": ["Already announced", "A round has already dealt with this result."],
  cancelled: withheld.cancelled,
  superseded: [
    "Superseded",
    "A retry or a later result of the run has taken the place of this one.",
  ],
  "children-running": [
    "Waiting for its helpers",
    "The run had only paused while its own subagents worked, so this may not be its result.",
  ],
  "group-open": [
    "Waiting for its group",
    "It had to wait for other runs of its group, so that the user gets one combined answer.",
  ],
  overdue: [
    "Announced as overdue",
    "The run had not reported by its deadline or renewed its lease, so the parent was told that it had failed.",
  ],
  "already-summarised": [
    "Announce skipped, as summarised",
    "Going by their wording, replies sent after the run ended had summarised these findings.",
  ],
  "round-open": ["Announce held", "The parent was mid-turn, and might have been about to say it."],
  internal: ["Announced to an agent", "Another agent was waiting for this result."],
  failed: ["Failure announced", "The run did not end well, so the parent was prompted."],
  "no-findings": ["Announced with no findings", "The run said nothing, but its parent must wake."],
  "already-delivered": ["Announce skipped", "The parent's replies already held these findings."],
  "partly-delivered": [
    "Announced in part",
    "The replies seemed to hold some of the findings, so the parent was prompted for any others.",
  ],
  "not-delivered": [
    "Announced",
    "No reply was found to hold the findings, so the parent was prompted.",
  ],
};

const others: Record<string, LabelAndWhy> = {
  message: ["Sent mid-turn", "This was sent apart from the turn's final text, as by a send tool."],
  block: ["Message block", "The agent addressed this in a <message> block."],
  bare: [
    "Bare reply",
    "The turn's own text was not taken for a note or a repeat, so it became a reply.",
  ],
  reply: ["Final reply", "This host has no message blocks, so the turn's own text is its reply."],
  fallback: [
    "Sent for the parent",
    "The parent was not seen to pass this result on, so replyonce sent this.",
  ],
  release: ["Released", "This had been withheld or had failed, and was released."],
  nudge: ["Nudged", "The host was asked to run the model once more."],
  told: [
    "Judged to be told",
    "The parent's replies were judged to give the user this result. That can be wrong.",
  ],
  untold: ["Result not told", "No reply of the parent was found to give the user this result."],
  unverified: [
    "Silence accepted",
    "No reply was found to tell this result, but the run or the policy calls for none.",
  ],
  "parent-completed": ["Passed to its parent", "The parent run finished after it had this result."],
  cancel: ["Cancel", "The host cancelled a round or some runs."],
  dismissed: ["Dismissed", "An item was taken off the attention list."],
  "dismissal-undone": ["Dismissal undone", "An item was put back on the attention list."],
  "receipt-retry": [
    "Retry asked for",
    "The platform did not take a message, and it will be offered again.",
  ],
  "offered-again": ["Offered again", "A message was still pending, so the outbox handed it out."],
  unconfirmed: [
    "Never confirmed",
    "A message was given up on, since no receipt came for any of its tries.",
  ],
  abandoned: [
    "Announce abandoned",
    "No round dealt with it after three offers, or every reply that told it failed.",
  ],
  apology: ["Apology", "The turn failed, so its chat was sent the host's error text."],
  "bot-loop": ["Muted", "Only bots had spoken in the chat for several turns, so none was run."],
  "receipt-delivered": ["Delivery confirmed", "The platform took the message."],
  "receipt-failed": ["Send failed", "The message did not arrive, so it no longer counts as said."],
  "receipt-unknown": ["Delivery in doubt", "The host has not confirmed that the message arrived."],
};

/** When a released text goes out. */
export const RELEASE_DELAY = "It goes out when a host next polls the outbox.";

const words = new Map(Object.entries({ ...withheld, ...announces, ...others }));

/**
 * Explains a reason. One that this version does not know, from a newer service, is shown by its
 * name.
 */
export function explain(reason: string): Explanation {
  const [label, why] = words.get(reason) ?? [reason, ""];
  return { label, why };
}

/**
 * Explains a withheld text's reason. `untold` needs this, since it is also a decision's reason,
 * with other words there.
 */
export function explainWithheld(reason: string): Explanation {
  if (!Object.hasOwn(withheld, reason)) return explain(reason);
  const [label, why] = withheld[reason as Withheld["reason"]];
  return { label, why };
}
