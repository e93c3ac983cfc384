// Figures and names survive translation, so they show which of several results a reply tells.
import { type Passage, perPassage } from "../read/passage.ts";
import { MAX_COMPARED_CHARACTERS } from "./clauses.ts";
import { type Substance, sharedKeys, statementsOf, substanceOf } from "./substance.ts";
import type { Term } from "./terms.ts";

/** For each word or figure, how many of a round's results have it. */
export type Owners = ReadonlyMap<string, number>;
type OwnTerms = ReadonlyMap<string, Term>;

/** The words and figures of one result, for `countOwners`. */
export function ownableIn(findings: string, read: (text: string) => Passage): Set<string> {
  return keysOf(substanceOf(read(findings.slice(0, MAX_COMPARED_CHARACTERS))), () => true);
}

export function countOwners(results: readonly ReadonlySet<string>[]): Owners {
  const owners = new Map<string, number>();
  for (const keys of results) {
    for (const key of keys) owners.set(key, (owners.get(key) ?? 0) + 1);
  }
  return owners;
}

/** The terms that these findings have, and no other result of the round. */
export function ownTerms({ clauses }: Substance, owners: Owners): OwnTerms {
  const own = new Map<string, Term>();
  for (const term of clauses.flatMap(({ terms }) => terms)) {
    const key = keyOf(term);
    if (owners.get(key) === 1 && own.get(key)?.kind !== "name") own.set(key, term);
  }
  return own;
}

/** Whether a reply has a figure or name among a result's `ownTerms`, other than its task's. */
export function hasOwnMark(reply: Passage, own: OwnTerms, subject: Substance): boolean {
  return sharedKeys(own, marksIn(reply)).some((written) => {
    const { kind, key, word } = own.get(written) as Term;
    if (kind === "characters" || key.length < 2 || subject.terms.has(key)) return false;
    // A capital that opens a sentence is a name only if the reply has it in mid-sentence.
    return kind !== "word" || (word.isCapital && namesIn(reply).has(written));
  });
}

/**
 * Whether a reply is about another of the round's results: it has a word that only that one has, and
 * none of this one's `ownTerms`. What like results have in common does not tell them all.
 */
export function isAboutSibling(reply: Passage, own: OwnTerms, owners: Owners): boolean {
  const said = wordsIn(reply);
  if (own.size === 0 || sharedKeys(own, said).length > 0) return false;
  return sharedKeys(owners, said).some((key) => owners.get(key) === 1);
}

const wordsIn = perPassage((reply) => keysOf(statementsOf(reply), () => true));
const namesIn = perPassage((reply) => keysOf(statementsOf(reply), ({ kind }) => kind === "name"));

/**
 * In a reply, any capitalised word may be a name, even at the start of a sentence. A figure counts
 * in a question or an offer too: "Shall I book Porto at 72, or Faro at 65?"
 */
const marksIn = perPassage(
  (reply) =>
    new Set([
      ...keysOf(statementsOf(reply), ({ kind, word }) => kind !== "word" || word.isCapital),
      ...keysOf(substanceOf(reply), ({ kind }) => kind === "number"),
    ]),
);

function keysOf({ clauses }: Substance, isWanted: (term: Term) => boolean): Set<string> {
  return new Set(clauses.flatMap(({ terms }) => terms.filter(isWanted)).map(keyOf));
}

/** Words are compared whole, because many names share a stem. */
function keyOf({ kind, key, word }: Term): string {
  return kind === "number" || kind === "characters" ? key : word.text;
}
