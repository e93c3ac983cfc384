// Whether replies report a long result. A real summary keeps only a small part of the findings'
// terms, and any two texts on one project share many, so this goes by pairs of adjacent terms.
import { isInKnownLanguage, retractionsIn } from "../covers/asserted.ts";
import type { Passage } from "../read/passage.ts";
import { isComparedWhole } from "./clauses.ts";
import { counterpartsOf, MAX_COMPARED } from "./compare.ts";
import { changesClaim, changesFigure } from "./near-miss.ts";
import { hasOtherMood } from "./otherwise.ts";
import { type Substance, sharedKeys, sharedTerms, statementsOf } from "./substance.ts";

export interface Report {
  /**
   * The weight of the pairs that the replies share with the findings, divided by the square root of
   * the weight of all the findings' pairs.
   */
  readonly score: number;
  /** The same without the pairs of the task, which the parent could write without any result. */
  readonly ownScore: number;
  /** Ascending indexes of the replies that added to the score. */
  readonly evidence: number[];
  /** Something in the replies speaks against the findings, or cannot be checked. */
  readonly isDoubtful: boolean;
}

/** A reply must share at least two pairs, since one can be chance. */
const MIN_PAIRS = 2;
/**
 * How many more shared pairs it takes to outweigh one changed claim or figure. A long report can
 * seem to have a few by chance.
 */
const PAIRS_A_CLAIM = 6;
const PAIRS_A_FIGURE = 30;
/** A reply is an excerpt if this share of its clauses are in sentences copied from the findings. */
const EXCERPT = 0.6;

export function findReport(
  findings: Substance,
  subject: Substance,
  replies: readonly Passage[],
): Report {
  const credits = new Map<string, number>();
  let isDoubtful = false;
  let compared = 0;
  for (const [index, passage] of [...replies.entries()].reverse()) {
    const reply = statementsOf(passage);
    const texts = { findings, reply, subject };
    const pairs = sharedKeys(findings.pairs, reply.pairs);
    if (pairs.length > 0 && ++compared > MAX_COMPARED) break;
    const counterparts =
      pairs.length > 0 ? counterpartsOf(texts, sharedTerms(findings, reply)) : [];
    const figures = counterparts.filter((clauses) => changesFigure(clauses, texts)).length;
    const claims = counterparts.filter(changesClaim).length;
    const retracts = retractionsIn(passage).length > 0;
    isDoubtful ||= figures + claims > 0 || retracts || !isComparedWhole(passage);
    if (pairs.length >= MIN_PAIRS + figures * PAIRS_A_FIGURE + claims * PAIRS_A_CLAIM) {
      for (const pair of pairs) if (!credits.has(pair)) credits.set(pair, index);
      isDoubtful ||=
        hasOtherMood(texts) || isExcerpt(reply, findings) || !isInKnownLanguage(passage);
    } else if (retracts) break;
  }
  const scoreOf = (pairs: readonly string[]): number =>
    pairs.reduce((sum, pair) => sum + (findings.pairs.get(pair) ?? 0), 0) /
    Math.sqrt(findings.pairsWeight || 1);
  const told = [...credits.keys()];
  return {
    score: scoreOf(told),
    ownScore: scoreOf(told.filter((pair) => !subject.pairs.has(pair))),
    evidence: [...new Set(credits.values())].reverse(),
    isDoubtful,
  };
}

/**
 * Whether a reply is mostly copied from the findings. Since it does not cover them, it has left
 * something out, changed it or cast doubt on it, and is no plain summary.
 */
function isExcerpt({ clauses }: Substance, findings: Substance): boolean {
  const copied = clauses.filter(({ sentence }) => findings.sentences.has(sentence.plain));
  return copied.length >= clauses.length * EXCERPT;
}
