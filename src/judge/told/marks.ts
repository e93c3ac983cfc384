// Figures and names survive translation, so they show which of several results a reply tells.
import { type Passage, perPassage } from "../read/passage.ts";
import { MAX_COMPARED_CHARACTERS } from "./clauses.ts";
import { type Substance, sharedKeys, statementsOf, substanceOf } from "./substance.ts";
import type { Term } from "./terms.ts";

/** For each word or figure, how many of these findings have it. */
export function countOwners(
  findings: readonly string[],
  read: (text: string) => Passage,
): Map<string, number> {
  const owners = new Map<string, number>();
  for (const text of findings) {
    for (const key of keysOf(
      substanceOf(read(text.slice(0, MAX_COMPARED_CHARACTERS))),
      () => true,
    )) {
      owners.set(key, (owners.get(key) ?? 0) + 1);
    }
  }
  return owners;
}

/** The figures and names that only these findings have, less those of their task and label. */
export function ownMarks(
  findings: Substance,
  subject: Substance,
  owners: ReadonlyMap<string, number>,
): Set<string> {
  const isMark = ({ kind, key }: Term): boolean =>
    (kind === "number" || kind === "name") && key.length > 1 && !subject.terms.has(key);
  return new Set([...keysOf(findings, isMark)].filter((key) => owners.get(key) === 1));
}

export function hasMark(reply: Passage, marks: ReadonlySet<string>): boolean {
  return sharedKeys(marks, marksIn(reply)).length > 0;
}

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

/** Names are compared whole, because many share a stem. */
function keysOf({ clauses }: Substance, isWanted: (term: Term) => boolean): Set<string> {
  const terms = clauses.flatMap((clause) => clause.terms.filter(isWanted));
  return new Set(terms.map(({ kind, key, word }) => (kind === "number" ? key : word.text)));
}
