// Whether replies hold all that a text says. Every sentence must be found word for word, apart from
// markup and a few light words, and nothing around it may change its meaning.
import type { Ruling } from "../judge.ts";
import type { Passage, Sentence } from "../read/passage.ts";
import { isUnspaced } from "../read/tokens.ts";
import { is } from "../read/words.ts";
import { isAsserted } from "./asserted.ts";
import { type Fact, factsOf } from "./facts.ts";
import { isFaithful } from "./faithful.ts";
import { isWhole, locate, type Match } from "./locate.ts";
import { keepsMeaning } from "./order.ts";
import { isWarning, labelLength } from "./signs.ts";
import { headsPairs, isTableHead, locateRow } from "./table.ts";

/**
 * A text of one word, or of up to this many unspaced characters, turns up in other replies by
 * chance: "OK", "好的". Only a reply that says nothing else can cover it.
 */
const TERSE = 3;

/** The replies are oldest first. Each sentence is credited to the newest one that has it. */
export function covers(text: Passage, replies: readonly Passage[]): Ruling | undefined {
  // A sentence of light words alone, such as "It is.", has no facts to look for.
  if (text.isCut || isTerse(text) || text.sentences.some((one) => isFactless(one, text))) {
    const copy = replies.findLastIndex((reply) => isCopy(reply, text));
    return copy === -1 ? undefined : { rule: "same-text", evidence: [copy] };
  }
  const evidence = findSentences(text, replies);
  return evidence && { rule: "every-sentence-found", evidence };
}

function findSentences(text: Passage, replies: readonly Passage[]): number[] | undefined {
  const matches = locateEach(text, replies);
  if (!matches?.length) return undefined;
  const told = matches.toSorted(
    ({ start: a }, { start: b }) => a.reply - b.reply || a.position - b.position,
  );
  const isProof =
    isAsserted(text, replies, told) &&
    matches.every(isFaithful) &&
    keepsMeaning(sentencesOf(matches), sentencesOf(told));
  if (!isProof) return undefined;
  return [...new Set(told.flatMap(({ pieces }) => pieces.map(({ reply }) => reply)))];
}

function sentencesOf(matches: readonly Match[]): Sentence[] {
  return matches.map(({ sentence }) => sentence);
}

function locateEach(text: Passage, replies: readonly Passage[]): Match[] | undefined {
  const { bySentence } = factsOf(text);
  const matches: Match[] = [];
  let untoldHead: Sentence | undefined;
  for (const sentence of text.sentences) {
    const facts = bySentence[sentence.index] ?? [];
    const match =
      untoldHead && sentence.heading === untoldHead
        ? locateHeadless(facts, untoldHead, replies)
        : (locate(facts, replies, matches.at(-1)) ??
          locate(withoutPreamble(sentence, facts), replies) ??
          locateRow(facts, replies));
    const isHead =
      isTableHead(sentence) && text.sentences[sentence.index + 1]?.heading === sentence;
    if (isHead && !(match && isWhole(match, replies))) untoldHead = sentence;
    else if (match) matches.push(match);
    else if (!isBoilerplate(sentence)) return undefined;
  }
  return matches;
}

/**
 * Finds a table's row when the replies lack the table's head. The row keeps its meaning only if the
 * reply names its columns, or if it is a self-explanatory pair such as "Solo, $9".
 */
function locateHeadless(
  row: readonly Fact[],
  head: Sentence,
  replies: readonly Passage[],
): Match | undefined {
  const pair = headsPairs(head) ? locate(row, replies) : undefined;
  // In a table with another head, the same row says something else.
  const isFree = pair?.pieces.every(({ sentence }) => sentence.line.kind !== "row");
  return locateRow(row, replies) ?? (isFree ? pair : undefined);
}

/** The facts after a label such as "Summary:". There are none where it has no such label. */
function withoutPreamble(sentence: Sentence, facts: readonly Fact[]): Fact[] {
  const length = labelLength(sentence);
  const isPreamble = length > 0 && isBoilerplate({ words: sentence.words.slice(0, length) });
  return isPreamble ? facts.filter(({ at }) => at >= length) : [];
}

/**
 * Whether a sentence is only a report's boilerplate, such as "Summary", and so need not be passed
 * on.
 */
export function isBoilerplate({ words }: Pick<Sentence, "words">): boolean {
  return words.every((word) => word.isFiller || is(word, "boilerplate"));
}

function isFactless({ index }: Sentence, text: Passage): boolean {
  return factsOf(text).bySentence[index]?.length === 0;
}

function isTerse(text: Passage): boolean {
  const { all } = factsOf(text);
  return all.length <= 1 || (all.length <= TERSE && all.every(({ key }) => isUnspaced(key)));
}

/** Whether a reply says a text and nothing else. A terse text may gain markup or decoration. */
function isCopy(reply: Passage, text: Passage): boolean {
  if (reply.text.trim() === text.text.trim()) return true;
  if (!isTerse(text) || reply.sentences.length > 2) return false;
  const { all } = factsOf(text);
  const said = factsOf(reply).all;
  const match = said[0] && locate(all, [reply]);
  const isDecoration = ({ sentence, at, key }: Fact): boolean =>
    sentence.words[at]?.kind === "emoji" && !isWarning(key);
  return (
    match?.start.position === 0 && isFaithful(match) && said.slice(all.length).every(isDecoration)
  );
}
