// Chooses where to cut a text that is too long for one message.
import type { Fence } from "./fences.ts";
import { holdsAt } from "./search.ts";
import type { SpanAt } from "./spans.ts";

/** The fence whose code a cut at this place would divide. */
export type FenceAt = (position: number) => Fence | undefined;

/**
 * What a part must not start with: the rest of a character, or backticks or tildes that would open
 * a fence there.
 */
const NO_START = "(?![\\p{M}\\p{Emoji_Modifier}\\u200d]|```|~~~)";
/** Any white space but the kinds that forbid a break. */
const SPACE = "[^\\S\\u00a0\\u2007\\u202f\\ufeff]";
const CLOSING_MARK = "[\"'*_\\p{Pe}\\p{Pf}]";

/** The white space after a word, or the place after a full-width stop or comma. */
const CANDIDATE = new RegExp(
  `(?<=\\S)(?:${SPACE}+|(?<=[。！？，、；]${CLOSING_MARK}{0,2})(?![。！？]|${CLOSING_MARK}))`,
  "gu",
);
const STARTS_WELL = new RegExp(NO_START, "uy");
const SENTENCE_END = new RegExp(
  `(?<=[。！？؟।]${CLOSING_MARK}{0,2})|(?<=(?<!^ {0,8}\\d{1,3})[.!?…]${CLOSING_MARK}{0,2})(?= {1,2}\\P{Ll})`,
  "muy",
);

/** The kinds of cut, from worst to best. */
const RANK = { word: 1, sentence: 2, codeLine: 3, codeParagraph: 4, line: 5, paragraph: 6 };

/** How far past the limit the white space at a cut, and the word after it, are read. */
const MARGIN = 16;

let graphemes: Intl.Segmenter | undefined;

/**
 * The last cut of the best kind between `start` and `limit`, where there is one. A cut inside code
 * must leave room for the line that closes the fence.
 */
export function bestCut(
  text: string,
  start: number,
  limit: number,
  fenceAt: FenceAt,
  spanAt: SpanAt,
): number | undefined {
  let best: { position: number; rank: number } | undefined;
  for (const { 0: space, index } of text.slice(start, limit + MARGIN).matchAll(CANDIDATE)) {
    const position = start + index;
    if (position > limit) break;
    if (spanAt(position)) continue;
    const fence = fenceAt(position);
    if (fence && !isInsideCode(fence, position, limit)) continue;
    const rank = rankOf(text, position, space, fence !== undefined);
    if (rank > 0 && rank >= (best?.rank ?? 0)) best = { position, rank };
  }
  return best?.position;
}

function isInsideCode(fence: Fence, position: number, limit: number): boolean {
  const fits = position + fence.closer.length <= limit;
  return fits && position > fence.codeStart && position <= fence.codeEnd;
}

function rankOf(text: string, position: number, space: string, isInCode: boolean): number {
  const lineBreaks = space.split("\n", 3).length - 1;
  if (lineBreaks > 1) return isInCode ? RANK.codeParagraph : RANK.paragraph;
  if (lineBreaks > 0) return isInCode ? RANK.codeLine : RANK.line;
  if (!holdsAt(STARTS_WELL, text, position + space.length)) return 0;
  return !isInCode && holdsAt(SENTENCE_END, text, position) ? RANK.sentence : RANK.word;
}

/** The end of the last whole grapheme cluster before `limit`, or `start` where the first is too long. */
export function clusterCut(text: string, start: number, limit: number): number {
  graphemes ??= new Intl.Segmenter();
  const cluster = graphemes.segment(text.slice(start, limit + 2)).containing(limit - start);
  return cluster ? start + cluster.index : limit;
}

/** `limit`, unless that lies between the halves of a surrogate pair. */
export function codePointCut(text: string, limit: number): number {
  return (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
}
