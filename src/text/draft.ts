// A draft is cleaned like any text, but it stops at the first place whose meaning more text could change.
import type { CleanOptions } from "./clean.ts";
import { possibleEchoAt, withoutEchoes } from "./echoes.ts";
import { mayBecomeProviderError } from "./provider-errors.ts";
import { mayBecomeRemark } from "./remarks.ts";
import { scan } from "./scan.ts";
import { settledLength } from "./settled.ts";
import { SUBSTANCE, WRAPPING, withoutStart } from "./silent.ts";
import { findTags } from "./tags.ts";
import { type FoundTokens, tokenFinder } from "./tokens.ts";

export interface DraftOptions extends CleanOptions {
  /**
   * The model's prompt ends in `<think>`, so its text starts as reasoning with no opener. Nothing in
   * the text shows that until the closer comes. With this set, the draft is empty until then.
   */
  startsInReasoning?: boolean | undefined;
}

/**
 * Matches punctuation at the end of a text that would be removed together with a silent token, if
 * one came next.
 */
const MARKS_BEFORE_TOKEN = /(?:(?<!\S)[-–—"'*_~\\<>.,!\p{Ps}\p{Pi}\s]{1,16}|[–—]\s{0,4})$/u;
/** The start of a fence or of `{"action":`, either of which may turn out to wrap a lone token. */
const WRAPPING_SO_FAR = /^(?:[`~]+ ?\w*\s*)?(?:\{\s*(?:"(?:a|ac|act|acti|actio|action"?\s*)?)?)?$/i;
/** A server that drops gpt-oss's tokens leaves the channel's name, as in "analysisThe user asks". */
const BARE_ANALYSIS = /^(?:analysis(?:\p{Lu}|$)|(?:an|ana|anal|analy|analys|analysi)$)/u;

/**
 * What may be shown of a text that is still streaming. It never holds a hidden section, a tag, a
 * block's text or a part of a silent token that the finished text would not show.
 *
 * @example
 * visibleDraft("<think>Metric?</think>It is 12 km. NO_RE", options); // "It is 12 km."
 */
export function visibleDraft(textSoFar: string, options: DraftOptions): string {
  const tags = findTags(textSoFar, options);
  const length = settledLength(textSoFar, tags, options);
  const settledTags = tags.filter((tag) => tag.end <= length);
  const { stretches, hasReasoned } = scan(textSoFar.slice(0, length), settledTags, false);
  if (!hasReasoned && (options.startsInReasoning || BARE_ANALYSIS.test(textSoFar))) return "";

  const outside = stretches.map(({ to, text }) => (to === undefined ? text : "")).join("");
  const bare = beforePossibleEcho(outside);
  const find = tokenFinder(options.silentTokens);
  const found = find(bare);
  const shown = withoutStart(beforePossibleToken(bare, found), find);
  const settled = bare.slice(0, found.unfinishedAt);
  if (mayBecomeRemark(settled, find(settled).spans) || mayBecomeProviderError(shown)) return "";
  const isOnlyWrapping =
    WRAPPING_SO_FAR.test(shown) || !SUBSTANCE.test(shown.replace(WRAPPING, ""));
  // A chunk can end between the two halves of an emoji.
  return isOnlyWrapping ? "" : shown.replace(/[\ud800-\udbff]$/, "");
}

function beforePossibleEcho(text: string): string {
  const { text: left } = withoutEchoes(text);
  return left.slice(0, possibleEchoAt(left));
}

/** A token on the last line may yet turn out to end the text, so the draft stops before it. */
function beforePossibleToken(text: string, { spans, unfinishedAt }: FoundTokens): string {
  let end = isOrdinaryWordEnd(text, unfinishedAt) ? text.length : unfinishedAt;
  let lineStart: number | undefined;
  for (const span of spans.toReversed()) {
    const after = text.slice(span.end, end);
    const substance = after.replaceAll("`", " ").search(SUBSTANCE);
    if (substance >= 0) lineStart ??= text.slice(0, end).trimEnd().lastIndexOf("\n");
    if (substance >= 0 && span.start < (lineStart ?? 0)) break;
    end = Math.min(end, span.start);
  }
  return text.slice(0, end).replace(MARKS_BEFORE_TOKEN, "");
}

/**
 * Whether a text ends in an ordinary word, and not in the start of a token. The "n" of "It is in"
 * could start NO_REPLY, but after other words a token in lower case is only text.
 */
function isOrdinaryWordEnd(text: string, start: number): boolean {
  return /^\p{Ll}+$/u.test(text.slice(start)) && /\p{L} ?$/u.test(text.slice(0, start).slice(-2));
}
