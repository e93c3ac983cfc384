// Whether a reply that shares words with the findings reports something else: a sibling's result,
// or the opposite verdict.
import { is } from "../read/words.ts";
import { signOf } from "./clauses.ts";
import { type Comparison, countConflicts } from "./conflicts.ts";
import { type Substance, sharedTerms } from "./substance.ts";
import { type Term, weigh } from "./terms.ts";

/** A reply with this part of the findings' terms may be a like report, rather than a summary. */
const LIKE = 0.3;
/** How much shared weight outweighs one conflict. Long reports always have a few by chance. */
const PLAIN_CONFLICT = 20;
const HEADLINE_CONFLICT = 6;
const LOOSE_CONFLICT = 4;

/** `shared` has the terms that the reply shares with the findings, less those of the subject. */
export function reportsOtherwise(texts: Comparison, shared: readonly Term[]): boolean {
  const { findings, reply, subject } = texts;
  const all = sharedTerms(findings, reply);
  const { figure, firm, plain, loose } = countConflicts(texts, all);
  // A figure or a name that the task did not give shows that the parent has seen this very result.
  const specifics = shared.filter(
    ({ kind }) => kind === "number" || (kind === "name" && subject.weight > 0),
  );
  const isLike = all.length >= findings.terms.size * LIKE;
  const headline = Number(isLike && hasOtherSubject(texts, shared)) + Number(hasOtherMood(texts));
  const doubts = loose + Number(isLike && hasOtherFigures(texts, shared));
  const unexcused = Math.max(0, doubts - specifics.length);
  return (
    (figure + firm + plain) * PLAIN_CONFLICT +
      headline * HEADLINE_CONFLICT +
      unexcused * LOOSE_CONFLICT >
    weigh(shared)
  );
}

/** Both have figures of their own, and they agree on none. */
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

/** The findings open by naming their subject. The reply opens with another word, and never names it. */
function hasOtherSubject(
  { findings, reply, subject }: Comparison,
  shared: readonly Term[],
): boolean {
  const opening = reply.clauses[0];
  const first = opening?.terms[0];
  if (!first || findings.terms.has(first.key) || subject.terms.has(first.key)) return false;
  const word = opening.sentence.words.find(({ isFiller }) => !isFiller);
  if (is(word, "reporting", "courtesy", "joiner", "link", "good")) return false;
  const named = findings.clauses[0]?.terms.slice(0, 2) ?? [];
  return (
    named.some(({ key }) => subject.terms.has(key) && !reply.terms.has(key)) &&
    shared.every(({ kind }) => kind === "word" || kind === "characters")
  );
}

/** One opens with bad news, and the other has only good. */
export function hasOtherMood({ findings, reply }: Comparison): boolean {
  return (isAllGood(reply) && opensBadly(findings)) || (isAllGood(findings) && opensBadly(reply));
}

function isAllGood({ hasVerdict, hasBadNews }: Substance): boolean {
  return hasVerdict && !hasBadNews;
}

function opensBadly({ clauses }: Substance): boolean {
  return clauses.slice(0, 4).some((one, at) => signOf(one) < 0 && (at < 2 || one.verdict < 0));
}
