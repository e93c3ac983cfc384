// Pairs each clause of a reply with the clause of the findings that it is most like.
import { type Clause, signOf } from "./clauses.ts";
import type { Substance } from "./substance.ts";
import { isRounding, type Term } from "./terms.ts";

/** The findings, what one reply states, and the run's task and label. */
export type Comparison = Readonly<Record<"findings" | "reply" | "subject", Substance>>;

export interface Counterparts {
  readonly told: Clause;
  readonly written: Clause;
  /** How many terms they share, and how many the longer one has. */
  readonly shared: number;
  readonly longer: number;
}

/** Two clauses are about the same thing where they share this part of their terms. */
export const ALIKE = 0.5;
/** Only the newest replies that share words with a result are compared with it, to bound the cost. */
export const MAX_COMPARED = 16;

/**
 * Pairs the clauses that contain `terms`, which are those that the two texts share. A clause of the
 * findings keeps only its best matches, because a reply may report it and then report a sibling's
 * result in the same words.
 */
export function counterpartsOf(
  { findings, reply }: Comparison,
  terms: readonly Term[],
): Counterparts[] {
  const clauses = new Set(terms.flatMap(({ key }) => reply.terms.get(key)?.clauses ?? []));
  return [...clauses].flatMap((told) => {
    if (findings.sentences.has(told.sentence.plain)) return [];
    const [written, shared] = nearest(told, findings);
    if (!written || nearest(written, reply)[1] > shared) return [];
    return { told, written, shared, longer: Math.max(told.terms.length, written.terms.length) };
  });
}

/** The clause that shares the most terms with this one, and how many. A tie goes to one that agrees. */
function nearest(clause: Clause, among: Substance): [Clause | undefined, number] {
  const counts = new Map<Clause, number>();
  let best: Clause | undefined;
  let most = 0;
  for (const term of clause.terms) {
    for (const other of among.terms.get(term.key)?.clauses ?? []) {
      const count = (counts.get(other) ?? 0) + 1;
      counts.set(other, count);
      if (count < most || (count === most && best && !opposes(clause, best))) continue;
      [best, most] = [other, count];
    }
  }
  return [best, most];
}

export function opposes(a: Clause, b: Clause): boolean {
  // "It does not run without a key" denies "It runs without a key", though both have a negation.
  const isDeniedAgain = a.negations * b.negations > 0 && a.negations !== b.negations;
  if (a.trend * b.trend < 0 || (isDeniedAgain && a.verdict === b.verdict)) return true;
  // A failure does not oppose a neutral clause. "It failed" may summarise "it ran out of memory",
  // which has no listed word for a failure.
  if ((a.verdict < 0 && isNeutral(b)) || (b.verdict < 0 && isNeutral(a))) return false;
  return signOf(a) !== signOf(b);
}

function isNeutral({ verdict, negations }: Clause): boolean {
  return verdict === 0 && negations === 0;
}

/** Finds a number or name of the findings that the reply has replaced with another. */
export function replacedValue(told: Clause, written: Clause, texts: Comparison): Term | undefined {
  const { findings, reply, subject } = texts;
  return written.terms.find((lost, place) => {
    const isSubject = subject.terms.has(lost.key);
    const isValue = isSubject || lost.kind === "number" || lost.kind === "name";
    if (!isValue || reply.terms.has(lost.key)) return false;
    return told.terms.some((added, at) => {
      if (findings.terms.has(added.key) || subject.terms.has(added.key)) return false;
      const sides = [-1, 1].map((by) => compare(told.terms[at + by], written.terms[place + by]));
      if (!sides.includes("same")) return false;
      const isBetween = !sides.includes("other");
      if (added.kind !== lost.kind) return isSubject && isBetween && added.kind !== "number";
      if (added.kind !== "number") return isBetween || (isSubject && added.kind === "name");
      const isRounded = [lost, ...findings.figures].some((exact) => isRounding(added, exact));
      return !isRounded && (isBetween || added.key !== "1");
    });
  });
}

function compare(a: Term | undefined, b: Term | undefined): "same" | "alike" | "other" {
  if (a?.key === b?.key) return a ? "same" : "alike";
  return a?.kind === "number" && b?.kind === "number" ? "alike" : "other";
}
