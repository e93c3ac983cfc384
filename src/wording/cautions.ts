import type { Caution } from "../../schema/timeline.ts";
import { type EntryNote, warning } from "./phrase.ts";

export const CAUTIONS: Record<Caution, string> = {
  "made-good": "The user has had this since, in another message. A release would be a second copy.",
  "already-said": "The chat was judged to have what it needs of this, so a release may repeat it.",
  "may-have-arrived": "The first send may have arrived. Look in the chat before you send it again.",
  "owed-again": "The agent was asked to tell this result again, so the user may get it twice.",
  "other-answer": "The user's message may have had another answer, and this would be a second.",
  superseded: "This is out of date, so it may mislead the user.",
  cancelled: "This work was cancelled, so the user may not want it.",
  "for-subagent": "This was written for another agent, and not for the user.",
  "for-someone-else": "The agent addressed this to someone whom it named. Make sure of the chat.",
  "error-report": "This is an error report, and was not written for the user.",
  "for-parent": "Findings are written for the parent agent, and not for the user. Read them first.",
  "not-a-reply": "This may not have been written for the user. Read it first.",
};

/** These apply to most texts of their kind, or repeat the reason for which a text was withheld. */
const ROUTINE: Caution[] = [
  "already-said",
  "other-answer",
  "for-someone-else",
  "for-parent",
  "not-a-reply",
];

export function cautionNotes(cautions: Caution[]): EntryNote[] {
  return cautions.map((caution) => warning(CAUTIONS[caution] ?? caution));
}

/** The cautions to show in a timeline. The others wait until a release is being confirmed. */
export function unusual(cautions: Caution[]): Caution[] {
  return cautions.filter((caution) => !ROUTINE.includes(caution));
}
