// Finds how much of a streaming text is settled, which means that no further text can change what
// its markup means.
import { unfinishedCitationAt } from "./citations.ts";
import { type Code, findCode } from "./code.ts";
import { SHORTEST_FENCE } from "./fences.ts";
import { unfinishedLiteralAt } from "./literals.ts";
import { PASSAGE_STARTS } from "./passages.ts";
import { holdsAt } from "./search.ts";
import type { Tag } from "./tags.ts";
import { byStart } from "./tags.ts";
import { unfinishedToolLogAt } from "./tool-logs.ts";
import { possibleTranscriptAt } from "./transcripts.ts";
import { type TagOptions, unfinishedXmlAt } from "./xml.ts";

const CODE_MARKS = /`+|~{3,}/g;
const BLANK_LINE = /\n\s*\n/g;
const LINE = /.+/g;
const LINE_START = /(?<=^[ \t]*)/my;
const LINE_END = /[ \t]*\r?\n/y;

export function settledLength(text: string, tags: readonly Tag[], options: TagOptions): number {
  const length = Math.min(
    unfinishedXmlAt(text, options),
    unfinishedLiteralAt(text),
    unfinishedPassageAt(text),
    unfinishedCitationAt(text),
    unfinishedToolLogAt(text),
    possibleTranscriptAt(text),
    firstDoubtfulTag(text, tags)?.start ?? text.length,
  );
  // Step back if that position is inside a tag. The last "[" of "[e~[" could also start "[THINK]".
  return Math.min(length, tags.find((tag) => tag.end > length)?.start ?? length);
}

/**
 * A passage can include the lines after its first. So a line that may start one is unsettled until
 * its paragraph ends.
 */
function unfinishedPassageAt(text: string): number {
  const paragraphStart = text.length - (text.split(BLANK_LINE).at(-1)?.length ?? 0);
  for (const { 0: line, index } of text.slice(paragraphStart).matchAll(LINE)) {
    const lineStart = paragraphStart + index;
    const isLast = lineStart + line.length === text.length;
    const mayBe = (start: string) => line.startsWith(start) || (isLast && start.startsWith(line));
    if (PASSAGE_STARTS.some(mayBe)) return lineStart;
  }
  return text.length;
}

/**
 * A tag is in doubt where it looks like prose, since a closer may still come and make it markup. It is
 * also in doubt after a backtick that has no plain partner, since a later one may make it code.
 */
function firstDoubtfulTag(text: string, tags: readonly Tag[]): Tag | undefined {
  if (tags.length === 0) return undefined;
  const codes = new Map(findCode(text).map((code) => [code.start, code]));
  const runs = [...text.matchAll(CODE_MARKS)].map((run) => ({ start: run.index, marks: run[0] }));
  let tagEnd = 0;
  let codeEnd = 0;
  let doubtEnd = 0;
  /** The openers inside the current code span or fence that have no closer inside it. */
  const unclosed: Tag[] = [];

  for (const found of [...tags, ...runs].sort(byStart)) {
    if (found.start >= codeEnd && unclosed.length > 0) break;
    if ("marks" in found) {
      if (found.start < Math.max(tagEnd, codeEnd)) continue;
      const code = codes.get(found.start);
      if (found.start >= doubtEnd && code && isPlain(text, code, found.marks)) codeEnd = code.end;
      else if (found.marks.length >= SHORTEST_FENCE) doubtEnd = text.length;
      else if (found.start >= doubtEnd) doubtEnd = paragraphEnd(text, found.start);
    } else if (found.start >= codeEnd) {
      const awaitsCloser = found.needsPartner && found.role === "opener";
      if (found.start < doubtEnd || found.isMention || awaitsCloser) return found;
      if (!found.isGuess) tagEnd = found.end;
    } else if (!found.isQuoted && found.role !== "lone") {
      // If code holds an opener or a closer without its partner, later text may show that its
      // backticks were not code at all.
      if (found.role === "opener") unclosed.push(found);
      else if (unclosed.at(-1)?.name === found.name) unclosed.pop();
      else return unclosed[0] ?? found;
    }
  }
  return unclosed[0];
}

/** A span on one line, or a fence whose marks have their own lines. */
function isPlain(text: string, code: Code, marks: string): boolean {
  if (marks.length >= SHORTEST_FENCE) {
    return holdsAt(LINE_START, text, code.start) && holdsAt(LINE_END, text, code.end);
  }
  return !code.opensBadly && !code.content.includes("\n") && code.end < text.length;
}

function paragraphEnd(text: string, position: number): number {
  BLANK_LINE.lastIndex = position;
  return BLANK_LINE.exec(text)?.index ?? text.length;
}
