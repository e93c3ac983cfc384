// A text as `covers` compares it: the words that a faithful copy must keep.
import { type Passage, perPassage, type Sentence } from "../read/passage.ts";
import { is, type Word } from "../read/words.ts";

/** A word that a copy must keep, and where it stands. */
export interface Fact {
  readonly key: string;
  /** The light words before it, such as "your". A copy may add or drop them, but not swap them. */
  readonly light: string;
  readonly sentence: Sentence;
  /** Its index in the sentence's words. */
  readonly at: number;
}

export interface Facts {
  readonly all: readonly Fact[];
  readonly bySentence: readonly (readonly Fact[])[];
  /** For each key, its indexes in `all`. */
  readonly positions: ReadonlyMap<string, readonly number[]>;
}

/** Matches words whose letter case matters: units such as MB and Mb, identifiers and URLs. */
const CASED = /^[kKmMGTP]i?(?:[bBWV]|Wh|Hz|[bB]ps)$|^M[gmL]?$|[a-z\d][A-Z]|^http/;

export const factsOf = perPassage(({ sentences }: Passage): Facts => {
  const bySentence = sentences.map(factsIn);
  const all: Fact[] = [];
  const positions = new Map<string, number[]>();
  for (const facts of bySentence) {
    for (const fact of facts) {
      const known = positions.get(fact.key);
      if (known) known.push(all.length);
      else positions.set(fact.key, [all.length]);
      all.push(fact);
    }
  }
  return { all, bySentence, positions };
});

export function factsIn(sentence: Sentence): Fact[] {
  const { words } = sentence;
  // Emoji at either end are compared apart, because a copy may add or drop decoration.
  const first = words.findIndex(({ kind }) => kind !== "emoji");
  const last = words.findLastIndex(({ kind }) => kind !== "emoji");
  const facts: Fact[] = [];
  let light = "";
  for (let at = 0, word = words[0]; word; word = words[++at]) {
    if (first !== -1 && (at < first || at > last)) continue;
    // A small word with a capital is a name, and must be kept: "plan A", "vitamin E".
    const isName = word.isCapital && !word.opensClause && at > first && word.text !== "the";
    if ((word.isFiller && !isName) || (word.opensClause && is(word, "connective"))) continue;
    if (is(word, "light") && !isName) light += word.text;
    else {
      facts.push({ key: keyOf(word, words[at - 1], words[at + 1]), light, sentence, at });
      light = "";
    }
  }
  return facts;
}

function keyOf(word: Word, before: Word | undefined, after: Word | undefined): string {
  // "No, tests failed" is not "No tests failed".
  if (word.text === "no" && !before && after?.opensClause) return "no,";
  const isInFlagOrPath = before?.text === "-" || before?.text === "/";
  return word.isCapital && (isInFlagOrPath || CASED.test(word.written)) ? word.written : word.text;
}
