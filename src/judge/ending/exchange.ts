import type { ChatCue } from "../languages/chat.ts";
import { type ChatSentence, type ChatWord, contentOf, says, wordsOf } from "./reading.ts";

/** What the user already has from this round. */
export interface Answers {
  /** The indexes of the replies that are answers. */
  readonly indexes: number[];
  /** Whether the model has called no other tool since the newest reply, where the host knows. */
  readonly sendWasLast: boolean | undefined;
  /** In characters, all together. */
  readonly length: number;
  readonly sentences: readonly ChatSentence[];
  /** The sentences of the newest answer that has any. It overrules the earlier ones. */
  readonly latest: readonly ChatSentence[];
  readonly hasFiles: boolean;
  readonly hasCard: boolean;
  /** A promise or a progress note came after the answers, so its outcome is still owed. */
  readonly areOvertaken: boolean;
  /** The indexes of the answers that hold all of the bare text, the latest answer among them. */
  readonly repeated: number[] | undefined;
}

/** A turn's bare text, set against the answers that came before it. */
export class Exchange {
  /** The bare text's length in characters. Only the start of a long one is in `sentences`. */
  readonly length: number;
  readonly sentences: readonly ChatSentence[];
  readonly answers: Answers;
  readonly words: readonly ChatWord[];
  /** The names of the word lists that the answers have words from. */
  readonly answerCues: ReadonlySet<ChatCue>;
  /** The answers left the next move to the user. */
  readonly asksUser: boolean;
  /** The answers spoke of someone whom a later "him" or "them" could mean. */
  readonly hasOtherPeople: boolean;
  private readonly stems: ReadonlySet<string>;

  constructor(length: number, sentences: readonly ChatSentence[], answers: Answers) {
    this.length = length;
    this.sentences = sentences;
    this.answers = answers;
    this.words = wordsOf(sentences);
    const said = wordsOf(answers.sentences);
    this.stems = new Set(said.map(({ stem }) => stem));
    this.answerCues = new Set(said.flatMap(({ chat }) => chat));
    this.asksUser =
      answers.hasCard ||
      this.answerCues.has("request") ||
      answers.sentences.some(({ isQuestion }) => isQuestion);
    this.hasOtherPeople = says(said, "thirdParty", "customer");
  }

  /** Whether the text has a word from a list of which the answers had none. */
  bringsUp(cue: ChatCue, words = this.words): boolean {
    return says(words, cue) && !this.answerCues.has(cue);
  }

  isNew(word: ChatWord): boolean {
    return !this.stems.has(word.stem);
  }

  /** The words that no answer had. */
  fresh(words = this.words): ChatWord[] {
    return words.filter((word) => this.isNew(word));
  }

  /**
   * Counts the words that are new: they are not in the answers, and not about the conversation
   * itself.
   */
  added(words = this.words): number {
    return contentOf(this.fresh(words));
  }

  /** Whether the words of any one sentence pass a test. */
  anySentence(test: (words: readonly ChatWord[]) => boolean): boolean {
    return this.sentences.some(({ words }) => test(words));
  }
}
