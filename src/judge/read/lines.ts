import { findFences } from "../../text/fences.ts";

/** One line of a text, with its block markup read and taken off. */
export interface TextLine {
  readonly kind: "prose" | "heading" | "item" | "row" | "code" | "blank";
  readonly text: string;
  /** A heading's level, or the indentation of an item or a line of code. */
  readonly depth: number;
  /** A numbered item's number. */
  readonly ordinal?: number;
}

const QUOTE = /^(?: {0,3}(?:>|&gt;)(?: |$))+/;
const LANGUAGE = /^ ?[\w+#-]*\s*$/;
const LINE_BREAK = /\r\n?|\n|<br ?\/?>/;
const RULE = /^[-=_*|:─━ ]{3,}$/;
const HEADING = /^(#{1,6}) +/;
const BOLD_LINE = /^(?:\*{1,2}[^*]+[^*.!?。]\*{1,2}|<b>[^<]+[^<.!?。]<\/b>)$/;
const MARKER =
  /^(?:\\?[-*–] +|[•◦▪‣・·] *|[一二三四五六七八九]、|<li>|(\d{1,2})(?:\\?[.)] +|[、）]))/;
const CHECKBOX = /^\[([ xX])\] /;
const CIRCLED = /(?:^|(?<=[；;。：:】])) ?([①-⑳])/gm;
/** A line in bold is a heading, one level below the six that Markdown has. */
const BOLD_DEPTH = 7;

export function splitLines(text: string): TextLine[] {
  const stretches: TextLine[][] = [];
  let position = 0;
  for (const { start, end, info, codeStart, codeEnd } of findFences(text)) {
    const before = text.slice(position, start).replace(/(?:^|\r?\n)[ \t>]*$/, "");
    // Some chats' code starts on the line of its opening marks.
    const code = `${LANGUAGE.test(info) ? "" : `${info}\n`}${text.slice(codeStart, codeEnd)}`;
    stretches.push(linesOf(before, false), linesOf(code.replace(/^\n|\r?\n$/g, ""), true));
    position = end + (/^[ \t]*\r?\n/.exec(text.slice(end, end + 80))?.[0].length ?? 0);
  }
  return [...stretches.flat(), ...linesOf(text.slice(position), false)];
}

function linesOf(text: string, isCode: boolean): TextLine[] {
  if (text === "") return [];
  const lines: TextLine[] = [];
  for (const raw of text.replace(CIRCLED, numberedItem).split(LINE_BREAK)) {
    const unquoted = QUOTE.test(raw) ? raw.replace(QUOTE, "") : raw;
    const content = unquoted.trim();
    const depth = unquoted.length - unquoted.trimStart().length;
    if (content === "") lines.push({ kind: "blank", text: "", depth });
    else if (isCode) lines.push({ kind: "code", text: content, depth });
    else if (!RULE.test(content)) lines.push(readLine(content, depth));
  }
  return lines;
}

function numberedItem(_: string, circled: string): string {
  return `\n${circled.normalize("NFKC")}. `;
}

function readLine(text: string, depth: number): TextLine {
  if (text.startsWith("|")) return { kind: "row", text, depth };
  const [hashes, level] = HEADING.exec(text) ?? [];
  if (hashes && level) {
    return { kind: "heading", text: text.slice(hashes.length), depth: level.length };
  }
  const [marker, number] = MARKER.exec(text) ?? [];
  if (marker) {
    const item = text
      .slice(marker.length)
      .replace(CHECKBOX, (_, tick) => (tick === " " ? "☐ " : "✅ "));
    return { kind: "item", text: item, depth, ordinal: number ? Number(number) : undefined };
  }
  if (BOLD_LINE.test(text)) return { kind: "heading", text, depth: BOLD_DEPTH };
  return { kind: "prose", text, depth };
}

const CLOSERS = String.raw`(?:["'”’»)*_~\x60」）]|<\/\w{1,6}>){0,4}`;
// An emoji between a word and a capital stands for a full stop: "It passed 🎉 Next is the deploy".
const EMOJI_STOP = String.raw`[\ud83c-\ud83e][\udc00-\udfff](?<=\w ..) (?=[A-Z])`;
const SENTENCE_END = new RegExp(
  `${EMOJI_STOP}|[.!?…؟।]${CLOSERS}\\s|(?:[。！？]|(?<=[啦哦呀哈ねよ요])(?:～|~(?!~)))${CLOSERS}`,
  "g",
);
const ABBREVIATION =
  /(?:(?<!\p{L})(?:[a-z]\.[a-z]|Dr|Mrs?|Ms|St|vs|approx|ca|Nr)|^[^\p{L}\d]*\d\d?)$/iu;
const LONGEST_ABBREVIATION = 8;

/** A line's sentences, in their original wording. A table's row counts as one. */
export function splitSentences({ kind, text }: TextLine): string[] {
  if (kind === "row") return [text];
  const sentences: string[] = [];
  let start = 0;
  for (let end = SENTENCE_END.exec(text); end; end = SENTENCE_END.exec(text)) {
    const before = text.slice(Math.max(start, end.index - LONGEST_ABBREVIATION), end.index);
    if (end[0].startsWith(".") && ABBREVIATION.test(before)) continue;
    sentences.push(text.slice(start, SENTENCE_END.lastIndex).trim());
    start = SENTENCE_END.lastIndex;
  }
  const rest = text.slice(start).trim();
  return rest === "" ? sentences : [...sentences, rest];
}
