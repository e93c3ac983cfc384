// Tells an answer from an acknowledgement, a promise or a progress note.
import type { SentText } from "../judge.ts";
import { read } from "../read/passage.ts";
import {
  type ChatSentence,
  type ChatWord,
  contentOf,
  isFigure,
  LONGEST_NOTE,
  says,
  sentencesOf,
  wordsOf,
} from "./reading.ts";

/**
 * How many other words of content make a reply an answer, despite an acknowledgement or a progress
 * note in it.
 */
const BESIDE_ACKNOWLEDGEMENT = 4;
const BESIDE_PROGRESS = 16;

const TRAILS_OFF = /(?:\.\.\.|⏳)[^\p{L}\p{N}]{0,6}$/u;
/** "3 of 12" and "2/5", but not a date such as "3/12/2026". */
const PART_OF_WHOLE =
  /(?<![\d/.:])(\d{1,6}) ?(?:\/|of|de|von|sur|su|di|van|из|з|z) ?(\d{1,6})(?![\d/])/;
const GERUND = /^(?!.*thing$|morning|evening|during|according|including|pending).{3,}ing$/;
const GERUND_LEAD = /^(?:now|still|just|currently|am)$/;
const OWN_VERB =
  /^\w+ed\b|\b(?:is|are|was|has|will|would|should|can|took|takes|costs|starts|goes|means|fixes|works)\b/;
const SUBCLAUSE = /\b(?:if|whether|wh(?:at|ich|en|ere|y|o)|how|that|this|so|now|there|i|you)\b/;

/** Whether a reply is an answer. A file or a card is one, whatever its caption. */
export function isAnswer({ text, kind, hasFiles }: SentText, readText = read): boolean {
  if (kind !== "chat" || hasFiles || text.length > LONGEST_NOTE) return true;
  const said = sentencesOf(readText(text)).filter((sentence) => !isAcknowledgement(sentence));
  const last = said.at(-1);
  if (!last) return false;
  // A reply that ends by asking for something has handed the next move to the user.
  if (last.isQuestion || (says(last.words, "request") && !isProgress(last))) return true;

  const rest = said.filter((sentence) => !isProgress(sentence) && !isPromise(sentence));
  if (rest.length === said.length) return true;
  const besides = wordsOf(rest);
  // A figure beside a promise makes an answer: "Your flight is at 9:40. I'll remind you." A figure
  // beside a progress note does not, since those often have figures.
  if (!said.some(isProgress) && besides.some(isFigure)) return true;
  return contentOf(besides) >= BESIDE_PROGRESS;
}

/** "Roger that, captain", or a sentence with no words at all: "👍". */
function isAcknowledgement({ words }: ChatSentence): boolean {
  if (!says(words, "acknowledgement")) return words.every(({ kind }) => kind === "emoji");
  if (says(words, "done") || words.some(isFigure)) return false;
  return contentOf(words) < BESIDE_ACKNOWLEDGEMENT;
}

/** "I'll book it" is a promise, but "Tell me which, and I'll book it" is an offer. */
export function isPromise({ words }: ChatSentence): boolean {
  return says(words, "promise") && !says(words, "request");
}

export function isProgress({ plain, words }: ChatSentence): boolean {
  return (
    says(words, "working") ||
    TRAILS_OFF.test(plain) ||
    (countsProgress(plain) && !says(words, "failure")) ||
    startsWithGerund(words)
  );
}

function countsProgress(plain: string): boolean {
  const [, part, whole] = PART_OF_WHOLE.exec(plain) ?? [];
  return Number(part) < Number(whole);
}

/**
 * Whether a sentence reports work under way with an English -ing verb: "Booking the table", but not
 * "Parking is free".
 */
function startsWithGerund(words: readonly ChatWord[]): boolean {
  const start = words.findIndex(
    ({ opensClause, text }, at) =>
      GERUND.test(text) && (opensClause || GERUND_LEAD.test(words[at - 1]?.text ?? "")),
  );
  if (start < 0 || words.slice(0, start).some(isFigure)) return false;
  const rest = words.slice(start + 1).map(({ text }) => text);
  const [mainClause = ""] = rest.join(" ").split(SUBCLAUSE, 1);
  return !OWN_VERB.test(mainClause);
}
