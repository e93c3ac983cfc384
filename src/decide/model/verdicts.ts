// The two questions that the rules put to a model, where one is set. Each returns undefined if
// there is no verdict, and the built-in rules then decide.
import { judgeLimits, type Question, type Verdict } from "../../../schema/judge.ts";
import type { Findings } from "../../judge/judge.ts";
import { shorten } from "../../text/shorten.ts";
import type { Reply } from "../delivery/replies.ts";
import { type Grounds, isAnswer } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";

const SUBJECT_LENGTH = 1_000;

const RULES: Record<Verdict, string> = {
  NEEDED: "model-needed",
  NOT_NEEDED: "model-not-needed",
  TOLD: "model-told",
  NOT_TOLD: "model-not-told",
  UNSURE: "model-unsure",
};

export interface ModelRuling {
  /** The chat has all that it needs. In doubt, it does not. */
  isRedundant: boolean;
  grounds: Grounds;
}

/** Would the chat's readers miss this text, after these replies? */
export function askIfNeeded(draft: Draft, text: string, replies: Reply[]): ModelRuling | undefined {
  return ask(draft, { kind: "needed", text }, replies);
}

/** Have these replies told the user this result? */
export function askIfTold(
  draft: Draft,
  { findings, subject }: Findings,
  replies: Reply[],
): ModelRuling | undefined {
  const question = { text: findings, subject: shorten(subject, SUBJECT_LENGTH) };
  return ask(draft, { kind: "told", ...question }, replies);
}

function ask(
  draft: Draft,
  question: Omit<Question, "replies">,
  replies: Reply[],
): ModelRuling | undefined {
  // The text in question is never cut, because its news may be in the part that was left out.
  if (!draft.hasModel || question.text.length > judgeLimits.characters) return undefined;
  const shown = newestThatFit(replies);
  // An acknowledgement or a progress note tells nothing, so the text after it never waits.
  if (!shown.some((reply) => isAnswer(draft, reply))) return undefined;
  const verdict = draft.verdictOn({ ...question, replies: shown.map(asShown) });
  if (!verdict) return undefined;
  const isRedundant = verdict === "NOT_NEEDED" || verdict === "TOLD";
  return { isRedundant, grounds: { rule: RULES[verdict], replies: shown } };
}

/** It always has the latest reply. Seeing less can only make a text look new. */
function newestThatFit(replies: Reply[]): Reply[] {
  let length = 0;
  const firstLeftOut = replies.findLastIndex(({ text }) => {
    length += text.length;
    return length > judgeLimits.characters;
  });
  return replies.slice(Math.min(firstLeftOut + 1, replies.length - 1));
}

function asShown({ text, kind, files, payload }: Reply): string {
  const hasCard = payload !== null || kind === "card" || kind === "question";
  const marks = `${files.length > 0 ? " [with a file]" : ""}${hasCard ? " [with a card]" : ""}`;
  return shorten(text, judgeLimits.characters) + marks;
}
