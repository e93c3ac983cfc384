import { bestCut, clusterCut, codePointCut, type FenceAt } from "./cuts.ts";
import { type Fence, findFences } from "./fences.ts";
import { firstWhere, matchAt } from "./search.ts";
import { type SpanAt, spanFinder } from "./spans.ts";

const WHITE_SPACE = /\s*/y;
/** A fence is carried over only if its two extra lines leave this share of a part for its code. */
const LEAST_CODE_SHARE = 1 / 4;

/**
 * Cuts a text into parts of at most `maxLength` UTF-16 units, which must be 2 or more. Each part is as
 * long as it can be, given the best kind of cut that is in reach: between paragraphs, else lines,
 * sentences, words or characters. A code fence that is cut is closed, and opened again in the next part.
 * Bold text, a link or another inline span is cut only if it is longer than a part.
 *
 * Text that is added after a blank line changes only the last part.
 *
 * @example
 * split("One. Two. Three.", 10); // ["One. Two.", "Three."]
 */
export function split(untrimmed: string, maxLength: number): string[] {
  if (!(maxLength >= 2)) throw new RangeError("maxLength must be 2 or more, to hold an emoji.");
  const text = untrimmed.trimEnd();
  const allFences = findFences(text);
  const spanAt = spanFinder(text, allFences, maxLength);
  const fences = allFences.filter((fence) => canCarryOver(fence, maxLength));
  const fenceAt: FenceAt = (position) => {
    const fence = firstWhere(fences, ({ end }) => end > position);
    return fence && fence.start < position ? fence : undefined;
  };

  const parts: string[] = [];
  let end = 0;
  while (end < text.length) {
    const fence = fenceAt(end);
    const word = end + (matchAt(WHITE_SPACE, text, end)?.length ?? 0);
    if (fence && word >= fence.codeEnd) {
      // Only the fence's own closer is left, and the last part has closed the fence already.
      end = fence.end;
      continue;
    }
    const opener = fence?.opener ?? "";
    const room = maxLength - opener.length;
    const start = startOfPart(text, end, word, room - (fence?.closer.length ?? 0));
    end =
      start + room >= text.length ? text.length : cut(text, word, start + room, fenceAt, spanAt);
    parts.push(opener + text.slice(start, end).trimEnd() + (fenceAt(end)?.closer ?? ""));
  }
  return parts;
}

function canCarryOver({ opener, closer, start, codeStart }: Fence, maxLength: number): boolean {
  const left = maxLength - Math.max(opener.length, codeStart - start) - closer.length;
  return left >= Math.max(2, maxLength * LEAST_CODE_SHARE);
}

/** A part that starts a line keeps that line's indentation, unless it would crowd out the first word. */
function startOfPart(text: string, previousEnd: number, word: number, room: number): number {
  const lineBreak = text.slice(previousEnd, word).lastIndexOf("\n");
  if (lineBreak < 0 && previousEnd > 0) return word;
  const lineStart = previousEnd + lineBreak + 1;
  if (lineStart === word) return word;
  const limit = lineStart + room;
  return limit > word && clusterCut(text, word, limit) > word ? lineStart : word;
}

function cut(text: string, start: number, limit: number, fenceAt: FenceAt, spanAt: SpanAt): number {
  const best = bestCut(text, start, limit, fenceAt, spanAt);
  if (best !== undefined) return best;
  // A span with no space before it, as in Chinese.
  const span = spanAt(limit);
  if (span && span.start > start) return span.start;

  // One word fills the part. In code it must also leave room for the closer.
  const fence = fenceAt(limit);
  const last = fence ? Math.min(limit - fence.closer.length, fence.codeEnd) : limit;
  if (fence && fence.start > start && last <= fence.codeStart) return fence.start;
  const cluster = clusterCut(text, start, last);
  return cluster > start ? cluster : codePointCut(text, last);
}
