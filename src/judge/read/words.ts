import { LANGUAGES } from "../languages/index.ts";
import type { Cue } from "../languages/language.ts";
import { indexPhrases } from "./phrases.ts";
import { respell } from "./respell.ts";
import {
  fold,
  isPunctuation,
  isUnspaced,
  LONGEST_REMEMBERED,
  numberValue,
  REMEMBERED_TOKENS,
  stemOf,
  tokenise,
} from "./tokens.ts";

/** One token of a sentence. Punctuation is left out, unless it is a fact, as in "-4". */
export interface Word {
  readonly written: string;
  /** In lower case and in one spelling, as the phrase lists have it. */
  readonly text: string;
  /** The loose form that a summary shares: a word's stem, or a number's value. */
  readonly stem: string;
  /** An identifier has a digit, a dot or an underscore. For `character`, see `isUnspaced`. */
  readonly kind: "word" | "number" | "identifier" | "character" | "emoji" | "sign";
  readonly isCapital: boolean;
  readonly isFiller: boolean;
  readonly opensClause: boolean;
  /** A colon or a dash stands before it. */
  readonly followsLabel: boolean;
  /** The lists that have this word, or a phrase that it is part of here. */
  cues: readonly Cue[];
}

/** What is known of a token wherever it stands. */
type Token = Omit<Word, "opensClause" | "followsLabel" | "cues"> & { isPunctuation: boolean };

const NO_CUES: readonly Cue[] = [];
const CLAUSE_END = /^[,;.()!?·•|。]$/;
const LABEL_END = /^(?:[:—]|--+)$/;
const ALPHANUMERIC = /[\p{L}\p{N})%]/u;
const FILLERS = new Set(LANGUAGES.flatMap(({ fillers }) => fillers?.split(/,\s+/) ?? []));

/** A phrase from these lists hides the shorter ones inside it, so "no rush" is not a negation. */
const IDIOMS: readonly Cue[] = ["remark", "courtesy"];
const cuesOf = indexPhrases(
  LANGUAGES.map(({ phrases }) => phrases),
  (cue: Cue) => IDIOMS.includes(cue),
);

const remembered = new Map<string, Token>();

/** Reads one normalised sentence, as far as `limit` words. */
export function readWords(plain: string, limit = Number.POSITIVE_INFINITY): Word[] {
  const text = respell(plain);
  const words: Word[] = [];
  let opensClause = true;
  let followsLabel = false;
  let end = 0;
  for (const written of tokenise(text)) {
    const start = text.indexOf(written, end);
    end = start + written.length;
    const token = tokenOf(written);
    const after = text.charAt(end) || " ";
    if (token.isPunctuation && !isSign(written, text.charAt(start - 1) || " ", after)) {
      followsLabel ||= LABEL_END.test(written) || (written === "-" && after === " ");
      opensClause ||= followsLabel || CLAUSE_END.test(written);
      continue;
    }
    words.push(place(token, opensClause, followsLabel));
    if (words.length >= limit) break;
    opensClause = false;
    followsLabel = false;
  }
  const cues = cuesOf(words);
  words.forEach((word, at) => {
    word.cues = cues[at] ?? NO_CUES;
  });
  return words;
}

function place(token: Token, opensClause: boolean, followsLabel: boolean): Word {
  const { written, text, stem, kind, isCapital, isFiller } = token;
  const cues = NO_CUES;
  return { written, text, stem, kind, isCapital, isFiller, opensClause, followsLabel, cues };
}

/** Whether a word has any of these cues. */
export function is(word: Word | undefined, ...cues: Cue[]): boolean {
  if (word) for (const cue of word.cues) if (cues.includes(cue)) return true;
  return false;
}

/** Whether any of the words has any of these cues. */
export function has(words: readonly Word[], ...cues: Cue[]): boolean {
  for (const word of words) for (const cue of word.cues) if (cues.includes(cue)) return true;
  return false;
}

export function clausesOf<One extends Word>(words: readonly One[]): One[][] {
  const clauses: One[][] = [];
  for (const word of words) {
    if (word.opensClause || clauses.length === 0) clauses.push([word]);
    else clauses.at(-1)?.push(word);
  }
  return clauses;
}

/** The number of words, made comparable across scripts: two Chinese characters count as one. */
export function sizeOf(words: readonly Word[]): number {
  let size = 0;
  for (const { kind, text } of words) {
    if (kind === "character") size += characterSize(text);
    else if (kind !== "sign" && kind !== "emoji") size += 1;
  }
  return size;
}

/**
 * The fraction of a word that one character stands for. Hiragana count for nothing, since they
 * spell endings and particles. Katakana and Thai take about four characters for a word.
 */
function characterSize(character: string): number {
  if (character >= "\u3400") return 0.5;
  return character >= "ぁ" && character <= "ゖ" ? 0 : 0.25;
}

function tokenOf(written: string): Token {
  const known = remembered.get(written);
  if (known) return known;
  const text = fold(written);
  const kind = kindOf(text);
  const token: Token = {
    written,
    text,
    stem: kind === "word" ? stemOf(text) : kind === "number" ? numberValue(text) : text,
    kind,
    isCapital: written !== written.toLowerCase(),
    isFiller: FILLERS.has(text),
    isPunctuation: isPunctuation(written),
  };
  if (remembered.size >= REMEMBERED_TOKENS) remembered.clear();
  if (written.length <= LONGEST_REMEMBERED) remembered.set(written, token);
  return token;
}

function kindOf(text: string): Word["kind"] {
  if (/^\.?\d/.test(text)) return "number";
  if (isUnspaced(text)) return "character";
  if (/^\p{L}/u.test(text)) return /[\d._]/.test(text) ? "identifier" : "word";
  return /^[\p{Extended_Pictographic}\p{Emoji_Modifier}☐]/u.test(text) ? "emoji" : "sign";
}

/** Punctuation that is a fact where it stands: -4, --force, 10-40, A-, !ready, C#, a || b. */
function isSign(mark: string, before: string, after: string): boolean {
  if (mark === "||") return before === " " && after === " ";
  if (mark === "!") return /[ (]/.test(before) && /\w/.test(after);
  if (mark === "#") return /[a-z]/i.test(before) && !/\w/.test(after);
  if (mark !== "-" && mark !== "--") return false;
  const isAttached = ALPHANUMERIC.test(before) && !isUnspaced(before);
  if (!isAttached) return after !== " ";
  return /\d/.test(before) ? /\d/.test(after) : !ALPHANUMERIC.test(after);
}
