// The ways in which a text can be no more than a note on the conversation.
import { clausesOf } from "../read/words.ts";
import type { Exchange } from "./exchange.ts";
import {
  ACTS,
  type ChatSentence,
  type ChatWord,
  contentOf,
  isFigure,
  means,
  REPLY,
  says,
  TALK,
  wordsOf,
} from "./reading.ts";
import { tiesOf } from "./ties.ts";

/** How many new words a note may spend on naming what the answer was about. */
const TOPIC_WORDS = 3;
/** With this many ties, a note may have any number of new words. */
const AMPLE = 4;
/** So many new words make a statement of their own, even after a comma. */
const STATEMENT = 3;
/** How far before a number its label may stand: "message sent, no. 4412". */
const LABEL_REACH = 3;
/** A number that is marked as a label, and not as an amount or a time. */
const NUMBER_TAG = /[#№] ?\d|[([]\d+[)\]]/g;

/** Whether a text only retells this chat. That takes two ties at least. */
export function retellsChat(exchange: Exchange): boolean {
  const { words, sentences } = exchange;
  if (sentences.some((sentence) => addsNews(sentence, exchange))) return false;
  const [ties, added] = [tiesOf(words, exchange), exchange.added()];
  if (ties < 2 || (ties < AMPLE && added > TOPIC_WORDS)) return false;
  // "The user drops out at checkout" and "Deposit paid, all done" have ties, but do not speak of
  // anything that was said.
  const speaksOfSaying = says(words, "answered", "told", "sent", ...REPLY, "self", "memo");
  return speaksOfSaying || (ties > 2 && says(words, ...TALK));
}

/**
 * The ties of one sentence do not excuse the new words of another. In "Told the user. The parcel is
 * lost." and "Told the user. I paid the duty.", the second sentence is news.
 */
function addsNews(sentence: ChatSentence, exchange: Exchange): boolean {
  const added = exchange.added(sentence.words);
  if (isApart(sentence, exchange)) return added >= 1;
  return sentence.line.kind === "prose" && added >= 2 && tiesOf(sentence.words, exchange) === 0;
}

/**
 * Whether a sentence is mostly new words that are not about the chat, or goes on with such a clause:
 * "Report sent, revenue is down sharply."
 */
export function isOnOtherSubject(sentence: ChatSentence, exchange: Exchange): boolean {
  const { words, line } = sentence;
  if (says(words, "recap") || line.kind !== "prose") return false;
  const added = exchange.added(words);
  if (isApart(sentence, exchange)) return added > 1 && added > contentOf(words) - added;
  return clausesOf(words).some(
    (clause, at) =>
      at > 0 &&
      !mentionsChat(clause, exchange) &&
      !means(clause[0], "common") &&
      exchange.added(clause) >= STATEMENT,
  );
}

/** List items never stand apart, since a note often lists the turn's steps. */
function isApart({ words, line }: ChatSentence, exchange: Exchange): boolean {
  return line.kind === "prose" && !mentionsChat(words, exchange);
}

function mentionsChat(words: readonly ChatWord[], exchange: Exchange): boolean {
  // Once a text has spoken of the user, a "they" in another of its sentences means the user too.
  if (says(words, "them") && exchange.bringsUp("user")) return true;
  return says(words, ...TALK, "self", "user", "memo", "customer");
}

/** Whether the text has no content at all: "Sent via Telegram.", "Nothing further.", "✅". */
export function isBareNote({ words, sentences }: Exchange): boolean {
  if (words.every(({ kind }) => kind === "emoji" || kind === "sign")) return true;
  // Allow less than one word of content, since a lone Chinese or Japanese character counts as a
  // fraction, and is usually a verb's ending.
  if (contentOf(withoutMessageNumbers(sentences)) >= 1) return false;
  return says(words, ...ACTS, ...REPLY, "closing", "oldNews", "done", "acknowledgement");
}

/**
 * Leaves out the 4412 of "Sent (message 4412)" and the 7 of "Delivered (#7)", but not the number of
 * "Confirmation ID 4412" or "Delivered order #7".
 */
export function withoutMessageNumbers(sentences: readonly ChatSentence[]): readonly ChatWord[] {
  const words = wordsOf(sentences);
  if (!says(words, "sent", "answered")) return words;
  const tags = sentences.flatMap(({ plain }) => plain.match(NUMBER_TAG) ?? []);
  const isReceipt = tags.length > 0 && contentOf(words) <= tags.length;
  return words.filter((word, at) => {
    const before = words.slice(Math.max(0, at - LABEL_REACH), at);
    return !isFigure(word) || !(isReceipt || says(before, "messageId"));
  });
}
