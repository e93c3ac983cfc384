// The words of a reply's sentence that are left over once the text has been found in it.
import type { Sentence } from "../read/passage.ts";
import { is, type Word } from "../read/words.ts";
import type { Surroundings } from "./asserted.ts";
import { citesSource, greets, introduces } from "./lead-in.ts";
import type { Piece } from "./locate.ts";
import { isFraming, labelLength, MAX_ASIDE_WORDS, objects, opens, qualifies } from "./signs.ts";

/** Whether the words around a sentence's pieces, which are in order, only frame them. */
export function hasHarmlessRest(
  sentence: Sentence,
  pieces: readonly Piece[],
  around: Surroundings,
): boolean {
  const { words } = sentence;
  let at = leadInLength(sentence, pieces[0]?.from ?? 0, around);
  for (const { from, to } of [...pieces, { from: words.length, to: words.length }]) {
    if (from < at || !isAside(words, at, from, around)) return false;
    at = to;
  }
  return true;
}

/** How many of the words before `end` are a label, a greeting or "I checked the logs, and". */
function leadInLength(sentence: Sentence, end: number, around: Surroundings): number {
  const { text, isLenient } = around;
  const { words } = sentence;
  if (end > MAX_ASIDE_WORDS) return 0;
  if (end > 0 && /^@\S+ /.test(sentence.plain)) return 1;
  const label = words.slice(0, labelLength(sentence));
  if (label.length > 0 && label.length <= end && introduces(label, text, isLenient)) {
    return label.length;
  }
  for (let length = end; length > 0; length -= 1) {
    const opening = words.slice(0, length);
    const leadsIn = greets(opening) || citesSource(opening, text);
    if (leadsIn && isPause(words, length)) return length;
  }
  return 0;
}

function isAside(words: readonly Word[], from: number, to: number, around: Surroundings): boolean {
  let [start, end] = [from, to];
  while (start < end && isWeightless(words[start])) start += 1;
  while (end > start && isWeightless(words[end - 1])) end -= 1;
  if (start === end) return true;
  if (end - start > MAX_ASIDE_WORDS) return false;
  const aside = words.slice(start, end);
  const isApart = hasPause(words, from, start) && hasPause(words, end, to);
  // Without a comma, a friendly word may be part of the fact. Compare "Morning, flights are on"
  // with "Morning flights are on".
  if (isFraming(aside)) {
    const endsPhrase = end - start > 1 && to > end;
    return isApart || endsPhrase || is(aside.at(-1), "joiner");
  }
  // A remark is the speaker's own: "so I'd send it in". Another clause may be a fact: "per head".
  const clause = words.slice(from, to);
  const isRemark = around.isLenient && isApart && opens(clause, "remark");
  return isRemark && !qualifies(clause, around.text) && !objects(clause);
}

function isWeightless(word: Word | undefined): boolean {
  return (
    word !== undefined &&
    (word.isFiller || word.kind === "emoji" || is(word, "light", "connective"))
  );
}

function hasPause(words: readonly Word[], from: number, to: number): boolean {
  for (let at = from; at <= to; at += 1) if (isPause(words, at)) return true;
  return false;
}

/** Whether a comma, an "and", an emoji or the sentence's edge stands before this word. */
function isPause(words: readonly Word[], at: number): boolean {
  const word = words[at];
  return !word || word.opensClause || word.kind === "emoji" || is(word, "and");
}
