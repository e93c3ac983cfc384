// The notes on messages and on withheld texts.
import type { MessageEntry, WithheldEntry } from "../../schema/timeline.ts";
import { shorten } from "../text/shorten.ts";
import { doubtsAbout } from "./grounds.ts";
import type { Lookup } from "./lookup.ts";
import { dismissalNotes, type EntryNote, listOf, notes, runList, warning } from "./phrase.ts";
import { type Explanation, explainWithheld } from "./reasons.ts";

const QUOTED_LENGTH = 60;

/**
 * For a message that failed or is in doubt, warns of what was decided on the belief that it
 * arrived.
 */
function atStake({ id, state, tells }: MessageEntry, lookup: Lookup): EntryNote[] {
  const texts = lookup.withheldOn(id).map(({ text }) => ({ name: shorten(text, QUOTED_LENGTH) }));
  const kept = texts.length > 0 ? [warning("Still withheld because of it: ", listOf(texts))] : [];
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

export function messageNotes(row: MessageEntry, lookup: Lookup): EntryNote[] {
  const { retryAt } = row;
  return [
    ...notes(retryAt && ["It will be tried again on ", { time: retryAt }, "."]),
    ...reopenedNotes(row),
    ...(row.missing ? atStake(row, lookup) : []),
    ...dismissalNotes(row),
  ];
}

/** A twin's text is withheld whatever its words, so it need not be a repeat. */
export function whyWithheld({ reason, rule }: WithheldEntry): Explanation {
  const explained = explainWithheld(reason);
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
