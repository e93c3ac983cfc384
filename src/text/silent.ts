// Takes silent tokens off the start and the end of a text. A token that is part of a sentence, as in
// "Send NO_REPLY to stay quiet", or part of code, stays.
import { NOUN } from "./mentions.ts";
import { remarkOfSilence } from "./remarks.ts";
import { holdsAt, matchAt } from "./search.ts";
import { type Finder, type TokenSpan, tokenFinder } from "./tokens.ts";

export interface WithoutTokens {
  text: string;
  hasToken: boolean;
  /** The text was silence with this remark in brackets. See `remarks.ts`. */
  remark?: string;
}

/** Anything but the space, quotes, emphasis, brackets and stops that models put around a token. */
export const SUBSTANCE = /[^\s"'*_~\\<>.,!…。।\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Cf}]|~~~/u;
/** What may wrap a lone token only: a fence and its language, backticks, and a JSON key. */
export const WRAPPING =
  /^(?:`{3,}|~{3,}) ?\w+(?=[ \r]*\n\s*[^\s`~])|`|~{3,}|(?<=\{)\s*"action"\s*:/gi;

const CLOSING_MARKS = `["'*_~\\\\>\\p{Pe}\\p{Pf}]{0,4}`;
const DASH = "(?: *-{1,2}(?: |$)| +-(?=\\p{L})| *[–—]+) *";
const DASH_NEXT = new RegExp(`${CLOSING_MARKS}${DASH}`, "uy");
/** What shows that a new sentence follows a token. It matches what lies between the two. */
const NEW_SENTENCE = new RegExp(
  `${CLOSING_MARKS}(?:${[
    DASH,
    `[.!:;]${CLOSING_MARKS}(?:\\s+|(?=\\p{Lu}\\p{Ll}))`,
    "[。：]",
    " *(?=\\p{Extended_Pictographic}|\\([^()\\n]*\\)\\.?(?:\\r?\\n|$))",
    " ?(?=(?<![_\\\\])\\p{Lu}\\p{Ll})",
    " +(?=I[ '’]|\\p{Lu}\\p{Ll}|\\d|(?:no|nothing|everything|all|there) )",
  ].join("|")})`,
  "uy",
);
const STOP_OR_SPACE = /[. ]/y;
const NOUN_NEXT = new RegExp(`${CLOSING_MARKS} (?:${NOUN})`, "iuy");

// These are tested on the text before a token.
const OPENING_MARKS = /(?<=\s)["'*_~\\<\p{Ps}\p{Pi}]{1,4}$/u;
const SENTENCE_END = /[.!?…。！？؟।\p{Extended_Pictographic}]["'*_~\p{M}\p{Sk}\p{Pe}\p{Pf}]{0,4}$/u;
/** Full stops that end no sentence: "e.g." and its like, and the number of a list item. */
const FALSE_END = /(?:\b(?:e\. ?g|i\. ?e|cf|viz|vs|z\. ?b|d\. ?h|p\. ?e[jx])|\n *\d+)\.$/i;
const DASH_END = /(?<=\S)(?: +-{1,2}| *[–—])$/;
/** What makes a token part of an expression: "!", or a full stop after a name that reads as code. */
const EXPRESSION = [
  /\s!$/,
  /(?:[a-z][A-Z]|\w_)\w*\.$/,
  /(?:[=(] ?|\b(?:[Rr]eturns?|[Uu]se|[Pp]ass|case) )(?:\w+\.)*[A-Z]\w*\.$/,
  /\b(?:self|(?:Action|Token|Status|Type|Kind|Mode|Reply|Signal|Constant|Config)s?)\.$/,
];
/** How far back those patterns look. */
const CONTEXT = 80;

/** Returns a function that trims a text and takes its silent tokens off. A silent text becomes "". */
export function tokenRemover(silentTokens: readonly string[]): (text: string) => WithoutTokens {
  const search = tokenFinder(silentTokens);
  return (untrimmed) => {
    const whole = untrimmed.trim();
    const found = search(whole);
    const emphatic = found.spans.filter((span) => isEmphatic(whole, span));
    const remark = remarkOfSilence(whole, emphatic);
    if (remark) return { text: "", hasToken: true, remark };
    if (found.spans.length === 0) return { text: whole, hasToken: false };
    // Most of the steps below leave the text as it is, so one search serves them.
    const find: Finder = (text) => (text === whole ? found : search(text));
    if (isOnlyTokens(whole.replace(WRAPPING, ""), find) || isOnlyTokens(whole, find)) {
      return { text: "", hasToken: true };
    }
    const text = withoutEnd(withoutStart(whole, find), find);
    return { text, hasToken: text !== whole };
  };
}

function isOnlyTokens(text: string, find: Finder): boolean {
  const { spans } = find(text);
  const gaps = [...spans, undefined].map((span, i) => text.slice(spans[i - 1]?.end, span?.start));
  return spans.length > 0 && !gaps.some((gap) => SUBSTANCE.test(gap));
}

function hasContent(line: string, find: Finder): boolean {
  return line.trim() !== "" && !isOnlyTokens(line, find);
}

/**
 * Whether a token is in capitals or brackets, as "NO_REPLY" and "[silent]" are. Only such a token
 * is removed from beside other words, since in lower case it may be an ordinary word.
 */
function isEmphatic(text: string, { start, end }: TokenSpan): boolean {
  const token = text.slice(start, end);
  return token === token.toUpperCase() || /^[\p{Ps}<].*[\p{Pe}>]$/u.test(token);
}

/** Drops the first lines that hold only tokens, and then the tokens before the first sentence. */
export function withoutStart(whole: string, find: Finder): string {
  const lines = whole.split("\n");
  const first = lines.findIndex((line) => hasContent(line, find));
  const text = first < 0 ? "" : lines.slice(first).join("\n").trim();
  let position = 0;
  let sentenceStart = 0;
  for (const span of find(text).spans) {
    const gap = text.slice(position, span.start);
    if (SUBSTANCE.test(gap) || gap.includes(",") || !isEmphatic(text, span)) break;
    const token = text.slice(span.start, span.end);
    // A doubled token, as in "NO_REPLY NO_REPLY all is well", cannot be a sentence's subject, so it
    // is removed whatever word follows.
    const isDoubled = position > sentenceStart && text.endsWith(token, position);
    position = span.end;
    const between =
      matchAt(NEW_SENTENCE, text, position) ??
      (isDoubled ? matchAt(STOP_OR_SPACE, text, position) : undefined);
    if (between === undefined || holdsAt(NOUN_NEXT, text, position)) continue;
    position += between.length;
    sentenceStart = position;
  }
  return text.slice(sentenceStart).trim();
}

/** Drops the last lines that hold only tokens, and then the tokens after the last sentence. */
function withoutEnd(whole: string, find: Finder): string {
  const lines = whole.split("\n");
  const last = lines.findLastIndex((line) => hasContent(line, find));
  const text = lines
    .slice(0, last + 1)
    .join("\n")
    .trim();
  const { spans } = find(text);
  let end = text.length;
  const trailing: string[] = [];
  for (const span of spans.toReversed()) {
    if (!isEmphatic(text, span) || SUBSTANCE.test(text.slice(span.end, end))) break;
    trailing.push(text.slice(span.start, span.end));
    end = span.start;
  }
  if (trailing.length === 0) return withoutRemarkToken(text, spans);

  const before = text.slice(0, end);
  const rest = before.replace(OPENING_MARKS, "").trimEnd();
  const dash = DASH_END.exec(rest.slice(-CONTEXT))?.[0];
  if (dash) return rest.slice(0, -dash.length);
  const isDoubled = trailing.length > 1 && trailing[0] === trailing[1];
  const isGlued = holdsAt(/(?<=\p{Ll})\p{Lu}{2}\w*_/uy, text, end);
  return isDoubled || isGlued || endsSentence(before) ? rest : text;
}

/** "I checked. NO_REPLY - all is well." loses its token and its dash. A list of tokens loses nothing. */
function withoutRemarkToken(text: string, [span, another]: TokenSpan[]): string {
  if (!span || another || !isEmphatic(text, span) || text.includes("\n", span.end)) return text;
  const before = text.slice(0, span.start);
  const dash = matchAt(DASH_NEXT, text, span.end);
  if (dash === undefined || !endsSentence(before)) return text;
  return (before.replace(OPENING_MARKS, "") + text.slice(span.end + dash.length)).trim();
}

function endsSentence(before: string): boolean {
  if (EXPRESSION.some((pattern) => pattern.test(before.slice(-CONTEXT)))) return false;
  const rest = before.replace(OPENING_MARKS, "").trimEnd().slice(-CONTEXT);
  return SENTENCE_END.test(rest) && !FALSE_END.test(rest);
}
