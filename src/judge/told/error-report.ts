// A parent that could not do its turn may say so in words of its own. That tells no result.
import {
  type ChatSentence,
  isFigure,
  LONGEST_NOTE,
  means,
  sentencesOf,
} from "../ending/reading.ts";
import type { Passage } from "../read/passage.ts";
import { clausesOf, has, is, type Word } from "../read/words.ts";

/** How a service, a gateway or a model says that it could not answer. */
const TROUBLE =
  /\b(?:went wrong|try (?:that |it )?again|overloaded|rate.?limit\w*|too many requests|timed? ?out|(?:an|server|connection|network|internal|unexpected|unknown|api) error|bad gateway|(?:service|temporarily) unavailable|technical (?:difficult|issue|problem)\w*|(?:having|ran into|encountered) (?:an? |some )?(?:trouble|issues?|problems?)|^error)\b/gi;
const HTTP_STATUS = /^[45]\d\d$/;

/**
 * Whether a text reports an error or apologises for one, and has little of the findings. Where the
 * findings are bad news themselves, a plain "The backup failed" may be their telling.
 */
export function isErrorReport(text: Passage, findings: Passage, subject: Passage): boolean {
  if (text.text.length > LONGEST_NOTE) return false;
  const sentences = sentencesOf(text);
  const found = findings.sentences.flatMap(({ words }) => words);
  const trouble = sentences.flatMap(({ plain }) => plain.toLowerCase().match(TROUBLE) ?? []);
  if (trouble.length === 0 && (has(found, "bad", "negation") || !sentences.some(admitsFailure))) {
    return false;
  }
  const asked = stemsOf(subject.sentences.flatMap(({ words }) => words));
  const ofTrouble = new Set(trouble.flatMap((phrase) => phrase.split(" ")));
  const own = sentences
    .flatMap(({ words }) => words)
    .filter((word) => !word.isFiller && !is(word, "common") && !asked.has(word.stem))
    .filter((word) => !ofTrouble.has(word.text) && !HTTP_STATUS.test(word.text))
    .filter((word) => word.chat.length === 0 || isFigure(word));
  const stems = stemsOf(found);
  const shared = own.filter(({ stem }) => stems.has(stem));
  if (own.length === 0) return !trouble.some((one) => findings.text.toLowerCase().includes(one));
  return !shared.some(isFigure) && shared.length < own.length / 3;
}

/** "The search failed" and "Sorry, I can't do that", but not "No errors". */
function admitsFailure({ words }: ChatSentence): boolean {
  if (means(words[0], "correction") && has(words, "negation")) return true;
  return clausesOf(words).some((clause) => {
    const at = clause.findIndex((word) => means(word, "failure"));
    return at >= 0 && !has(clause.slice(0, at), "negation");
  });
}

function stemsOf(words: readonly Word[]): Set<string> {
  return new Set(words.map(({ stem }) => stem));
}
