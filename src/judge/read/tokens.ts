// The tokeniser and the stemmer.
import { LANGUAGES } from "../languages/index.ts";

// These scripts set no spaces between words, or (Korean) attach particles to them. Each of their
// characters is a token.
const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3`;
const LETTER = String.raw`[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]`;

const URL = String.raw`https?://[!#-'*-;=?-\{\}~]*[\w\/=]`;
const NUMBER = String.raw`(?:(?<![\w.])\.)?\d+(?:[.,:]\d+)*`;
const WORD = `${LETTER}+(?:[._]${LETTER}+)*`;
const CHARACTER = String.raw`[${UNSPACED}]\p{M}*`;
const SIGN = String.raw`->|=>|[<>!=]==?|&&|\|\||--+|\S`;
const TOKEN = new RegExp([URL, NUMBER, WORD, CHARACTER, SIGN].join("|"), "gv");

/** The same pattern for ASCII text, without the large classes that make `TOKEN` slow. */
const ASCII_TOKEN = new RegExp([URL, NUMBER, "[a-z\\d]+(?:[._][a-z\\d]+)*", SIGN].join("|"), "gi");
const NOT_ASCII = /[^ -~]/;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const ARABIC_AND_THE = /^و?(?:ال)?(?=...)/;

const PUNCTUATION = /^(?:(?![%‰&*/′″])[\p{P}|])+$/u;
const THOUSANDS = /^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
const SPELLINGS = new Map(
  ["->=→, <==≤, >==≥, ×=x", ...LANGUAGES.flatMap(({ spellings }) => spellings ?? [])]
    .flatMap((list) => list.split(/,\s+/))
    .map((entry) => entry.split(/=(?!=)/) as [string, string]),
);

// Most tokens come up again and again, so short ones are cached. Long ones are not, because V8 may
// store such a string as a slice that keeps its whole text in memory.
export const REMEMBERED_TOKENS = 8_000;
export const LONGEST_REMEMBERED = 12;

const STEM_LENGTH = 5;
const ENGLISH_ENDING = /(?<=...)(?:ing|e[ds]|e|(?<!s)s)$/;
const FIFTH_VOWEL = /(?<=....)[aeiouyаеиіоуыюя]$/;

/** A normalised text's words, numbers, signs and punctuation, as they are written. */
export function tokenise(normalised: string): string[] {
  return normalised.match(NOT_ASCII.test(normalised) ? TOKEN : ASCII_TOKEN) ?? [];
}

/** Whether a token is one character of a script that does not set its words apart. */
export function isUnspaced(token: string): boolean {
  return token >= "\u0e00" && STARTS_UNSPACED.test(token);
}

export function isPunctuation(token: string): boolean {
  return PUNCTUATION.test(token);
}

/** A token in lower case and in one spelling: "Three" is "3", and "1,200" is "1200". */
export function fold(token: string): string {
  const lower = token.toLowerCase();
  if (THOUSANDS.test(lower)) return lower.replaceAll(",", "");
  // Arabic joins "and" and "the" to the word that follows.
  return SPELLINGS.get(lower) ?? lower.replace(ARABIC_AND_THE, "");
}

/**
 * The start of a folded word, so that "restarted" meets "restarting". Five letters suit most
 * languages. A vowel in fifth place goes too, because it is often a case ending.
 */
export function stemOf(word: string): string {
  return word.replace(ENGLISH_ENDING, "").slice(0, STEM_LENGTH).replace(FIFTH_VOWEL, "");
}

/** A number's value in one spelling: "14:00" is "2", "4,5" is "4.5" and "1.200" is "1200". */
export function numberValue(number: string): string {
  const [, hours, minutes] = /^(\d\d?):(\d\d)$/.exec(number) ?? [];
  const value = minutes ? `${Number(hours) % 12 || 12}:${minutes}` : number;
  return value.replace(/^0+(?=\d)|[.,:]00$|[.,](?=\d{3}(?!\d))/g, "").replace(",", ".");
}
