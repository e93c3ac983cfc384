// Decisions in plain words, for the page and the command. This file imports only types, so both can
// load it.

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
    "The round had already replied, so this was taken for the agent's note to itself.",
  ],
  "no-origin": ["No chat to reply to", "The round did not come from a user's chat."],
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
    "The parent never told this result, even when asked, and this host sends only its own text.",
  ],
  silent: ["Nothing to say", "The text was empty, hidden or only a silent token."],
  nudged: ["Set aside", "The policy asks the model to wrap bare text, so this was kept meanwhile."],
  hidden: ["Hidden", "A tag was left open or never opened, so this was taken for reasoning."],
  cancelled: ["Cancelled", "The round or the run was cancelled, so nothing more of it is sent."],
  untold: ["Not told", "The parent did not tell this result, and the policy sends no fallback."],
  declined: ["Declined", "The parent was asked for this result, and held that it had told it."],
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
    "Other runs of its group were still at work, and the user is to get one combined answer.",
  ],
  overdue: [
    "Announced as overdue",
    "The run had not reported by its deadline, so the parent was asked to say so.",
  ],
  "already-summarised": [
    "Announce skipped, as summarised",
    "Going by their wording, replies sent after the run ended had summarised these findings.",
  ],
  "round-open": ["Announce held", "The parent was mid-turn, and might have been about to say it."],
  internal: ["Announced to an agent", "Another agent was waiting for this result."],
  failed: ["Failure announced", "The run did not end well, and that is never skipped."],
  "no-findings": ["Announced with no findings", "The run said nothing, but its parent must wake."],
  "already-delivered": ["Announce skipped", "The parent's replies already held these findings."],
  "partly-delivered": [
    "Announced in part",
    "The user had some of the findings, so the parent was asked for what is missing.",
  ],
  "not-delivered": ["Announced", "The user did not have the findings, so the parent was asked."],
};

const others: Record<string, LabelAndWhy> = {
  message: ["Sent mid-turn", "The agent sent this with its send tool."],
  block: ["Message block", "The agent addressed this in a <message> block."],
  bare: ["Bare reply", "No answer had been sent, so the turn's own text became the reply."],
  reply: ["Final reply", "This host has no message blocks, so the turn's own text is its reply."],
  fallback: ["Sent for the parent", "The parent did not pass this result on, so replyonce did."],
  release: ["Released", "This had been withheld, and was released."],
  nudge: ["Nudged", "The host was asked to run the model once more."],
  told: [
    "Judged to be told",
    "The parent's replies were judged to give the user this result. That can be wrong.",
  ],
  untold: ["Result not told", "The parent's turn ended without giving the user this result."],
  unverified: [
    "Silence accepted",
    "No reply was found to tell this result, but the run or the policy calls for none.",
  ],
  "parent-completed": ["Passed to its parent", "The parent run finished after it had this result."],
  cancel: ["Cancel", "The host cancelled a round or some runs."],
  dismissed: ["Dismissed", "An item was taken off the attention list."],
  "receipt-retry": [
    "Retry asked for",
    "The platform did not take a message, and it will be offered again.",
  ],
  "offered-again": ["Offered again", "A message had no receipt, so the outbox handed it out."],
  unconfirmed: ["Never confirmed", "A message had no receipt after three offers from the outbox."],
  abandoned: ["Announce abandoned", "No round dealt with it after three offers from the outbox."],
  "receipt-delivered": ["Delivery confirmed", "The platform took the message."],
  "receipt-failed": ["Send failed", "The host gave up, so the message no longer counts as said."],
  "receipt-unknown": ["Delivery in doubt", "The host cannot tell whether the message arrived."],
};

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
