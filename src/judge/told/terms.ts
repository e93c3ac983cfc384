import { is, type Word } from "../read/words.ts";

/** A word in the loose form that survives a summary: a stem, a value, or two characters. */
export interface Term {
  readonly key: string;
  readonly kind: "number" | "name" | "word" | "characters";
  readonly word: Word;
}

/**
 * Figures and names weigh more, because a summary keeps them, and a promise that was written
 * earlier could not have them.
 */
const WEIGHTS = { number: 2, name: 1.5, word: 1, characters: 0.5 };
/** Hiragana spell endings and particles. */
const GRAMMAR = /[ぁ-ゖ]/;

/** The term that a word stands for, unless it is only grammar. */
export function termOf(word: Word, next: Word | undefined): Term | undefined {
  if (word.isFiller || is(word, "common", "negation", "contrast")) return undefined;
  if (word.kind === "number") return { key: word.stem, kind: "number", word };
  if (word.kind === "character") {
    const key = word.text + (next?.text ?? "");
    return next?.kind === "character" && !GRAMMAR.test(key)
      ? { key, kind: "characters", word }
      : undefined;
  }
  if (word.kind === "identifier") return { key: word.stem, kind: "name", word };
  if (word.kind !== "word") return undefined;
  return { key: word.stem, kind: word.isCapital && !word.opensClause ? "name" : "word", word };
}

export function weigh(terms: Iterable<Term>): number {
  let weight = 0;
  for (const { kind } of terms) weight += WEIGHTS[kind];
  return weight;
}

/** Whether a summary could give one number for the other: "18" for 18.3, "2,000" for 1,960. */
export function isRounding(told: Term, written: Term): boolean {
  const exact = Number(written.key);
  const error = Math.abs(Number(told.key) - exact);
  // A whole number below 100 is never rounded, and no rounding is off by a tenth or more.
  if (!(error < exact / 10) || (exact < 100 && Number.isInteger(exact))) return false;
  const decimals = told.key.split(".")[1]?.length;
  const zeros = /0{0,12}$/.exec(told.key)?.[0].length ?? 0;
  return error < 10 ** (decimals ? -decimals : zeros);
}
