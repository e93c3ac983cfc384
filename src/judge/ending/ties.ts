// What ties a text to this chat. No one sign is proof: "Sent the answer" may be about an email, and
// "told him" about the landlord. But news seldom has several, so the rules count them.
import type { Exchange } from "./exchange.ts";
import { ACTS, type ChatWord, contentOf, means, REPLY, says } from "./reading.ts";

type Words = readonly ChatWord[];
type Sign = (words: Words, exchange: Exchange) => boolean;

/** Each of these counts as two ties. */
const STRONG: readonly Sign[] = [
  // "The user", "the customer", "this turn". If the answer spoke of one too, as a bug report speaks
  // of a user, then it is the answer's subject and not this chat.
  (words, exchange) => exchange.bringsUp("user", words),
  (words, exchange) => exchange.bringsUp("customer", words),
  (words, exchange) => exchange.bringsUp("memo", words),
  // "In my reply above".
  (words) => says(words, "thisChat"),
  // "Replied with the hours", "Question answered".
  (words) => opensWithTopic(words) || (says(words, "answered") && says(words, "message")),
  // "Nothing further". It can follow news too, so beside new words it needs another sign.
  (words, exchange) =>
    says(words, "closing", "oldNews") &&
    (exchange.added(words) < 1 || says(words, "user", "memo", "answered", ...REPLY)),
  // "Asked for the size" or "Waiting for it", after an answer that asked.
  (words, { asksUser }) => asksUser && says(words, "waiting", "told"),
  // "Sent the chart", after a file.
  (words, { answers }) => answers.hasFiles && says(words, "sent"),
];

/** Each of these counts as one. */
const WEAK: readonly Sign[] = [
  // "Told the user", and not only "the user".
  (words, exchange) => exchange.bringsUp("user", words) && says(words, ...ACTS),
  // "Him" or "them", where the answer spoke of nobody else.
  (words, exchange) => says(words, "them") && !exchange.hasOtherPeople,
  // "The summary", "the request".
  (words) => says(words, "answer"),
  (words) => says(words, "message") && !says(words, "answered"),
  // A word that the answer had too.
  (words, exchange) => exchange.added(words) < contentOf(words),
];

export function tiesOf(words: Words, exchange: Exchange): number {
  const count = (signs: readonly Sign[]): number =>
    signs.filter((sign) => sign(words, exchange)).length;
  return 2 * count(STRONG) + count(WEAK);
}

/** "Replied with the hours", "I explained how": the agent is the subject, and a topic follows. */
function opensWithTopic(words: Words): boolean {
  const verb = words.findIndex((word) => !means(word, "self", "common"));
  const next = words[verb + 1];
  // After most of these verbs, what follows may be a person and not a topic: "Answered the
  // journalist", "Answered him".
  const mayBePerson =
    (next?.isFiller || means(next, "them", "toward")) && !means(words[verb], "explained");
  return means(words[verb], "answered") && means(next, "common") && !mayBePerson;
}
