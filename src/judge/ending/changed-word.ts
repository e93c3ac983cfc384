// A correction is often a sentence of the answer again with one word changed, and no "sorry". Any
// word may be that one: "almost", "will", "some", "or".
import type { Exchange } from "./exchange.ts";
import {
  ACTS,
  type ChatSentence,
  type ChatWord,
  contentOf,
  isName,
  means,
  says,
} from "./reading.ts";

type Words = readonly ChatWord[];

/** Fewer words than this line up by chance. A text of one sentence may have one word less. */
const SHORTEST = 3;
/** A near copy has one changed word, or at most one in this many. */
const WORDS_PER_CHANGE = 4;
/** A whole sentence may have this many, as a tense does: "will be deleted" and "was deleted". */
const CHANGES_IN_WHOLE = 2;
/** A text that copies less than this is in its own words, so a near copy in it is only rewording. */
const LEAST_COPIED_SHARE = 2 / 3;
/** A text that leaves words out of more sentences than this is a summary of them, and no copy. */
const SHORTENED = 2;
/** The neighbours that mark a word's place, by their distance from it. */
const AROUND_WORD = [-2, -1, 1, 2];
/** A name needs fewer, since a rewording has no synonym for it. */
const AROUND_NAME = [-1];

/**
 * Whether the text copies sentences of the latest answer, but changes, adds, drops or moves a word
 * in one: "The production server is healthy" after "The staging server is healthy". Another letter
 * case is a change too.
 */
export function changesWord(exchange: Exchange): boolean {
  const { sentences, answers } = exchange;
  const said = answers.latest.map(({ words, isQuestion }) => ({
    words: words.filter(isSpoken),
    isQuestion,
  }));
  const shortest = sentences.length === 1 ? SHORTEST - 1 : SHORTEST;
  const compared = sentences.map(({ words, isQuestion }) => {
    // "In short" only frames a copy, and "Told the user…" makes a note of one.
    const own = words.filter((word) => isSpoken(word) && !means(word, "recap"));
    const isNote = exchange.bringsUp("user", words) && says(exchange.fresh(words), ...ACTS);
    const originals = isNote ? [] : said;
    const changes = originals.map(
      (one) => changesFrom(one.words, own, shortest) + Number(one.isQuestion !== isQuestion),
    );
    const isShortened = originals.some((one) => onlyLeavesOut(own, one.words));
    return { size: own.length, changes: Math.min(...changes), isShortened };
  });
  const isSummary = compared.filter((one) => one.isShortened && one.changes > 0).length > SHORTENED;
  const copies = compared.filter(
    ({ changes, isShortened }) => changes < Infinity && !(isSummary && isShortened && changes > 0),
  );
  const sizeOf = (some: typeof compared): number => some.reduce((sum, { size }) => sum + size, 0);
  return (
    copies.some(({ changes }) => changes > 0) &&
    sizeOf(copies) >= LEAST_COPIED_SHARE * sizeOf(compared)
  );
}

/**
 * Whether a text in its own words has a new word in the place of one from the latest answer, which
 * it lacks: "Your flight is from Heathrow" after "We leave from Gatwick at noon".
 */
export function swapsWord(exchange: Exchange): boolean {
  const kept = new Set(exchange.words.map(({ stem }) => stem));
  const vacated = new Set(placesOf(exchange.answers.latest, ({ stem }) => !kept.has(stem)));
  // "Waiting for Hannah" names the user, whom the answer had no need to name.
  const statements = exchange.sentences.filter(
    ({ words }) => !says(exchange.fresh(words), ...ACTS),
  );
  const taken = placesOf(statements, (word) => exchange.isNew(word));
  return taken.some((place) => vacated.has(place));
}

function placesOf(sentences: readonly ChatSentence[], test: (word: ChatWord) => boolean): string[] {
  return sentences.flatMap((sentence) => {
    const words = sentence.words.filter(isSpoken);
    const hasCapitalNouns = says(sentence.words, "capitalisedNouns");
    return words.flatMap((word, at) => {
      if (!test(word) || contentOf([word]) < 1) return [];
      const around = isName(word) && !hasCapitalNouns ? AROUND_NAME : AROUND_WORD;
      const stems = around.map((offset) => words[at + offset]?.stem);
      return stems.includes(undefined) ? [] : [stems.join(" ")];
    });
  });
}

function onlyLeavesOut(words: Words, earlier: Words): boolean {
  let found = 0;
  for (const word of earlier) if (word.stem === words[found]?.stem) found++;
  return found === words.length && words.length < earlier.length;
}

function isSpoken({ isFiller, kind }: ChatWord): boolean {
  return !isFiller && kind !== "emoji";
}

/** How many words a copy of an earlier sentence, or of a part, changes. Infinity if it is no copy. */
function changesFrom(earlier: Words, words: Words, shortest: number): number {
  const [short, long] = words.length <= earlier.length ? [words, earlier] : [earlier, words];
  const known = new Set(long.map(({ stem }) => stem));
  const shared = short.filter(({ stem }) => known.has(stem)).length;
  // One shared word is enough only between two sentences of two: "Some passed" and "All passed".
  if (shared <= short.length / 2 && !(shared === 1 && long.length === 2)) return Infinity;
  if (long.length - shared <= CHANGES_IN_WHOLE) {
    const changes = editsBetween(short, long, false);
    if (changes <= CHANGES_IN_WHOLE) return changes;
  }
  const most = Math.max(1, short.length / WORDS_PER_CHANGE);
  if (short.length < shortest || short.length - shared > most) return Infinity;
  const changes = editsBetween(short, long, true);
  return changes <= most ? changes : Infinity;
}

/** The edit distance in words. With `isPart`, it is to the nearest stretch of the longer sentence. */
function editsBetween(short: Words, long: Words, isPart: boolean): number {
  const row = Array.from({ length: long.length + 1 }, (_, at) => (isPart ? 0 : at));
  for (const [index, word] of short.entries()) {
    let diagonal = index;
    row[0] = index + 1;
    for (const [at, other] of long.entries()) {
      const above = row[at + 1] ?? 0;
      const replaced = diagonal + (isSame(word, other) ? 0 : 1);
      row[at + 1] = Math.min(replaced, above + 1, (row[at] ?? 0) + 1);
      diagonal = above;
    }
  }
  return isPart ? Math.min(...row) : (row.at(-1) ?? 0);
}

/** A capital means nothing there. After a label it may: "Password: Tulip". */
function opensSentence({ opensClause, followsLabel }: ChatWord): boolean {
  return opensClause && !followsLabel;
}

function isSame(a: ChatWord, b: ChatWord): boolean {
  if (a.text !== b.text) return false;
  if (a.written.toLowerCase() !== b.written.toLowerCase()) return true;
  const from = a.kind === "word" && (opensSentence(a) || opensSentence(b)) ? 1 : 0;
  return a.written.slice(from) === b.written.slice(from);
}
