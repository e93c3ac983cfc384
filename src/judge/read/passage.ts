import { splitLines, splitSentences, type TextLine } from "./lines.ts";
import { normalise } from "./normalise.ts";
import { readWords, type Word } from "./words.ts";

/** A sentence, list item, table row or line of code, and its place in its text. */
export interface Sentence {
  /** As it was written, less its list marker. */
  readonly source: string;
  /** `source`, normalised. */
  readonly plain: string;
  readonly words: readonly Word[];
  readonly isQuestion: boolean;
  readonly line: TextLine;
  readonly opensLine: boolean;
  readonly index: number;
  /** What it stands under: a heading, a line that ends in a colon, an outer item, a table's head. */
  readonly heading: Sentence | undefined;
}

/** A text as the rules see it. */
export interface Passage {
  readonly text: string;
  readonly sentences: readonly Sentence[];
  /** The text is too long to read whole, and goes on after `sentences`. */
  readonly isCut: boolean;
  /** What `perPassage` has built. In a `WeakMap` it would outlive the call until a full collection. */
  readonly built: Map<unknown, unknown>;
}

/** A heading whose section is still open. A later line of the same or a lower rank closes it. */
interface Section {
  readonly heading: Sentence;
  readonly rank: number;
}

// The ranks of lines that are not headings, which have 1 to 7. A nested item's rank is ITEM plus
// its indentation.
const INTRODUCTION = 8;
const BODY = 9;
const ITEM = 10;

/** These bound the memory that one text takes. 200,000 characters of English fit within both. */
const MAX_WORDS = 45_000;
const MAX_SENTENCES = 5_000;

const QUESTION = /^¿|\?[^\p{L}\p{N}]{0,8}$|[α-ω];$/u;
const FINISHED_OR_LABELLED = /[.!?。।][^\p{L}\p{N}]{0,8}$|\p{Extended_Pictographic}$|: | [-—] /u;

/** Sentences that were read before, by their source. Replies often repeat the findings' sentences. */
export type Readings = Map<string, Pick<Sentence, "plain" | "words">>;

export function read(text: string): Passage {
  return readWith(new Map(), text);
}

export function readWith(readings: Readings, text: string): Passage {
  const sentences: Sentence[] = [];
  const sections: Section[] = [];
  const lines = splitLines(text);
  let room = MAX_WORDS;
  for (const [at, line] of lines.entries()) {
    if (line.kind === "blank") continue;
    const rank = rankOf(line, lines[at - 1], sections.at(-1), sentences.at(-1));
    while ((sections.at(-1)?.rank ?? 0) >= rank) sections.pop();
    const first = sentences.length;
    for (const source of splitSentences(line)) {
      const known = readings.get(source);
      const plain = known?.plain ?? normalise(source);
      const words = known?.words ?? readWords(plain, room);
      if (words.length < room) readings.set(source, { plain, words });
      if (words.length === 0) continue;
      const index = sentences.length;
      const isQuestion = /[?¿;]/.test(plain) && QUESTION.test(plain);
      const [opensLine, heading] = [index === first, sections.at(-1)?.heading];
      sentences.push({ source, plain, words, isQuestion, line, opensLine, index, heading });
      room -= words.length;
      if (room <= 0 || index >= MAX_SENTENCES)
        return { text, sentences, isCut: true, built: new Map() };
    }
    const heading = line.kind === "item" ? sentences[first] : sentences.at(-1);
    if (heading?.line === line && opensSection(heading, lines[at - 1], lines[at + 1])) {
      sections.push({ heading, rank: line.kind === "prose" ? INTRODUCTION : rank });
    }
  }
  return { text, sentences, isCut: false, built: new Map() };
}

/** Makes a function of a passage remember its answer, so that each index is built once a text. */
export function perPassage<Value>(build: (passage: Passage) => Value): (passage: Passage) => Value {
  return (passage) => {
    const { built } = passage;
    if (!built.has(build)) built.set(build, build(passage));
    return built.get(build) as Value;
  };
}

function rankOf(line: TextLine, above?: TextLine, open?: Section, last?: Sentence): number {
  if (line.kind === "heading") return line.depth;
  if (line.kind === "item") return ITEM + line.depth;
  if (line.kind === "row") return above?.kind === "row" ? ITEM : BODY;
  const isIntroduced = open?.rank === INTRODUCTION && open.heading === last;
  const continues = above?.kind === "prose" && !line.text.endsWith(":");
  return line.kind === "code" || isIntroduced || continues ? BODY : INTRODUCTION;
}

function opensSection({ line, plain }: Sentence, above?: TextLine, below?: TextLine): boolean {
  if (line.kind === "row") return above?.kind !== "row" && below?.kind === "row";
  if (line.kind !== "prose") return line.kind !== "code";
  // A line with no full stop that starts a paragraph is a title: "Porto", above "Rent: 950".
  return plain.endsWith(":") || (above?.kind !== "prose" && !FINISHED_OR_LABELLED.test(plain));
}
