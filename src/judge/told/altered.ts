import type { Sentence } from "../read/passage.ts";
import { is, type Word } from "../read/words.ts";

const MAX_SENTENCE_WORDS = 100;
const MAX_CHANGED = 2;
const MIN_KEPT = 5;
const NEGATING_PREFIX = /^(?:un|in|im|dis|non|nie|не)(.{4,})/;

/** Whether a sentence is another with a word or two changed. This needs no list of opposites. */
export function isAlteredCopy(told: Sentence, written: Sentence): boolean {
  if (Math.max(told.words.length, written.words.length) > MAX_SENTENCE_WORDS) return false;
  const [a = [], b = []] = [told, written].map(({ words }) => words.filter((one) => !one.isFiller));
  if (negatesWordOf(a, b) || negatesWordOf(b, a)) return true;
  const [added, lost] = differences(a, b);
  const changed = Math.max(added.length, lost.length);
  const isTerse = written.words.some((word) => word.followsLabel);
  if (changed > MAX_CHANGED || b.length - changed < (isTerse ? 1 : MIN_KEPT)) return false;
  return [added, lost].every((words) => words.some((word) => !is(word, "common")));
}

/**
 * Whether one sentence has a negated form of the other's word in the same place, as "is unsafe" for
 * "is safe".
 */
function negatesWordOf(words: readonly Word[], others: readonly Word[]): boolean {
  return words.some(({ text }, at) => {
    const root = NEGATING_PREFIX.exec(text)?.[1];
    const place = root ? others.findIndex((other) => other.text === root) : -1;
    return place > 0 && others[place - 1]?.text === words[at - 1]?.text;
  });
}

/** The words that each has in place of the other's. */
function differences(a: readonly Word[], b: readonly Word[]): [Word[], Word[]] {
  const differs = (at: number): boolean => a.at(at)?.stem !== b.at(at)?.stem;
  if (a.length === b.length)
    return [a.filter((_, at) => differs(at)), b.filter((_, at) => differs(at))];
  const shorter = Math.min(a.length, b.length);
  let start = 0;
  while (start < shorter && !differs(start)) start += 1;
  let end = 0;
  while (start + end < shorter && !differs(-1 - end)) end += 1;
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}
