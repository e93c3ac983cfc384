import { findCode } from "../text/code.ts";
import { splitLines } from "./read/lines.ts";
import { normalise } from "./read/normalise.ts";
import { isPunctuation, tokenise } from "./read/tokens.ts";

/** A ">" before a number is a comparison, though it looks like the start of a quotation. */
const GREATER_THAN = /(>|&gt;) +(?=[-−+.\p{Sc}]{0,2}\d)(?!\d{1,2}[.)] )/gu;
const HTML_CODE = /<(code|pre)>([^<]*)<\/\1>/gi;
const FENCE_LANGUAGE = /^[\w+#-]*\r?\n/;

/** Whether two texts are equal apart from spacing and markup. What both have as code is exact. */
export function sameWording(a: string, b: string): boolean {
  return a === b || ((spelling(a) || a) === (spelling(b) || b) && sameCode(a, b));
}

function sameCode(a: string, b: string): boolean {
  const inB = codeForms(b);
  return [...codeForms(a)].every(([letters, forms]) => {
    const others = inB.get(letters);
    return others === undefined || [...others].join("\n") === [...forms].join("\n");
  });
}

/**
 * Lists the exact spellings of each line and word of a text's code, keyed by its letters and digits
 * in lower case.
 */
function codeForms(text: string): Map<string, Set<string>> {
  const lines = codeIn(text).flatMap((code) => code.split(/\r?\n/));
  const forms = new Map<string, Set<string>>();
  for (const piece of lines.flatMap((line) => [line.trimEnd(), ...line.split(/\s+/)])) {
    const letters = piece.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
    if (letters !== "") forms.set(letters, (forms.get(letters) ?? new Set<string>()).add(piece));
  }
  return forms;
}

function codeIn(text: string): string[] {
  const contents = [...text.matchAll(HTML_CODE)].map((match) => match[2] ?? "");
  let position = 0;
  for (const { start, end, content } of findCode(text)) {
    if (start < position) continue;
    contents.push(content.replace(FENCE_LANGUAGE, "").trim());
    position = end;
  }
  return contents;
}

function spelling(text: string): string {
  const lines = splitLines(text.replace(GREATER_THAN, "$1")).map((line) => {
    const plain = line.kind === "code" ? line.text : normalise(line.text);
    return line.ordinal === undefined ? plain : `${line.ordinal}. ${plain}`;
  });
  // Spacing is ignored, except that it tells the sign in "a -5" from the dash in "a - 5".
  return tokenise(lines.join("\n").replace(/-(?=\d)/g, "−")).join(" ");
}

/** A text as words between spaces, so that a label is found whatever joins its words. */
export function bareWords(text: string): string {
  const spaced = text.replace(/(?<=[\p{L}\p{N}])(?:_+(?=[\p{L}\p{N}])|['’]s\b)/gu, " ");
  const tokens = tokenise(normalise(spaced).toLowerCase());
  return ` ${tokens.filter((token) => !isPunctuation(token)).join(" ")} `;
}
