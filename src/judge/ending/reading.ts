// Marks the reader's words with what they say of a chat: who is spoken of, and what was done.
import type { ChatCue } from "../languages/chat.ts";
import { LANGUAGES } from "../languages/index.ts";
import { type Passage, perPassage, type Sentence } from "../read/passage.ts";
import { indexPhrases } from "../read/phrases.ts";
import { is, sizeOf, type Word } from "../read/words.ts";

export interface ChatWord extends Word {
  /** The names of the `chat` lists that have the longest phrase which this word is part of. */
  readonly chat: readonly ChatCue[];
}

export interface ChatSentence extends Sentence {
  readonly words: readonly ChatWord[];
}

/**
 * The length of the longest note, in characters. A longer reply is always an answer, and longer
 * bare text is delivered unless it is a repeat.
 */
export const LONGEST_NOTE = 1500;

/** The lists that name something done in a conversation. */
export const ACTS: readonly ChatCue[] = ["answered", "told", "sent", "waiting"];
/** The lists that may name the agent's own reply. */
export const REPLY: readonly ChatCue[] = ["answer", "thisChat"];
/** The lists that speak of a conversation in any way. */
export const TALK: readonly ChatCue[] = [...ACTS, ...REPLY, "message", "closing", "oldNews"];
/** The lists whose words count as content, as words in no list do. */
const CONTENT: readonly ChatCue[] = [
  "thirdParty",
  "customer",
  "platform",
  "correction",
  "aside",
  "failure",
  "figure",
];
const NEGATION: readonly ChatCue[] = ["negation"];

const chatCuesOf = indexPhrases<ChatCue>(
  LANGUAGES.map(({ chat }) => chat),
  () => true,
);

/** Spelt out, since in Node 20 a spread that adds a field makes every later read of it slow. */
function withChat(word: Word, chat: readonly ChatCue[]): ChatWord {
  const { written, text, stem, kind, isCapital, isFiller, opensClause, followsLabel, cues } = word;
  return { written, text, stem, kind, isCapital, isFiller, opensClause, followsLabel, cues, chat };
}

export const sentencesOf = perPassage(({ sentences }: Passage): ChatSentence[] =>
  sentences.map((sentence) => {
    const cues = chatCuesOf(sentence.words);
    const words = sentence.words.map((word, at) => {
      const chat = cues[at] ?? (is(word, "negation") ? NEGATION : []);
      return withChat(word, chat.includes("lookalike") ? [] : chat);
    });
    return { ...sentence, words };
  }),
);

export function wordsOf(sentences: readonly ChatSentence[]): ChatWord[] {
  return sentences.flatMap(({ words }) => words);
}

/** Whether a word is from any of these lists. */
export function means(word: ChatWord | undefined, ...cues: ChatCue[]): boolean {
  return word?.chat.some((cue) => cues.includes(cue)) ?? false;
}

/** Whether any of the words is from any of these lists. */
export function says(words: readonly ChatWord[], ...cues: ChatCue[]): boolean {
  return words.some((word) => means(word, ...cues));
}

/** How many of the words speak of something other than the conversation. */
export function contentOf(words: readonly ChatWord[]): number {
  return sizeOf(words.filter(({ chat }) => chat.every((cue) => CONTENT.includes(cue))));
}

/** A number, a day, an address or a name from code. "One" and "two" are too common to count. */
export function isFigure({ chat, kind, written }: ChatWord): boolean {
  if (chat.length > 0) return chat.includes("figure");
  if (kind === "number") return !/^[a-z]/i.test(written);
  return kind === "identifier" || /^[\p{Sc}%]/u.test(written);
}

export function isName({ chat, opensClause, written }: ChatWord): boolean {
  return chat.length === 0 && !opensClause && /^\p{Lu}\p{Ll}\D*$/u.test(written);
}
