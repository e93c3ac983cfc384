// The ways in which a text can be no more than a note on the conversation.
import type { Exchange } from "./exchange.ts";
import { meansUserByCustomer } from "./parties.ts";
import { ACTS, type ChatWord, contentOf, isFigure, means, says, TALK } from "./reading.ts";

/** How many new words a sentence may spend on naming what the answer was about. */
const ON_THE_ANSWER = 4;
const ON_A_FILE = 2;
/** How far before a number its label may stand: "message sent, no. 4412". */
const LABEL_REACH = 3;

/** "Told the user the time", but not "The user drops out at checkout". */
export function speaksOfUser(exchange: Exchange): boolean {
  const { words, answerCues } = exchange;
  if (meansUserByCustomer(words, exchange)) return true;
  // If the answer also spoke of a user, as in a bug report, "the user" may mean that person and not
  // the reader.
  return says(words, "user") && says(words, ...TALK) && !answerCues.has("user");
}

/** Whether the text has no content at all: "Sent.", "Nothing further.", "✅". */
export function isBareNote({ words }: Exchange): boolean {
  if (words.every(({ kind }) => kind === "emoji" || kind === "sign")) return true;
  // Allow less than one word of content, since a lone Chinese or Japanese character counts as a
  // fraction, and is usually a verb's ending.
  if (contentOf(withoutMessageNumbers(words)) >= 1) return false;
  return says(words, ...ACTS, "answer", "closing", "oldNews", "done", "acknowledgement");
}

/** Leaves out the 4412 of "Sent (message 4412)", but not that of "Confirmation ID 4412". */
export function withoutMessageNumbers(words: readonly ChatWord[]): readonly ChatWord[] {
  if (!says(words, "sent", "answered")) return words;
  return words.filter((word, at) => {
    const before = words.slice(Math.max(0, at - LABEL_REACH), at);
    return !isFigure(word) || !says(before, "messageId");
  });
}

/** Whether the text says that the agent has replied, and adds little more than what about. */
export function speaksOfReply(exchange: Exchange): boolean {
  const allowed = allowance(exchange);
  if (allowed === undefined) return false;
  return exchange.sentences.every(({ words }) => {
    // Only a sentence about the conversation may use the allowance. In "Reply sent. Bring cash.",
    // the second sentence is news.
    return exchange.added(words) <= (says(words, ...TALK, "self") ? allowed : 0);
  });
}

/**
 * How many new words a note may have, or undefined if the text does not look like one. The clearer
 * it is that the text is about this chat, the more are allowed.
 */
function allowance(exchange: Exchange): number | undefined {
  const { words, answers } = exchange;
  const passedOn = says(words, "told", "sent");
  const closes = says(words, "closing", "oldNews");
  // The verb alone is not enough, since "Answered Lisa" is about someone else. Something must tie
  // it to this chat.
  const isAnchored = exchange.isOnTopic || closes || says(words, "earlier");
  // "I answered their question about VAT", after an answer on another subject, is about someone else.
  if (says(words, "them") && !exchange.isOnTopic && !closes && says(words, "answered")) return 0;
  const hasTopic = says(words, "answer", "message") || opensWithTopic(words);
  if (says(words, "answered") && (isAnchored || hasTopic)) return ON_THE_ANSWER;
  if (passedOn && says(words, "answer") && isAnchored) return ON_THE_ANSWER;
  if (says(words, "waiting") && exchange.asksUser) return ON_THE_ANSWER;
  if (says(words, "sent") && answers.hasFiles) return ON_A_FILE;
  if (passedOn && (closes || (says(words, "message") && isAnchored))) return 1;
  return closes || (passedOn && says(words, "them")) ? 0 : undefined;
}

/** "Replied with the hours", "I explained how": the agent is the subject, and a topic follows. */
function opensWithTopic(words: readonly ChatWord[]): boolean {
  const verb = words.findIndex((word) => !means(word, "self", "common"));
  const next = words[verb + 1];
  // After most of these verbs, "the" may introduce a person and not a topic: "Answered the
  // journalist".
  const mayBePerson = next?.isFiller && !means(words[verb], "explained");
  return means(words[verb], "answered") && means(next, "common") && !mayBePerson;
}
