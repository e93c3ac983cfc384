// Signs, in a reply's own words, that it does not simply assert the text that it repeats.
import type { Cue } from "../languages/language.ts";
import type { Passage, Sentence } from "../read/passage.ts";
import { has, is, type Word } from "../read/words.ts";
import { factsOf } from "./facts.ts";

/** No greeting or introduction is longer than this. */
export const MAX_ASIDE_WORDS = 60;
const WARNING = /[❌❎☐⚠⛔🚫🛑❗❓⏳⌛🚧🤔🤞🔴🟠🟡👎⬆⬇📈📉]/u;

/** Whether an emoji says something of the words beside it that they may not say themselves. */
export function isWarning(text: string): boolean {
  return WARNING.test(text);
}

/** Whether the first word, fillers and emoji aside, has this cue. */
export function opens(words: readonly Word[], cue: Cue): boolean {
  return is(
    words.find(({ isFiller, kind }) => !isFiller && kind !== "emoji"),
    cue,
  );
}

/** How many words stand before a colon or a dash: 2 in "Good news: it works". */
export function labelLength({ words, plain }: Sentence): number {
  const length = words.slice(0, MAX_ASIDE_WORDS).findIndex((word) => word.followsLabel);
  return length === -1 && plain.endsWith(":") ? words.length : Math.max(0, length);
}

export function isInText(word: Word, text: Passage): boolean {
  const { positions } = factsOf(text);
  // A title often has the plural of the text's word.
  return [word.text, word.written, word.text.replace(/s$/, "")].some((key) => positions.has(key));
}

/** Whether the words are nothing but greetings, "good news", decoration and the like. */
export function isFraming(words: readonly Word[]): boolean {
  return words.every(
    (word) =>
      word.isFiller ||
      is(word, "reporting", "courtesy", "joiner", "link", "light", "connective") ||
      (word.kind === "emoji" && !isWarning(word.text)),
  );
}

/** Whether words limit what follows, or give it a verdict, an aim or a figure that the text lacks. */
export function qualifies(words: readonly Word[], text: Passage): boolean {
  const foreign = words.filter((word) => !isInText(word, text));
  return (
    has(words, "doubt") ||
    has(foreign, "intent") ||
    has(withoutRemarks(words), "negation", "condition", "limit") ||
    has(withoutRemarks(foreign), "bad", "aim") ||
    foreign.some((word) => /\d\d/.test(word.text) || isWarning(word.text))
  );
}

/** Whether words deny what came before them, or make an exception to it. */
export function objects(words: readonly Word[]): boolean {
  return has(withoutRemarks(words), "negation", "contrast", "afterthought", "limit", "bad");
}

export function isName({ isCapital, opensClause, text }: Word): boolean {
  return isCapital && !opensClause && text !== "i";
}

/**
 * Leaves out the phrases that only comment, so that "I will wait" is not read as a promise, nor
 * "bad news" as a verdict.
 */
export function withoutRemarks(words: readonly Word[]): Word[] {
  return words.filter((word) => !is(word, "remark"));
}
