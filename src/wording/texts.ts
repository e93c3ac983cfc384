// The notes on messages and on withheld texts.
import type { MessageEntry, WithheldEntry } from "../../schema/timeline.ts";
import { shorten } from "../text/shorten.ts";
import { doubtsAbout } from "./grounds.ts";
import type { Lookup } from "./lookup.ts";
import { dismissalNotes, type EntryNote, listOf, notes, runList, warning } from "./phrase.ts";
import { type Explanation, explain, explainWithheld } from "./reasons.ts";

const QUOTED_LENGTH = 60;

/**
 * For a message that failed or is in doubt, warns of what was decided on the belief that it
 * arrived.
 */
function atStake({ state, tells, withheld }: MessageEntry): EntryNote[] {
  const texts = withheld?.openings.map((text) => ({ name: shorten(text, QUOTED_LENGTH) }));
  const kept = texts
    ? [warning("Still withheld because of it: ", listOf(texts, withheld?.count))]
    : [];
  if (state === "failed" || tells.length === 0) return kept;
  return [warning("It still counts as telling the result of ", runList(tells), "."), ...kept];
}

/** It is a warning only for as long as the message is missing. After that it is history. */
function reopenedNotes({ reopened, operation, state, missing }: MessageEntry): EntryNote[] {
  if (reopened.length === 0) return [];
  const failure = state === "failed" ? "Its failure" : "It failed at first, which";
  const cause = operation === "edit" && state !== "failed" ? "This edit" : failure;
  const text = [cause, " made the result of ", runList(reopened), " owed again."];
  return [{ text, isWarning: missing }];
}

/** Where a message came from. An apology is a fallback too, but stands in for no parent. */
export function explainSource({
  source,
  rule,
}: Pick<MessageEntry, "source" | "rule">): Explanation {
  if (source === "sent") return { label: "Sent by the host", why: "" };
  return explain(rule === "apology" ? rule : source);
}

export const DRAFT = "This showed a reply while it was being written, and is no reply itself.";
export const IN_LINE = "It is in its chat's line, where messages go out one at a time.";

export function explainDropped({ source }: MessageEntry): Explanation {
  const cause =
    source === "release" ? "the same text had reached the chat" : "a later edit replaced it";
  return { label: "Not sent", why: `It was dropped before any try, since ${cause}.` };
}

export function messageNotes(row: MessageEntry, lookup: Lookup): EntryNote[] {
  const { retryAt, madeGoodBy, state, missing } = row;
  return [
    ...notes(
      madeGoodBy &&
        (lookup.isPending(madeGoodBy)
          ? ["It is replaced by ", { message: madeGoodBy }, ", which is not known to have arrived."]
          : ["It was made good by ", { message: madeGoodBy }, "."]),
      retryAt && ["Its next try is due on ", { time: retryAt }, "."],
    ),
    ...(state === "pending" && missing
      ? [warning("It has waited for over an hour. Its host may be down.")]
      : []),
    ...reopenedNotes(row),
    ...(row.missing ? atStake(row) : []),
    ...dismissalNotes(row),
  ];
}

/** Under these two rules a text need not be a repeat, although its reason may say so. */
export function whyWithheld({ reason, rule }: WithheldEntry): Explanation {
  const explained = explainWithheld(reason);
  if (rule === "model-not-needed") {
    return {
      ...explained,
      why: "A model judged that the chat did not need this. That can be wrong.",
    };
  }
  if (rule !== "twin") return explained;
  return { ...explained, why: "The user would have had two answers to one message." };
}

export function withheldNotes(kept: WithheldEntry, lookup: Lookup): EntryNote[] {
  if (kept.releasedAs !== undefined) return [];
  return [
    ...doubtsAbout(kept.evidence, lookup, "The user may have neither that nor this."),
    ...dismissalNotes(kept),
  ];
}
