// The one grammar for fenced code. It is Markdown's, with the liberties that models take.
import { holdsAt, matchAt, type Span } from "./search.ts";

export const SHORTEST_FENCE = 3;

/** A margin holds spaces and a quotation's marks. The ">" may also be the end of a tag. */
const AFTER_MARGIN = /(?<=(?:^|>)[ \t]*)/my;
const AFTER_LIST_MARKER = /(?<=(?:^|>)[ \t]*(?:(?:[-*+•]|\d+[.)])[ \t]+)+)/my;
const NO_BACKTICK_FOLLOWS = /[^`\n]*$/my;
/** Models often close a fence on its last line of code, or straight before a tag. */
const AFTER_CODE = /(?<!```.*?)(?:(?<=\S)`|`+<)/y;
const LINE_END_OR_TAG = /[ \t]*(?:$|<(?:[/|｜]|internal|think|message|tool_))/imy;

/**
 * Whether a run of backticks or tildes can open a fence. Models also write "Run: ```sh", so the
 * caller says whether it has a reason to accept backticks after prose.
 */
export function opensFence(text: string, { start, end }: Span, mayFollowProse: boolean): boolean {
  const startsLine = holdsAt(AFTER_MARGIN, text, start) || holdsAt(AFTER_LIST_MARKER, text, start);
  if (text[start] === "~") return startsLine;
  return (startsLine || mayFollowProse) && holdsAt(NO_BACKTICK_FOLLOWS, text, end);
}

/** Whether a run can close a fence that has the same marks, and no more of them. */
export function closesFence(text: string, { start, end }: Span): boolean {
  if (!holdsAt(LINE_END_OR_TAG, text, end)) return false;
  return (
    holdsAt(AFTER_MARGIN, text, start) || (text[start] === "`" && holdsAt(AFTER_CODE, text, start))
  );
}

/** A fenced block, from its opening marks to its closing ones. An unclosed one ends with the text. */
export interface Fence extends Span {
  /** The rest of its opening line, which is mostly a language. */
  info: string;
  /** Where its first line of code starts, and where its last one ends. */
  codeStart: number;
  codeEnd: number;
  /** The line that opens it again in a further part, and the line that closes it early. */
  opener: string;
  closer: string;
}

const RUN = /`{3,}|~{3,}/g;
const REST_OF_LINE = /.*/y;
const MARGIN = /[ \t>]*/y;
const LIST_MARKERS = /^(?:(?:[-*+•]|\d+[.)])[ \t]+)+$/;

/**
 * The fences of a text, from left to right. It decides each from the lines before it alone, so that
 * text which is added later moves no earlier cut.
 */
export function findFences(text: string): Fence[] {
  const fences: Fence[] = [];
  let open: { fence: Fence; marks: string } | undefined;
  for (const { 0: marks, index: start } of text.matchAll(RUN)) {
    const run = { start, end: start + marks.length };
    if (!open) {
      if (!opensFence(text, run, text.endsWith(": ", start))) continue;
      open = { fence: fenceFrom(text, run), marks };
      fences.push(open.fence);
    } else if (start >= open.fence.codeStart && marks.startsWith(open.marks)) {
      if (!closesFence(text, run)) continue;
      const { codeStart } = open.fence;
      open.fence.end = run.end;
      open.fence.codeEnd = codeStart + text.slice(codeStart, start).search(/(?<![ \t>])[ \t>]*$/);
      open = undefined;
    }
  }
  return fences;
}

function fenceFrom(text: string, { start, end }: Span): Fence {
  const lineStart = text.lastIndexOf("\n", start) + 1;
  const margin = matchAt(MARGIN, text, lineStart) ?? "";
  const lead = text.slice(lineStart + margin.length, start);
  const marks =
    margin + (LIST_MARKERS.test(lead) ? " ".repeat(lead.length) : "") + text.slice(start, end);
  const info = matchAt(REST_OF_LINE, text, end) ?? "";
  const [, language = ""] = /^ ?(\S*)/.exec(info) ?? [];
  return {
    start,
    end: text.length,
    info,
    codeStart: end + info.length + 1,
    codeEnd: text.length,
    opener: `${marks}${language}\n`,
    closer: `\n${marks}`,
  };
}
