// Whether replies give the gist of a result in their own words. It goes by single terms, so it
// suits short findings, and a reply must share a fair part of them.
import { retractionsIn } from "../covers/asserted.ts";
import type { Passage } from "../read/passage.ts";
import { MAX_COMPARED } from "./compare.ts";
import { reportsOtherwise } from "./otherwise.ts";
import { type Substance, sharedTerms, statementsOf } from "./substance.ts";
import { type Term, weigh } from "./terms.ts";

/**
 * A summary must share a weight of SHARE × √(the findings' weight) − ALLOWANCE. That is 2 for
 * findings that weigh 16, and about 6 for 100.
 */
const SHARE = 0.7;
const ALLOWANCE = 0.8;
const MIN_SHARE = 2;
/** What is shared must also be a fair part of the findings, or else of the replies. */
const OF_FINDINGS = 0.2;
const OF_REPLIES = 0.3;

export function findGist(
  findings: Substance,
  subject: Substance,
  replies: readonly Passage[],
): number[] | undefined {
  const credits = new Map<Term, number>();
  const tellers: Substance[] = [];
  let compared = 0;
  for (const [index, passage] of [...replies.entries()].reverse()) {
    const reply = statementsOf(passage);
    const shared = sharedTerms(findings, reply).filter(({ key }) => !subject.terms.has(key));
    if (shared.length > 0 && ++compared > MAX_COMPARED) break;
    if (shared.length > 0 && !reportsOtherwise({ findings, reply, subject }, shared)) {
      tellers.push(reply);
      for (const term of shared) if (!credits.has(term)) credits.set(term, index);
    } else if (retractionsIn(passage).length > 0) break;
  }
  const told = weigh(credits.keys());
  const substance = findings.weight - weigh(sharedTerms(findings, subject));
  const spoken = tellers.reduce((sum, { weight }) => sum + weight, 0);
  // Require more if the shared words could have come from the task: either the task is unknown, or
  // the reply also makes a promise.
  const margin = Number(subject.weight === 0) + Number(tellers.some(({ hasIntent }) => hasIntent));
  const needed = Math.max(MIN_SHARE, SHARE * Math.sqrt(substance) - ALLOWANCE) + margin;
  const isFairPart = told >= spoken * OF_REPLIES || told + 1 >= substance * OF_FINDINGS;
  // A single shared term may be chance, unless the findings have only one or two.
  const isSeveral = credits.size >= (findings.terms.size > 2 ? 2 : 1);
  const isGist = isSeveral && told >= Math.min(needed, substance) && isFairPart;
  return isGist ? [...new Set(credits.values())].reverse() : undefined;
}
