// Whether a reply that shares words with the findings reports something else: a sibling's result,
// or the opposite verdict.

import { isAlteredCopy } from "./altered.ts";
import { signOf } from "./clauses.ts";
import {
  ALIKE,
  type Comparison,
  type Counterparts,
  counterpartsOf,
  opposes,
  replacedValue,
} from "./compare.ts";
import { type Substance, sharedTerms } from "./substance.ts";
import { type Term, weigh } from "./terms.ts";

/**
 * A reply that has this share of the findings' terms may be a similar report of something else, so
 * its figures are compared too.
 */
const LIKE = 0.3;
/**
 * How much shared weight it takes to outweigh each kind of conflict. A loose conflict counts least,
 * since it may be only a turn of phrase.
 */
const PLAIN_CONFLICT = 20;
const MOOD_CONFLICT = 6;
const LOOSE_CONFLICT = 4;

/** `shared` has the terms that the reply shares with the findings, less those of the subject. */
export function reportsOtherwise(texts: Comparison, shared: readonly Term[]): boolean {
  const { findings, reply } = texts;
  const all = sharedTerms(findings, reply);
  let against = hasOtherMood(texts) ? MOOD_CONFLICT : 0;
  if (all.length >= findings.terms.size * LIKE && hasOtherFigures(texts, shared))
    against += LOOSE_CONFLICT;
  for (const clauses of counterpartsOf(texts, all)) against += weighConflict(clauses, texts);
  return against > weigh(shared);
}

function weighConflict({ told, written, shared, longer }: Counterparts, texts: Comparison): number {
  const isRival = replacedValue(told, written, texts) !== undefined;
  if (isRival && shared + 1 >= longer * ALIKE) return PLAIN_CONFLICT;
  if (isAlteredCopy(told.sentence, written.sentence)) return PLAIN_CONFLICT;
  // A reply that closely copies bad news, but shows none, probably says the opposite in words that
  // are in no list.
  const isHeadline = written === texts.findings.clauses[0];
  const hidesBadNews = isHeadline && signOf(written) < 0 && !texts.reply.hasBadNews;
  if (hidesBadNews && shared > Math.max(2, longer * ALIKE)) return PLAIN_CONFLICT;
  if (!opposes(told, written)) return isRival ? LOOSE_CONFLICT : 0;
  const isDenied = told.negations !== written.negations && shared > Math.max(1, longer * ALIKE);
  if (isDenied || told.verdict * written.verdict < 0) return PLAIN_CONFLICT;
  return isHeadline || isRival ? LOOSE_CONFLICT : 0;
}

/** Whether both texts have figures that are not from the task, and they share none. */
function hasOtherFigures(
  { findings, reply, subject }: Comparison,
  shared: readonly Term[],
): boolean {
  return (
    !shared.some(({ kind }) => kind === "number") &&
    [findings, reply].every(({ figures }) =>
      figures.some(({ key }) => key.length > 1 && !subject.terms.has(key)),
    )
  );
}

/** Whether one text opens with bad news while the other has only good news. */
export function hasOtherMood({ findings, reply }: Comparison): boolean {
  return (isAllGood(reply) && opensBadly(findings)) || (isAllGood(findings) && opensBadly(reply));
}

function isAllGood({ hasVerdict, hasBadNews }: Substance): boolean {
  return hasVerdict && !hasBadNews;
}

function opensBadly({ clauses }: Substance): boolean {
  return clauses.slice(0, 4).some((one, at) => signOf(one) < 0 && (at < 2 || one.verdict < 0));
}
