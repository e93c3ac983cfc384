// A correction is often a sentence of the answer again with one word changed, and no "sorry".
import { is } from "../read/words.ts";
import type { Exchange } from "./exchange.ts";
import { type ChatSentence, type ChatWord, contentOf, isFigure } from "./reading.ts";

/** A negation is no word of its own here, so that the words around it still line up. */
type Term = ChatWord & { isNegated: boolean; isFirst: boolean };

/** Fewer words than this line up by chance. A text of one sentence may have one word less. */
const SHORTEST = 3;
/** A near copy has one changed word, or at most one in this many. */
const WORDS_PER_CHANGE = 4;
/** A text that copies less than this is in its own words, so a near copy in it is only rewording. */
const LEAST_COPIED_SHARE = 2 / 3;

/**
 * Whether the text copies sentences of the latest answer, but changes a word in one: "The production
 * server is healthy" after "The staging server is healthy". Another letter case, or a negation that
 * came or went, is a change too.
 */
export function changesWord({ sentences, answers }: Exchange): boolean {
  const said = answers.latest.map(termsOf);
  const shortest = sentences.length === 1 ? SHORTEST - 1 : SHORTEST;
  const compared = sentences.map(termsOf).map((terms) => ({
    size: terms.length,
    copies: said.flatMap((earlier) => nearCopies(terms, earlier, shortest)),
  }));
  const copied = compared.filter(({ copies }) => copies.length > 0);
  const sizeOf = (some: typeof compared): number => some.reduce((sum, { size }) => sum + size, 0);
  return (
    sizeOf(copied) >= LEAST_COPIED_SHARE * sizeOf(compared) &&
    copied.some(({ copies }) => copies.every((changes) => changes.some(isTelling)))
  );
}

/** Slides the shorter sentence along the longer. Lists the changed words wherever they are few. */
function nearCopies(terms: Term[], earlier: Term[], shortest: number): Term[][] {
  const [short, long] = terms.length <= earlier.length ? [terms, earlier] : [earlier, terms];
  if (short.length < shortest) return [];
  if (onlyLeavesOut(terms, earlier)) return [[]];
  const most = Math.max(1, short.length / WORDS_PER_CHANGE);
  const copies: Term[][] = [];
  for (let start = 0; start + short.length <= long.length; start++) {
    const changes = short.filter((term, at) => !isSame(term, long[start + at]));
    if (changes.length <= most) copies.push(changes);
  }
  return copies;
}

/** Whether a sentence is an earlier one with words left out, which shifts words but changes none. */
function onlyLeavesOut(terms: Term[], earlier: Term[]): boolean {
  let found = 0;
  for (const term of earlier) if (isSame(term, terms[found])) found++;
  return found === terms.length;
}

function isSame(a: Term, b: Term | undefined): boolean {
  if (a.stem !== b?.stem || a.isNegated !== b.isNegated) return false;
  if (a.written.toLowerCase() !== b.written.toLowerCase()) return true;
  const from = a.kind === "word" && (a.isFirst || b.isFirst) ? 1 : 0;
  return a.written.slice(from) === b.written.slice(from);
}

function isTelling(term: Term): boolean {
  return contentOf([term]) > 0 || isFigure(term);
}

function termsOf({ words }: ChatSentence): Term[] {
  const spoken = words.filter(({ isFiller, kind }) => !isFiller && kind !== "emoji");
  return spoken
    .map((word, at) => ({
      ...word,
      isNegated: is(spoken[at - 1], "negation"),
      isFirst: word === words[0],
    }))
    .filter((word) => !is(word, "negation"));
}
