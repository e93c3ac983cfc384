/** A fenced block of code, as Markdown reads it. One that is never closed runs to the end of the text. */
export interface Fence {
  /** Where its opening marks start, and where its closing marks end. */
  start: number;
  end: number;
  /** Where its first line of code starts, and where its last one ends. */
  codeStart: number;
  codeEnd: number;
  /** The line that opens it again in a further part, and the line that closes it early. */
  opener: string;
  closer: string;
}

const LINE = /.+/g;
/** A margin, perhaps with a list's marker or with prose such as "Run: ", then marks and a language. */
const OPENER = /^([ \t>]*)((?:[-*+]|\d+[.)]) +|[^`~\s>][^`~]*: )?(`{3,}(?=[^`]*$)|~{3,}) ?([^\s]*)/;
/** Marks that have their own line, or that a model has put straight after its last line of code. */
const CLOSER = /^(?:[ \t>]*|[^`]*[^\s`](?=`))(`{3,}|~{3,})[ \t]*$/;

/**
 * The fences of a text, from left to right. Unlike `findCode`, it decides each from the lines before
 * it alone, so that text which is added later moves no earlier cut.
 */
export function findFences(text: string): Fence[] {
  const fences: Fence[] = [];
  let open: { fence: Fence; marks: string } | undefined;
  for (const { 0: line, index } of text.matchAll(LINE)) {
    if (!line.includes("```") && !line.includes("~~~")) continue;
    if (open) {
      const marks = CLOSER.exec(line)?.[1];
      if (!marks?.startsWith(open.marks)) continue;
      const end = index + line.trimEnd().length;
      open.fence.end = end;
      open.fence.codeEnd =
        index + line.slice(0, end - index - marks.length).search(/(?<![ \t>])[ \t>]*$/);
      open = undefined;
      continue;
    }
    const [, margin = "", lead = "", marks, language = ""] = OPENER.exec(line) ?? [];
    if (!marks) continue;
    const indent = margin + (lead.endsWith(": ") ? "" : " ".repeat(lead.length));
    const fence = {
      start: index + margin.length + lead.length,
      end: text.length,
      codeStart: index + line.length + 1,
      codeEnd: text.length,
      opener: `${indent}${marks}${language}\n`,
      closer: `\n${indent}${marks}`,
    };
    fences.push(fence);
    open = { fence, marks };
  }
  return fences;
}
