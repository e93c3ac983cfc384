// Who a sentence speaks of. "Told the user" is a note, and "Told the landlord" is news.
import { clausesOf, is } from "../read/words.ts";
import type { Exchange } from "./exchange.ts";
import { ACTS, type ChatWord, contentOf, isName, means, says, TALK } from "./reading.ts";

type Words = readonly ChatWord[];

/** How many words after a verb or a preposition may hold its object. */
const OBJECT_REACH = 4;

/** Whether a sentence plainly speaks of someone who is neither the agent nor its user. */
export function namesThirdParty(words: Words, exchange: Exchange): boolean {
  // "The user asked about the hotel" has the hotel only as a topic. A third party counts where it
  // leads a clause, or is told something in a clause of its own: "Told the user, and asked the bank."
  if (says(words, "user", "memo")) {
    return partsOf(words).some((part) => {
      const lead = objectOf(part, -1);
      if (lead && means(lead, "thirdParty") && exchange.isNew(lead)) return true;
      if (says(part, "user")) return false;
      const tellsOne = (word: ChatWord, at: number): boolean =>
        means(word, ...ACTS) && means(objectOf(part, at), "thirdParty");
      return part.some(tellsOne) || addressesStranger(part, exchange);
    });
  }
  // An agent that has asked its user nothing is waiting for someone else.
  const awaits =
    says(words, "waiting") && !exchange.asksUser && !says(words, "closing", "customer");
  if (awaits && exchange.added(words) >= 1) return true;
  return says(says(words, ...TALK) ? words : exchange.fresh(words), "thirdParty");
}

/**
 * Whether a sentence may speak of a third party. No list has every kind of person, so this goes by
 * grammar. It is only a guess: "Offered condolences" has the shape of "Notified facilities", and a
 * shop's agent calls its own user "the customer".
 */
export function impliesThirdParty(words: Words, exchange: Exchange): boolean {
  if (says(words, "customer") || hasRecipient(words)) return true;
  if (!says(words, ...ACTS)) return false;
  // After an answer about the landlord, "Messaged him" means the landlord.
  const pointsAtOne = says(words, "them") && exchange.hasOtherPeople;
  const hasNewName = exchange.fresh(words).some(isName) && !says(words, "capitalisedNouns");
  const hasObject = partsOf(words).some((part) => addressesStranger(part, exchange));
  return pointsAtOne || hasNewName || hasObject || hasPartner(words, exchange);
}

/** A sentence's clauses, split again at each "and". */
function partsOf(words: Words): Words[] {
  return clausesOf(words.map((word) => (is(word, "and") ? { ...word, opensClause: true } : word)));
}

/** "Notified the vicar", "and texted the sitter". */
function addressesStranger(part: Words, exchange: Exchange): boolean {
  const [verb, article, object] = is(part[0], "and") ? part.slice(1) : part;
  return means(verb, "told") && article?.text === "the" && isStranger(object, exchange);
}

/** "Sent it to the lab", "Waiting for a reply from the lab". */
export function hasRecipient(words: Words): boolean {
  const verb = words.findIndex((word) => means(word, ...TALK));
  return (
    verb >= 0 &&
    words.some((word, at) => {
      // The recipient follows the verb, except in Chinese.
      const isInPlace = at > verb || word.kind === "character";
      return isInPlace && means(word, "toward") && isContent(objectOf(words, at));
    })
  );
}

/**
 * Whether a new word stands right beside a verb of saying, and so may name a third party:
 * "Facilities replied", "Ответил дежурному".
 */
function hasPartner(words: Words, exchange: Exchange): boolean {
  return words.some((word, at) => {
    if (means(word, "postposition")) return isStranger(words[at - 1], exchange);
    if (!means(word, "answered", "told") || means(word, "explained")) return false;
    const next = words[at + 1];
    return (
      (!word.opensClause && isStranger(words[at - 1], exchange)) ||
      (!next?.opensClause && isStranger(next, exchange))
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

function isStranger(word: ChatWord | undefined, exchange: Exchange): boolean {
  return word !== undefined && word.kind !== "number" && isContent(word) && exchange.isNew(word);
}
