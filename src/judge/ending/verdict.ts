// Tells a short verdict, such as "The database is fine.", from a sign-off, such as "All done."
import { read } from "../read/passage.ts";
import { is } from "../read/words.ts";
import { isProgress, isPromise } from "./answer.ts";
import {
  ACTS,
  type ChatSentence,
  type ChatWord,
  contentOf,
  LONGEST_NOTE,
  means,
  says,
  sentencesOf,
} from "./reading.ts";
import { isSignOff } from "./substance.ts";

/** Whether a short text states an outcome. The words of the run's task and label are none. */
export function givesVerdict(text: string, subject: string, readText = read): boolean {
  if (text.length > LONGEST_NOTE) return false;
  const asked = new Set(
    readText(subject).sentences.flatMap(({ words }) => words.map(({ stem }) => stem)),
  );
  const sentences = sentencesOf(readText(text)).map(withoutOffer);
  // "Good. Checking the rest..." is a progress note.
  if (sentences.some(isProgress)) return false;
  return sentences.some((one) => !one.isQuestion && !isPromise(one) && states(one, asked));
}

/** An offer of more help runs to the end of its sentence. */
function withoutOffer(sentence: ChatSentence): ChatSentence {
  const offer = sentence.words.findIndex((word) => means(word, "request", "signOff"));
  return offer < 0 ? sentence : { ...sentence, words: sentence.words.slice(0, offer) };
}

function states(sentence: ChatSentence, asked: Set<string>): boolean {
  const { words } = sentence;
  if (says(words, ...ACTS, "oldNews")) return false;
  const content = words.filter((word) => !isSmall(word) && contentOf([word]) > 0);
  const news = content.filter(({ stem }) => !asked.has(stem));
  const judges = (word: ChatWord, at: number): boolean => {
    // "OK." only acknowledges, but "The database is OK." and "Everything is OK." judge.
    if (means(word, "acknowledgement")) {
      const before = words.slice(0, at);
      if (before.length < 2) return false;
      const isPlain = is(word, "good") && before.every((one) => means(one, "common"));
      return isPlain || content.includes(before.at(-2) ?? word);
    }
    // "Task complete" says only that the run ended, and "Nothing further" ends the talk.
    if (means(word, "done", "closing")) return is(word, "good") && !meansDone(word);
    // "Good night" opens with its adjective, which no verdict does.
    if (is(word, "good")) return at > 0 || words.length === 1;
    return is(word, "bad", "negation");
  };
  if (words.some(judges)) return true;
  if (isSignOff(sentence) || says(words, "acknowledgement")) return false;
  if (news.length < content.length) return news.length > 0;
  // In a language that has no lists, two words may as well be a sign-off: "Kész vagyok."
  return contentOf(news) >= 2 && words.some(isSmall);
}

/** It reads the word alone, since a longer phrase around it would hide its own list. */
function meansDone({ written }: ChatWord): boolean {
  return sentencesOf(read(written)).some(({ words }) => says(words, "done"));
}

function isSmall(word: ChatWord): boolean {
  return word.isFiller || is(word, "common", "light", "boilerplate", "reporting", "courtesy");
}
