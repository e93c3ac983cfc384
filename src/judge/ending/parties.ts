// Who a sentence speaks of. "Told the user" is a note, and "Told the landlord" is news.
import { is } from "../read/words.ts";
import type { Exchange } from "./exchange.ts";
import { ACTS, type ChatWord, contentOf, isName, means, says, TALK } from "./reading.ts";

type Words = readonly ChatWord[];

/** How many words after a verb or a preposition may hold its object. */
const OBJECT_REACH = 4;

/** Whether a sentence speaks of someone who is neither the agent nor its user. */
export function speaksOfThirdParty(words: Words, exchange: Exchange): boolean {
  if (meansUserByCustomer(words, exchange)) return false;
  // "The user asked about the hotel" has the hotel only as a topic. It counts as a verb's object, or
  // where it leads a clause: "The bank says…", "Told the user, and emailed the bank."
  if (says(words, "user", "memo")) {
    return words.some((word, at) => {
      if (means(word, ...ACTS) && means(objectOf(words, at), "thirdParty")) return true;
      const lead = word.opensClause || is(word, "and") ? objectOf(words, at - 1) : undefined;
      return lead !== undefined && means(lead, "thirdParty") && exchange.isNew(lead);
    });
  }
  if (!says(words, ...TALK)) return says(exchange.fresh(words), "thirdParty");
  if (says(words, "thirdParty")) return true;
  // No list has every kind of person, so also look for a recipient by grammar.
  if (hasRecipient(words)) return true;
  if (!says(words, ...ACTS)) return false;
  // After an answer about the landlord, "Messaged him" means the landlord.
  const pointsAtOne = says(words, "them") && exchange.answerCues.has("thirdParty");
  const hasNewName = exchange.fresh(words).some(isName) && !says(words, "capitalisedNouns");
  return pointsAtOne || hasNewName || hasPartner(words, exchange);
}

/**
 * A shop's agent calls its user "the customer", and so does a shopkeeper's assistant call someone
 * else. It means the user where the sentence retells this chat: "Waiting for the customer's size",
 * after asking for it, or "The customer asked about the battery and was told", after that answer.
 */
export function meansUserByCustomer(words: Words, exchange: Exchange): boolean {
  if (!says(words, "customer") || exchange.answerCues.has("customer")) return false;
  if (says(words, "waiting")) return exchange.asksUser;
  const subject = words.find((word) => !means(word, "common"));
  return means(subject, "customer") && says(words, ...ACTS) && exchange.isOnTopic;
}

/** "Sent it to the lab", "Waiting for a reply from the lab". */
export function hasRecipient(words: Words): boolean {
  const verb = words.findIndex((word) => means(word, ...TALK));
  return words.some((word, at) => {
    // The recipient follows the verb, except in Chinese.
    const isInPlace = at > verb || word.kind === "character";
    return isInPlace && means(word, "toward") && isContent(objectOf(words, at));
  });
}

/**
 * Whether a new word stands right beside a verb of saying, and so may name a third party:
 * "Facilities replied", "Ответил дежурному".
 */
function hasPartner(words: Words, exchange: Exchange): boolean {
  const isStranger = (word: ChatWord | undefined): boolean =>
    word !== undefined && isContent(word) && exchange.isNew(word);
  return words.some((word, at) => {
    if (means(word, "postposition")) return isStranger(words[at - 1]);
    if (!means(word, "answered", "told")) return false;
    const next = words[at + 1];
    return (
      (!word.opensClause && isStranger(words[at - 1])) || (!next?.opensClause && isStranger(next))
    );
  });
}

/** The next word after this one that is not a common word, a preposition or a pronoun. */
function objectOf(words: Words, at: number): ChatWord | undefined {
  return words
    .slice(at + 1, at + 1 + OBJECT_REACH)
    .find((word) => !means(word, "common", "toward", "them"));
}

function isContent(word: ChatWord | undefined): boolean {
  return word !== undefined && contentOf([word]) > 0;
}
