// Two questions about one text by itself, in a round that handles a subagent's result.
import { read } from "../read/passage.ts";
import { withoutMessageNumbers } from "./notes.ts";
import { hasRecipient } from "./parties.ts";
import {
  type ChatSentence,
  contentOf,
  isFigure,
  isName,
  LONGEST_NOTE,
  means,
  REPLY,
  says,
  sentencesOf,
  wordsOf,
} from "./reading.ts";

/**
 * The fewest words of content that a report with no figure needs. A sign-off has fewer, even in a
 * language that has no lists: "Kész vagyok."
 */
const IN_REPORT = 3;

/** Whether a text could report a result. The words of the run's task and label do not count. */
export function hasSubstance(text: string, subject: string, readText = read): boolean {
  if (text.length > LONGEST_NOTE) return true;
  const asked = new Set(
    readText(subject).sentences.flatMap(({ words }) => words.map(({ stem }) => stem)),
  );
  const statements = sentencesOf(readText(text)).filter((sentence) => !isSignOff(sentence));
  const words = withoutMessageNumbers(statements).filter(({ stem }) => !asked.has(stem));
  return words.some(isFigure) || contentOf(words) >= IN_REPORT;
}

/** "Anything else?", "Let me know if you need more", "The background search has finished". */
export function isSignOff({ words, isQuestion }: ChatSentence): boolean {
  // Digits always count as reporting something. A figure in words does not, since "today" is often
  // mere courtesy.
  if (words.some((word) => isFigure(word) && word.chat.length === 0)) return false;
  if (isQuestion) return true;
  // An offer of more help runs to the end of its sentence, however many words that takes.
  const offer = words.findIndex((word) => means(word, "request", "signOff"));
  if (offer >= 0) return contentOf(words.slice(0, offer)) <= IN_REPORT;
  return says(words, "done", "closing", "working") && contentOf(words) <= IN_REPORT;
}

/** Whether a text says only that a result is old news: "I already reported that. Nothing new." */
export function saysNothingIsNew(text: string, readText = read): boolean {
  if (text.length > LONGEST_NOTE) return false;
  const sentences = sentencesOf(readText(text));
  const words = wordsOf(sentences);
  if (sentences.some(({ isQuestion }) => isQuestion) || words.some(isFigure)) return false;
  if (says(words, "correction", "aside", "failure", "thirdParty", "customer")) return false;
  return (
    sentences.some(pointsBack) &&
    sentences.every((one) => contentOf(one.words) <= (pointsBack(one) ? IN_REPORT : 0))
  );
}

function pointsBack({ words }: ChatSentence): boolean {
  if (says(words, "oldNews")) return true;
  // "I already reported it to the lab" is news, though it points back too.
  if (says(words, "negation") || hasRecipient(words)) return false;
  const hasName = words.some(isName) && !says(words, "capitalisedNouns");
  // "I already told the admin" names something other than the result, so it may name a person.
  const isOfResult = contentOf(words) < 1 || says(words, ...REPLY, "message", "user", "you");
  const isTold = says(words, "told", "answered") || (says(words, "sent") && says(words, ...REPLY));
  return isTold && says(words, "earlier", ...REPLY) && isOfResult && !hasName;
}
