// The ways in which a text can be no more than a note on the conversation.
import type { Exchange } from "./exchange.ts";
import { type ChatWord, contentOf, isFigure, says, TALK } from "./reading.ts";

/** How many new words a sentence may spend on naming what the answer was about. */
const ON_THE_ANSWER = 4;
const ON_A_FILE = 2;

/** "Told the user the time", but not "The user drops out at checkout". */
export function speaksOfUser({ words, said }: Exchange): boolean {
  // Where the answer spoke of a user too, that user is its subject and not its reader.
  return says(words, "user") && says(words, ...TALK) && !says(said, "user");
}

/** Whether the text has no content at all: "Sent.", "Nothing further.", "✅". */
export function isBareNote({ words }: Exchange): boolean {
  const isWordless = words.every(({ kind }) => kind === "emoji" || kind === "sign");
  const rest = words.filter((_, at) => !isMessageNumber(words, at));
  return isWordless || (contentOf(rest) === 0 && says(words, ...TALK, "done", "acknowledgement"));
}

/** The 4412 of "Sent (message 4412)". */
export function isMessageNumber(words: readonly ChatWord[], at: number): boolean {
  const word = words[at];
  return !!word && isFigure(word) && says(words.slice(Math.max(0, at - 3), at), "messageId");
}

/** Whether the text says that the agent has replied, and adds little more than what about. */
export function speaksOfReply(exchange: Exchange): boolean {
  const allowed = allowance(exchange);
  if (allowed === undefined) return false;
  return exchange.sentences.every(({ words }) => {
    // "Reply sent. Bring cash.": a sentence on another subject gets no share of the allowance.
    return exchange.added(words) <= (says(words, ...TALK, "self") ? allowed : 0);
  });
}

/** The surer it is that the text means this chat, the more new words it may have. */
function allowance(exchange: Exchange): number | undefined {
  const { words, answers } = exchange;
  const passedOn = says(words, "told", "sent");
  if (says(words, "answered") || (says(words, "answer") && passedOn)) return ON_THE_ANSWER;
  if (says(words, "waiting") && asksUser(exchange)) return ON_THE_ANSWER;
  if (says(words, "sent") && answers.hasFiles) return ON_A_FILE;
  if (passedOn && says(words, "message", "closing", "oldNews")) return 1;
  return says(words, "closing", "oldNews") || (passedOn && says(words, "them")) ? 0 : undefined;
}

export function asksUser({ answers, said }: Exchange): boolean {
  return (
    answers.hasCard || says(said, "request") || answers.sentences.some((one) => one.isQuestion)
  );
}
