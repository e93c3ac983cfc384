// Finding a text's words in a reply is not enough: the reply may quote, promise, doubt or retract it.
import { type Passage, perPassage, type Sentence } from "../read/passage.ts";
import { has, sizeOf } from "../read/words.ts";
import { introduces, isFamiliar } from "./lead-in.ts";
import type { Match, Piece } from "./locate.ts";
import { hasQuietNeighbours } from "./neighbours.ts";
import { hasHarmlessRest } from "./rest.ts";
import { MAX_ASIDE_WORDS, qualifies } from "./signs.ts";
import { isTableHead } from "./table.ts";

/** The pieces that were found in each sentence of the replies, in the replies' order. */
type Found = ReadonlyMap<Sentence, readonly Piece[]>;

export interface Surroundings {
  readonly reply: Passage;
  readonly text: Passage;
  readonly found: Found;
  /** An earlier part of the text was found in this same reply. */
  readonly isResumed: boolean;
  /**
   * If true, unknown words around the text are harmless unless they show a sign of doubt or denial.
   * If false, every such word must be in a list of harmless ones.
   */
  readonly isLenient: boolean;
}

/** A text of this many words is not found by chance. */
const AMPLE = 8;
const MIN_KNOWN_LETTERS = 6;

/** Whether the replies assert what was found in them. `matches` are in the replies' order. */
export function isAsserted(
  text: Passage,
  replies: readonly Passage[],
  matches: readonly Match[],
): boolean {
  const found = new Map<Sentence, Piece[]>();
  for (const piece of matches.flatMap(({ pieces }) => pieces)) {
    found
      .set(piece.sentence, found.get(piece.sentence) ?? [])
      .get(piece.sentence)
      ?.push(piece);
  }
  const canBeLenient = sizeOfOpening(text) >= AMPLE && !isQuoted(found, text);
  const headings = new Set<Sentence>();
  let previous: number | undefined;
  for (const [sentence, pieces] of found) {
    const index = pieces[0]?.reply ?? 0;
    const reply = replies[index] ?? text;
    // Be strict in a language that has no word lists, since a sign of doubt would go unnoticed
    // there.
    const isLenient = canBeLenient && isInKnownLanguage(reply);
    const around = {
      reply,
      text,
      found,
      isResumed: previous === index,
      isLenient,
    };
    if (!hasHarmlessRest(sentence, pieces, around)) return false;
    if (!hasQuietNeighbours(sentence, around)) return false;
    if (!around.isResumed && endsInDoubt(replies[index - 1], found)) return false;
    for (let above = sentence.heading; above && !headings.has(above); above = above.heading) {
      headings.add(above);
      if (!found.has(above) && !isHarmlessHeading(above, around)) return false;
    }
    previous = index;
  }
  return !isRetracted(matches[0]?.pieces[0], replies, found);
}

/**
 * Counts the words at a text's start, leaving out fillers. A text with a second sentence gets two
 * more, since that makes a chance match about as unlikely as two more words would.
 */
function sizeOfOpening({ sentences }: Passage): number {
  const words = sentences.slice(0, AMPLE).flatMap((one) => one.words.slice(0, MAX_ASIDE_WORDS));
  return sizeOf(words.filter((word) => !word.isFiller)) + (sentences.length > 1 ? 2 : 0);
}

/**
 * Whether a text is in a language that has word lists. In the Latin script one listed word is not
 * enough, because many languages share their shortest words.
 */
export const isInKnownLanguage = perPassage(({ sentences }) => {
  let letters = 0;
  for (const word of sentences.flatMap(({ words }) => words)) {
    if (word.kind === "emoji" || (word.isFiller && word.text.length < 3) || !isFamiliar(word))
      continue;
    letters += word.text < "\u0370" ? Math.min(word.text.length, 4) : MIN_KNOWN_LETTERS;
  }
  return letters >= MIN_KNOWN_LETTERS;
});

/**
 * Whether the reply puts the text in quotation marks of its own. It may then be quoting the text,
 * and not asserting it.
 */
function isQuoted(found: Found, { sentences }: Passage): boolean {
  const quotes = ({ plain }: Sentence): boolean => /(?:^|: ?)"/.test(plain);
  return [...found.keys()].some(quotes) && !sentences.some(quotes);
}

/**
 * Whether a heading above the text leaves its meaning alone. One that stands above only a later
 * part is judged strictly, since it may put that part in another category, such as "Cancelled".
 */
function isHarmlessHeading(heading: Sentence, around: Surroundings): boolean {
  const { words, isQuestion } = heading;
  if (words.length > MAX_ASIDE_WORDS || isQuestion) return false;
  if (isTableHead(heading)) return !qualifies(words, around.text);
  return introduces(words, around.text, around.isLenient && !around.isResumed);
}

/** Whether a reply ends by casting doubt on the next one, as "Here is what I expect:" does. */
function endsInDoubt(reply: Passage | undefined, found: Found): boolean {
  const last = reply?.sentences.at(-1);
  return !!last && !found.has(last) && last.plain.endsWith(":") && has(last.words, "doubt");
}

export const retractionsIn = perPassage(({ sentences }) =>
  sentences.filter(({ words }) => has(words, "retraction")),
);

/**
 * Whether the replies take something back after the text begins, in a sentence that is not part of
 * it.
 */
function isRetracted(first: Piece | undefined, replies: readonly Passage[], found: Found): boolean {
  return replies.slice(first?.reply).some((reply, later) => {
    const last = retractionsIn(reply).findLast((sentence) => !found.has(sentence));
    return last !== undefined && (later > 0 || last.index > (first?.sentence.index ?? 0));
  });
}
