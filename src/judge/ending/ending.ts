import type { Ending, Judge, SentText } from "../judge.ts";
import type { Passage } from "../read/passage.ts";
import { isAnswer } from "./answer.ts";
import { Exchange } from "./exchange.ts";
import { LONGEST_NOTE, sentencesOf } from "./reading.ts";
import { RULES } from "./rules.ts";

/** What this judgement borrows from the judge, so that each text is read once. */
export interface EndingTools extends Pick<Judge, "covers"> {
  read(text: string): Passage;
}

/**
 * How much of the replies is read. Reading less can only make bare text look new, so it errs
 * towards delivery.
 */
const NEWEST_REPLIES = 8;
const REPLY_CHARACTERS = 4000;

/** Whether a turn's bare text, after these replies, is scratchpad. In doubt, it is not. */
export function ending(
  bare: string,
  replies: readonly SentText[],
  sendWasLast: boolean | undefined,
  reader: EndingTools,
): Ending {
  const exchange = exchangeOf(bare, replies, sendWasLast, reader);
  const rule = RULES.find(({ applies }) => applies(exchange));
  if (!rule?.isScratchpad) {
    return { isScratchpad: false, rule: rule?.name ?? "no-sign-of-a-note", evidence: [] };
  }
  const { repeated, indexes } = exchange.answers;
  return { isScratchpad: true, rule: rule.name, evidence: repeated ?? indexes };
}

function exchangeOf(
  bare: string,
  replies: readonly SentText[],
  sendWasLast: boolean | undefined,
  { read, covers }: EndingTools,
): Exchange {
  const answers = replies
    .map((reply, index) => ({ ...reply, index }))
    .slice(-NEWEST_REPLIES)
    .filter((reply) => isAnswer(reply, read));
  const indexes = answers.map(({ index }) => index);
  const texts = answers.map(({ text }) => text);
  const holding = texts.length > 0 ? covers(bare, texts)?.evidence : undefined;
  // A repeat must include the latest answer. After "The site is up" and then "It is down", a final
  // "The site is up" is news.
  const isRepeat = holding?.includes(answers.length - 1);
  const readings = texts.map((text) => sentencesOf(read(text.slice(0, REPLY_CHARACTERS))));
  return new Exchange(bare.length, sentencesOf(read(bare.slice(0, LONGEST_NOTE))), {
    indexes,
    sendWasLast,
    length: texts.reduce((sum, text) => sum + text.length, 0),
    sentences: readings.flat(),
    latest: readings.findLast((sentences) => sentences.length > 0) ?? [],
    hasFiles: answers.some(({ hasFiles }) => hasFiles),
    hasCard: answers.some(({ kind }) => kind !== "chat"),
    areOvertaken: indexes.at(-1) !== replies.length - 1,
    repeated: isRepeat ? indexes.filter((_, at) => holding?.includes(at)) : undefined,
  });
}
