// What a text is about, indexed once, so that it can be compared with any number of others.
import { type Passage, perPassage } from "../read/passage.ts";
import { type Clause, clausesIn, signOf } from "./clauses.ts";
import { isRounding, type Term, weigh } from "./terms.ts";

export interface Substance {
  readonly clauses: readonly Clause[];
  /** By key: each term, and the first few clauses that have it. */
  readonly terms: ReadonlyMap<string, { readonly term: Term; readonly clauses: readonly Clause[] }>;
  /** Each two terms that stand side by side in a sentence. Each has its weight. */
  readonly pairs: ReadonlyMap<string, number>;
  readonly pairsWeight: number;
  /** Its sentences, normalised. */
  readonly sentences: ReadonlySet<string>;
  readonly weight: number;
  /** The first few numbers. */
  readonly figures: readonly Term[];
  readonly hasVerdict: boolean;
  readonly hasBadNews: boolean;
  /** Some clauses were left out, because they only promise, ask or wait. */
  readonly hasIntent: boolean;
}

/** A term that more clauses share than this says little about which of them belong together. */
const MAX_CLAUSES_A_TERM = 6;
const MAX_FIGURES = 12;

/** All that a text says. Findings and tasks are read this way. */
export const substanceOf = perPassage((text: Passage) => index(clausesIn(text), false));

/** What a reply states as fact. */
export const statementsOf = perPassage((reply: Passage) => {
  const all = clausesIn(reply);
  const stated = all.filter(({ isIntent }) => !isIntent);
  return stated.length < all.length ? index(stated, true) : substanceOf(reply);
});

function index(clauses: readonly Clause[], hasIntent: boolean): Substance {
  const terms = new Map<string, { term: Term; clauses: Clause[] }>();
  const pairs = new Map<string, number>();
  let previous: Term | undefined;
  for (const [at, clause] of clauses.entries()) {
    if (clause.sentence !== clauses[at - 1]?.sentence) previous = undefined;
    for (const term of clause.terms) {
      const entry = terms.get(term.key) ?? { term, clauses: [] };
      if (entry.clauses.length === 0) terms.set(term.key, entry);
      const isNew = entry.clauses.at(-1) !== clause;
      if (isNew && entry.clauses.length < MAX_CLAUSES_A_TERM) entry.clauses.push(clause);
      if (previous) pairs.set(`${previous.key} ${term.key}`, pairWeight(term));
      previous = term;
    }
  }
  const distinct = [...terms.values()].map(({ term }) => term);
  return {
    clauses,
    terms,
    pairs,
    pairsWeight: [...pairs.values()].reduce((sum, weight) => sum + weight, 0),
    sentences: new Set(clauses.map(({ sentence }) => sentence.plain)),
    weight: weigh(distinct),
    figures: distinct.filter(({ kind }) => kind === "number").slice(0, MAX_FIGURES),
    hasVerdict: clauses.some(({ verdict }) => verdict !== 0),
    hasBadNews: clauses.some((clause) => signOf(clause) < 0),
    hasIntent,
  };
}

/**
 * A pair of Chinese or Korean terms is three characters, and counts as half a pair of words. Three
 * Thai letters are too little to count.
 */
function pairWeight({ kind, key }: Term): number {
  if (kind !== "characters") return 1;
  return key >= "\u3400" ? 0.5 : 0;
}

/** The terms of the findings that a reply has too, figures that it rounds included. */
export function sharedTerms(findings: Substance, reply: Substance): Term[] {
  const shared = sharedKeys(findings.terms, reply.terms).flatMap(
    (key) => findings.terms.get(key)?.term ?? [],
  );
  const rough = reply.figures.filter(({ key }) => !findings.terms.has(key));
  const rounded = findings.figures.filter(
    (exact) => !reply.terms.has(exact.key) && rough.some((told) => isRounding(told, exact)),
  );
  return shared.concat(rounded);
}

type Keyed = Pick<ReadonlySet<string>, "size" | "has" | "keys">;

/** The keys that both have. It takes time in proportion to the smaller one. */
export function sharedKeys(a: Keyed, b: Keyed): string[] {
  const [fewer, more] = a.size < b.size ? [a, b] : [b, a];
  const shared: string[] = [];
  for (const key of fewer.keys()) if (more.has(key)) shared.push(key);
  return shared;
}
