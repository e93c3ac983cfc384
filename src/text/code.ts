import { closesFence, opensFence, SHORTEST_FENCE } from "./fences.ts";
import { holdsAt } from "./search.ts";

/**
 * A possible code span or fence. It is real only if its opening backticks are not inside an earlier
 * one.
 */
export interface Code {
  start: number;
  end: number;
  content: string;
  /**
   * Its opening and closing backticks may be unrelated. Either an odd number of equal runs remains
   * from here on, so one of them has no partner, or a single backtick has a space on its inner
   * side, as in "the ` key".
   */
  isDoubtful: boolean;
  /**
   * Its first backtick is very unlike the start of code: it is an apostrophe, as in "don`t", or a
   * space follows it, or the span is doubtful and ends on another line.
   */
  opensBadly: boolean;
}

/** A run of backticks or tildes. */
interface MarkRun {
  start: number;
  end: number;
  /** How many equal runs remain, this one included: in the paragraph for a span, else in the text. */
  left: number;
}

const BLANK_LINE_OR_RUN = /\n\s*\n|`+|~{3,}/g;
/**
 * Matches a backtick before a space or inside a word. Only Latin and Cyrillic words count, because
 * in Chinese or Japanese real code also follows a letter directly.
 */
const LOOSE_TICK = /`\s|(?<=[\p{sc=Latin}\p{sc=Cyrillic}\d])`\p{L}/uy;

/**
 * Finds every span and fence that could open, in order of their starts. They may overlap, and
 * `scan` chooses among them. The search runs backwards, because looking ahead from every opener
 * that never closes would take quadratic time.
 */
export function findCode(text: string): Code[] {
  const found: Code[] = [];
  const nextInText = new Map<string, MarkRun>();
  const nextInParagraph = new Map<string, MarkRun>();
  const fenceClosers = new Map<string, MarkRun>();
  for (const { 0: marks, index: start } of [...text.matchAll(BLANK_LINE_OR_RUN)].reverse()) {
    if (marks[0] === "\n") {
      if (nextInParagraph.size > 0) nextInParagraph.clear();
      continue;
    }
    const next = nextInText.get(marks);
    const run = { start, end: start + marks.length, left: (next?.left ?? 0) + 1 };
    const fenceCloser = fenceClosers.get(`${marks[0]}${marks.length}`);
    const spanCloser = nextInParagraph.get(marks);
    if (text[start - 1] !== "\\") {
      // After prose, a run opens a fence if the next run closes it and none is left over.
      const pairsUp = fenceCloser === next && run.left % 2 === 0;
      if (fenceCloser && opensFence(text, run, pairsUp)) {
        found.push(fence(text, run, fenceCloser));
      } else if (spanCloser) {
        found.push(span(text, run, spanCloser));
      }
    }

    nextInText.set(marks, run);
    if (marks[0] === "`") nextInParagraph.set(marks, { ...run, left: (spanCloser?.left ?? 0) + 1 });
    if (marks.length >= SHORTEST_FENCE && closesFence(text, run)) {
      // It closes a fence of its own length or any shorter one.
      for (let length = SHORTEST_FENCE; length <= marks.length; length++) {
        fenceClosers.set(`${marks[0]}${length}`, run);
      }
    }
  }
  return found.reverse();
}

function fence(text: string, opener: MarkRun, closer: MarkRun): Code {
  const content = text.slice(opener.end, closer.start);
  const isDoubtful = opener.left % 2 === 1;
  return { start: opener.start, end: closer.end, content, isDoubtful, opensBadly: false };
}

function span(text: string, opener: MarkRun, closer: MarkRun): Code {
  const content = text.slice(opener.end, closer.start);
  const standsApart = opener.end - opener.start === 1 && content !== content.trim();
  const isDoubtful = standsApart || closer.left % 2 === 0;
  const opensBadly =
    holdsAt(LOOSE_TICK, text, opener.start) || (isDoubtful && content.includes("\n"));
  return { start: opener.start, end: closer.end, content, isDoubtful, opensBadly };
}
