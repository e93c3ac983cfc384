// The rules for a turn's bare text, in order. The first that applies decides, and the comment on
// each gives an example.
//
// Scratchpad speaks of this chat and this user. Anything else may be news. So each rule that
// withholds a text comes after the signs of news that are strong enough to overrule it.
import { clausesOf } from "../read/words.ts";
import { changesWord, swapsWord } from "./changed-word.ts";
import type { Exchange } from "./exchange.ts";
import { isBareNote, isOnOtherSubject, retellsChat, withoutMessageNumbers } from "./notes.ts";
import { impliesThirdParty, namesThirdParty } from "./parties.ts";
import { ACTS, type ChatWord, isFigure, LONGEST_NOTE, means, says } from "./reading.ts";
import { isRecap } from "./recap.ts";
import { restates } from "./restatement.ts";
import type { EndingRuleName } from "./rule-names.ts";
import { tiesOf } from "./ties.ts";

export interface Rule {
  readonly name: EndingRuleName;
  readonly isScratchpad: boolean;
  readonly applies: (exchange: Exchange) => boolean;
}

type SentenceTest = (words: readonly ChatWord[], exchange: Exchange) => boolean;

/** How many words may stand between a negation and the verb that it denies. */
const NEGATION_REACH = 3;
/** Words with this many ties (see `ties.ts`) are plainly about this chat. */
const PLAIN = 3;

export const RULES: readonly Rule[] = [
  // After "On it.", even "Done." is the answer.
  deliver("no-answer-yet", ({ answers }) => answers.indexes.length === 0),

  // The same answer once more, perhaps in other markup.
  withhold("repeats-answer", ({ answers }) => answers.repeated !== undefined),

  // "Sent.", after the answer and then a call to an email tool.
  deliver("later-work", ({ answers }) => answers.sendWasLast === false),

  // A full report. This rule also bounds the cost of those below it.
  deliver("too-long-for-a-note", ({ length }) => length > LONGEST_NOTE),

  // "The backup was deleted", after "The backup will be deleted".
  deliver("changed-word", (exchange) => changesWord(exchange) || swapsWord(exchange)),

  // "Sent! Gave Mira the garden plan", and a list of its points. The signs of news below would
  // deliver most of these, but a model that has only just sent has learned nothing new.
  withhold("recap", isRecap),

  // "Sorry, I meant the other branch."
  deliver("correction", (exchange) => says(exchange.fresh(), "correction")),

  // "Should I send it?", but not "Anything else?"
  deliver("question", ({ sentences }) =>
    sentences.some(({ isQuestion, words }) => isQuestion && !says(words, "closing")),
  ),

  // "Told the landlord about the leak.", "Sent a copy to Maria.", "Facilities replied."
  deliver(
    "third-party",
    (exchange) =>
      inAnySentence(namesThirdParty)(exchange) ||
      inAnySentence(unlessTied(impliesThirdParty))(exchange),
  ),

  // "Confirmation sent. Please show it at the door."
  deliver(
    "speaks-to-user",
    inAnySentence((words, exchange) => says(words, "you") && exchange.added(words) > 1),
  ),

  // "Sent it, but it bounced."
  deliver(
    "failure",
    inAnyClause(unlessTied((words, exchange) => exchange.bringsUp("failure", words))),
  ),

  // "Reply sent. The table is now at 9.", but not "Sent (message 4412)."
  deliver("new-figure", hasNewFigure),

  // "Replied to the user. Dress code is formal."
  deliver("other-subject", (exchange) =>
    exchange.sentences.some((one) => isOnOtherSubject(one, exchange)),
  ),

  // "Replied, with one caveat."
  deliver(
    "aside",
    inAnyClause(unlessTied((words, exchange) => says(exchange.fresh(words), "aside"))),
  ),

  // "Done.", after an answer and then "Booking it now."
  deliver("outcome-owed", ({ answers }) => answers.areOvertaken),

  // "I haven't sent it."
  deliver(
    "not-sent",
    inAnySentence(unlessTied((words) => deniesAct(words) && !says(words, "closing"))),
  ),

  // "Sent.", "Done, nothing further.", "Waiting for their choice."
  withhold("bare-note", isBareNote),

  // "Explained the delivery window."
  withhold("speaks-of-reply", retellsChat),

  // "So everyone owes $48.38, with the tip."
  withhold("restatement", restates),
];

function deliver(name: EndingRuleName, applies: Rule["applies"]): Rule {
  return { name, isScratchpad: false, applies };
}

function withhold(name: EndingRuleName, applies: Rule["applies"]): Rule {
  return { name, isScratchpad: true, applies };
}

function inAnySentence(test: SentenceTest): Rule["applies"] {
  return (exchange) => exchange.anySentence((words) => test(words, exchange));
}

function inAnyClause(test: SentenceTest): Rule["applies"] {
  return inAnySentence((words, exchange) =>
    clausesOf(words).some((clause) => test(clause, exchange)),
  );
}

/**
 * For a sign of news that notes often show too. It does not count among words that are plainly about
 * this chat. "Told the user why it failed" is a note, but in "Told the user, and it bounced" the
 * second clause has no ties.
 */
function unlessTied(test: SentenceTest): SentenceTest {
  return (words, exchange) => test(words, exchange) && tiesOf(words, exchange) < PLAIN;
}

/**
 * Whether the text denies having sent or told something. The negation must be near the verb, so
 * "Told them that lounge access is not included" does not count.
 */
function deniesAct(words: readonly ChatWord[]): boolean {
  return words.some((word, at) => {
    const near = words.slice(Math.max(0, at - NEGATION_REACH), at + NEGATION_REACH + 1);
    return means(word, "negation") && says(near, ...ACTS);
  });
}

function hasNewFigure(exchange: Exchange): boolean {
  const figures = new Set(
    exchange.fresh(withoutMessageNumbers(exchange.sentences)).filter(isFigure),
  );
  return exchange.anySentence((words) => {
    // "Sent report.pdf" only names the file that the user already has.
    const namesFile = exchange.answers.hasFiles && says(words, "sent");
    return words.some((word) => figures.has(word) && !(namesFile && word.kind === "identifier"));
  });
}
