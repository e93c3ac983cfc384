// Which of a model's texts is its answer, where it wrote some before its tool calls.
import { defaultPolicy } from "../../../schema/constants.ts";
import { isAnswer } from "../../judge/ending/answer.ts";
import { hasSubstance } from "../../judge/ending/substance.ts";
import { type ParsedText, parseText } from "../../text/clean.ts";

/** A text of this many characters is an answer in its own right, and no mere remark. */
const FULL_ANSWER = 200;
const LEADS_IN = /[:：]$/;
const SENTENCE_BREAK = /(?<=[.!?])\s+|(?<=[。！？])|\n+/;

/** A text that stood before a tool call. */
export interface Earlier {
  text: string;
  /** The call started a subagent, so even "On it." is worth saying. */
  spawns: boolean;
}

/**
 * A text before a tool call is mostly a working note, and `last` is the answer. But a model may also
 * answer, and then save something or turn to a second request. Such an answer is put back.
 */
export function answerOf(earlier: Earlier[], last: string): string {
  const answers = answersAmong(earlier, last);
  if (answers.length === 0) return last;
  return [...answers, ...(visible(last).text === "" ? [] : [last])].join("\n\n");
}

/** The earlier texts that the user needs besides `last`, which is a final text or a message. */
export function answersAmong(earlier: Earlier[], last: string): string[] {
  const ending = visible(last);
  const said = earlier
    .map((one) => ({ ...one, words: visible(one.text).text }))
    .filter(({ words }) => words !== "");
  const latest = said.at(-1);
  const isSilent = ending.text === "" && ending.hasToken;
  const endsWithNews = hasSubstance(ending.text, "");

  // The less that the model ends with, the more likely it is that it has answered already.
  const short = said.findLast((one) => {
    const { words, spawns } = one;
    const isLatest = one === latest;
    if (ending.text === "" && isLatest && spawns) return true;
    if (isSilent) return isLatest && isWholeAnswer(words);
    if (ending.text === "" && isLatest && isStatement(words)) return true;
    if (!endsWithNews) return tells(words);
    return isLatest && ending.text.length < FULL_ANSWER && isWholeAnswer(words);
  });
  const isLong = (words: string): boolean =>
    !isSilent && words.length >= FULL_ANSWER && tells(words);
  const answers = said
    .filter((one) => (one === short || isLong(one.words)) && !ending.text.includes(one.words))
    .map(({ text }) => text.trim());
  return [...new Set(answers)];
}

function visible(text: string): ParsedText {
  const parsed = parseText(text, { silentTokens: defaultPolicy.silentTokens, messageTags: false });
  return { ...parsed, text: parsed.text.trim() };
}

/** It is no promise, progress note or lead-in. "Yes." is one. */
function isStatement(text: string): boolean {
  return !LEADS_IN.test(text) && isAnswer({ text, kind: "chat", hasFiles: false });
}

function isWholeAnswer(text: string): boolean {
  return isStatement(text) && hasSubstance(text, "");
}

/** Some of it is an answer: "It ships on Friday. Let me note that down." */
function tells(text: string): boolean {
  return text.split(SENTENCE_BREAK).some((sentence) => isWholeAnswer(sentence));
}
