// A tag inside code is text. But two backticks that have nothing to do with each other also look
// like code, and a real tag can lie between them, as in:
//
// <think>escape the ` char</think>Run `ls` now.
//
// Markdown would pair the first two backticks. The closer would then be text, and the answer would
// be hidden. This file lists the cases in which such backticks are treated as strays: ordinary
// characters that start no code.
import type { Code } from "./code.ts";
import type { Lookahead } from "./lookahead.ts";
import type { Tag } from "./tags.ts";

/** A hidden section that the scan is inside. */
export interface OpenSection {
  opener: Tag;
  depth: number;
  /**
   * The section may be the reply after all, so its text is stored for `release` even if it is
   * closed.
   */
  isGuess: boolean;
}

/** Whether the marks of this code are strays, so that the tags between them count. */
export function isStray(
  code: Code,
  ahead: Lookahead,
  section: OpenSection | undefined,
  isInBlock: boolean,
): boolean {
  if (section) {
    // A tool's arguments are not Markdown, so even backticks that pair up well prove nothing there.
    const isDoubtful = code.isDoubtful || section.opener.kind === "call";
    return isDoubtful && takesLastCloser(code, ahead, section.opener.name, section.depth);
  }
  if (isInBlock && joinsTwoBlocks(code, ahead)) return true;
  if (code.opensBadly && takesWholeSection(code, ahead)) return true;
  if (!code.isDoubtful) return false;

  const reasoning = ahead.nextReasoningCloser(code.start);
  if (reasoning && takesLastCloser(code, ahead, reasoning.name, 1)) return true;
  if (takesOnlyOpener(code, ahead, ahead.nextBlockOpener(code.start))) return true;
  return (
    isInBlock &&
    (takesLastCloser(code, ahead, "message", 1) ||
      takesOnlyOpener(code, ahead, ahead.nextSectionOpener(code.start)))
  );
}

/**
 * Whether reading this as code would leave too few closers to end what is open: <think>a `
 * b</think>Run `ls`.
 */
function takesLastCloser(code: Code, ahead: Lookahead, name: string, depth: number): boolean {
  const spares = ahead.spareClosers(name, code.start);
  return spares !== undefined && spares.count <= depth && spares.first.end < code.end;
}

/**
 * Whether reading this as code would take an opener but not its closer: A ` a<message to="y">B
 * `b`</message>.
 */
function takesOnlyOpener(code: Code, ahead: Lookahead, opener: Tag | undefined): boolean {
  if (!opener || opener.isQuoted || opener.end >= code.end) return false;
  return code.end <= (ahead.closerOf(opener)?.start ?? -1);
}

/**
 * Whether reading this as code would show a whole hidden section: I don`t know. <think>a</think>
 * It`s late.
 */
function takesWholeSection(code: Code, ahead: Lookahead): boolean {
  const opener = ahead.nextSectionOpener(code.start);
  const closer = opener && ahead.closerOf(opener);
  return closer !== undefined && closer.end < code.end;
}

/**
 * Whether reading this as code would send one chat's text to another: …A`a</message><message
 * to="y">B`b…
 */
function joinsTwoBlocks(code: Code, ahead: Lookahead): boolean {
  const opener = ahead.nextBlockOpener(code.start);
  const endsBlock = ahead.nextNamed("message", code.start)?.role === "closer";
  return endsBlock && opener !== undefined && opener.end < code.end;
}
