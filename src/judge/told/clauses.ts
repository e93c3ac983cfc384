import { type Passage, perPassage, type Sentence } from "../read/passage.ts";
import { has, is, type Word } from "../read/words.ts";
import { type Term, termOf } from "./terms.ts";

/** One clause: the terms that it is about, and its stance on them. */
export interface Clause {
  readonly sentence: Sentence;
  readonly terms: Term[];
  negations: number;
  /** It promises, asks or waits, and so states nothing. */
  isIntent: boolean;
  /** 1 for "passed", -1 for "failed", otherwise 0. */
  verdict: number;
  /** 1 for "rose", -1 for "fell", otherwise 0. */
  trend: number;
}

/** A longer clause is cut, so that comparing two has a fixed cost. */
const MAX_TERMS = 32;
const MAX_HEADING_WORDS = 12;
/** What follows a colon belongs to its label, if it is this short: "Tests: all passed". */
const MAX_VALUE_WORDS = 4;
const KANA_OR_HANGUL = /[ぁ-ゖ가-힣]/;

/** Only the start of a very long text is compared in this way, which bounds the memory that it takes. */
export const MAX_COMPARED_CHARACTERS = 50_000;

export const clausesIn = perPassage(({ sentences }: Passage) => {
  let room = MAX_COMPARED_CHARACTERS;
  return sentences.flatMap((sentence) => {
    room -= sentence.plain.length;
    return room >= 0 ? readClauses(sentence) : [];
  });
});

/** Whether all of a text is in its clauses. */
export function isComparedWhole({ text, isCut }: Passage): boolean {
  return !isCut && text.length <= MAX_COMPARED_CHARACTERS;
}

function readClauses(sentence: Sentence): Clause[] {
  const { words, isQuestion } = sentence;
  let clause = newClause(sentence, isQuestion || promises(sentence.heading));
  const clauses = [clause];
  for (const [at, word] of words.entries()) {
    const isValue = word.followsLabel && words.length - at <= MAX_VALUE_WORDS;
    const isBreak = (word.opensClause && !isValue) || is(word, "and", "contrast");
    if ((at > 0 && isBreak) || clause.terms.length >= MAX_TERMS) {
      // "I will check A, B and C" promises all three.
      clause = newClause(sentence, clause.isIntent);
      clauses.push(clause);
    }
    takeStance(clause, word, words[at - 1]);
    const term = termOf(word, words[at + 1]);
    if (term) clause.terms.push(term);
  }
  // Japanese and Korean mark a promise at the end of the sentence, so it applies to the earlier
  // clauses too.
  const isIntentLast = clause.isIntent && KANA_OR_HANGUL.test(words.at(-1)?.text ?? "");
  return isIntentLast ? clauses.map((one) => ({ ...one, isIntent: true })) : clauses;
}

function newClause(sentence: Sentence, isIntent: boolean): Clause {
  return { sentence, terms: [], negations: 0, isIntent, verdict: 0, trend: 0 };
}

function takeStance(clause: Clause, word: Word, previous: Word | undefined): void {
  if (word.cues.length === 0) return;
  if (is(word, "intent")) clause.isIntent = true;
  else if (is(word, "bad")) clause.verdict = -1;
  else if (is(word, "negation")) clause.negations += is(previous, "negation") ? 0 : 1;
  else if (is(word, "good")) clause.verdict ||= 1;
  else if (is(word, "more")) clause.trend = 1;
  else if (is(word, "less")) clause.trend = -1;
}

/** Whether a heading such as "I will check:" makes each line below it a promise. */
function promises(heading: Sentence | undefined): boolean {
  if (!heading?.plain.endsWith(":") || heading.words.length > MAX_HEADING_WORDS) return false;
  return has(heading.words, "intent");
}

/** -1 for "failed" and "did not arrive"; 1 for "passed", "no errors" and "arrived". */
export function signOf({ negations, verdict }: Clause): number {
  return (negations > 0 ? -1 : 1) * (verdict || 1);
}
