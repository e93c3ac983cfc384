// Checks what the words of a match do not show: whether it is a question, its number in a list, its
// emoji, and the exact form of its code.
import type { Sentence } from "../read/passage.ts";
import { has } from "../read/words.ts";
import type { Match } from "./locate.ts";
import { isWarning } from "./signs.ts";

const LONG = 8;
const APPROVAL = /[✅🟢👍]/u;
const CODE_SPAN = /`[^`]+`/g;
const CODE_SIGN = /[=;{}()[\]]/;
/** Emoji and code are compared with this much of the reply's sentence, to bound the cost. */
const MAX_CHARACTERS = 4_000;

export function isFaithful({ sentence, pieces }: Match): boolean {
  const found = pieces.map((piece) => piece.sentence);
  const [ordinal, toldOrdinal] = [sentence.line.ordinal, found[0]?.line.ordinal];
  return (
    sentence.isQuestion === found.some(({ isQuestion }) => isQuestion) &&
    (ordinal === undefined || toldOrdinal === undefined || ordinal === toldOrdinal) &&
    hasSameBadges(sentence, found) &&
    hasSameCode(sentence, found)
  );
}

/**
 * Compares the emoji around a sentence. A copy may add or drop decoration, but not swap one emoji
 * for another. It may drop a verdict such as ✅, or add or drop ❌, only if the words give that
 * verdict too.
 */
function hasSameBadges(sentence: Sentence, found: readonly Sentence[]): boolean {
  const written = badgesOf(sentence);
  const shown = found.flatMap(badgesOf);
  const dropped = without(written, shown);
  const added = without(shown, written);
  // The same emoji must also be there as many times: "⭐⭐⭐" is not "⭐⭐".
  if (dropped.length + added.length === 0) return written.length === shown.length;
  if (dropped.length > 0 && added.length > 0) return false;
  if (dropped.some((badge) => APPROVAL.test(badge))) return has(sentence.words, "good");
  // Ignore "⚠" on a long sentence, whose words will state the warning themselves.
  const changed = [...dropped, ...added].filter(
    (one) => one !== "⚠" || sentence.words.length < LONG,
  );
  return !changed.some(isWarning) || has(sentence.words, "bad");
}

/** The emoji before and after a sentence's words. */
function badgesOf({ words }: Sentence): string[] {
  const first = words.findIndex(({ kind }) => kind !== "emoji");
  const last = words.findLastIndex(({ kind }) => kind !== "emoji");
  if (first === -1) return [];
  return [...words.slice(0, first), ...words.slice(last + 1)].map(({ text }) => text);
}

function without(badges: readonly string[], others: readonly string[]): string[] {
  const excluded = new Set(others);
  return badges.filter((badge) => !excluded.has(badge));
}

/** In code, case and every bracket count, and so does indentation. */
function hasSameCode({ line, source }: Sentence, found: readonly Sentence[]): boolean {
  const isCode = line.kind === "code";
  if (isCode && found[0]?.line.kind === "code" && found[0].line.depth !== line.depth) return false;
  const snippets = isCode && CODE_SIGN.test(source) ? [source] : source.match(CODE_SPAN);
  if (!snippets || found[0]?.source === source) return true;
  const told = squeeze(found.map((one) => one.source.slice(0, MAX_CHARACTERS)).join(""));
  let at = 0;
  return snippets.every((snippet) => {
    at = told.indexOf(squeeze(snippet), at);
    return at !== -1;
  });
}

function squeeze(code: string): string {
  return code.replace(/[\s`\\*]/g, "");
}
