// The words that come before a repeated text: a greeting, a heading, "I checked the logs, and".
import type { Passage } from "../read/passage.ts";
import { has, is, sizeOf, type Word } from "../read/words.ts";
import { isFraming, isInText, isName, opens, qualifies } from "./signs.ts";

/** The most unknown words in a lead-in: enough to name a source, and too few to say much else. */
const MAX_STRANGE_WORDS = 2;
const MAX_NAME_WORDS = 3;
/**
 * The longest lead-in that is judged leniently. A longer one could deny what follows, in words that
 * are in no list.
 */
const MAX_LABEL_WORDS = 6;

/**
 * Whether words only introduce the text. "Here is what came back" does. "To check" and "Yesterday's
 * run" do not, since they change what it means.
 */
export function introduces(words: readonly Word[], text: Passage, isLenient = false): boolean {
  if (isFraming(words.filter(({ text }) => text !== "⚠")) || greets(words)) return true;
  if (qualifies(words, text)) return false;
  if (isLenient && sizeOf(words.filter((word) => !word.isFiller)) <= MAX_LABEL_WORDS) return true;
  const strange = strangeWords(words, text);
  if (strange.length === 0 && words.some((word) => isInText(word, text))) return true;
  // An unknown word at the start, or right after a word such as "results", may limit it: "Projected
  // results", "Status check".
  const last = words.findLastIndex((word) => is(word, "reporting"));
  const first = words.find((word) => !word.isFiller);
  return last !== -1 && !strange.some((word) => word === first || word === words[last + 1]);
}

/** Whether the words are a greeting and a name: "Dear Mrs Cole". */
export function greets(words: readonly Word[]): boolean {
  const name = words.filter((word) => !is(word, "courtesy") && word.kind !== "emoji");
  return (
    opens(words, "courtesy") &&
    name.length <= MAX_NAME_WORDS &&
    name.every((word) => word.isCapital && !is(word, "doubt", "negation", "condition", "intent"))
  );
}

/** Whether the words say how the speaker knows, and little else: "I called the clinic". */
export function citesSource(words: readonly Word[], text: Passage): boolean {
  if (!has(words, "source") || qualifies(words, text)) return false;
  const strange = strangeWords(words, text);
  return sizeOf(strange) <= MAX_STRANGE_WORDS && !strange.some(isName);
}

/** The words that are neither the text's own nor known to be harmless. */
function strangeWords(words: readonly Word[], text: Passage): Word[] {
  return words.filter((word) => !isFamiliar(word) && !isInText(word, text));
}

export function isFamiliar(word: Word): boolean {
  return isFraming([word]) || is(word, "source", "common");
}
