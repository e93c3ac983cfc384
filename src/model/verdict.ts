// Finds the verdict in a model's text.
import { type Question, type Verdict, verdictsOf } from "../../schema/judge.ts";

const THINKING_STARTS = /<(?:think|thinking|thought|reasoning)>|\[think\]/i;
const THINKING_ENDS = /<\/(?:think|thinking|thought|reasoning)>|\[\/think\]/i;
const CLAUSE_ENDS = /[\n.,:—]| - |\b(?:answer|verdict)(?: is\b|(?=\W*:))/i;
const NAMED = /(?:NOT.)?(?:NEEDED|TOLD)|UNSURE/g;

function lettersOf(text: string): string {
  return text.toUpperCase().replace(/[^\p{L}?]/gu, "");
}

/**
 * A verdict must stand alone, as the last clause of the answer or as its first. One inside a
 * sentence does not count: "The user was never TOLD" has the word, and means the opposite.
 */
export function verdictIn(answer: string, kind: Question["kind"]): Verdict | undefined {
  const said = answer.split(THINKING_ENDS).at(-1) ?? "";
  if (THINKING_STARTS.test(said)) return undefined;
  const words: readonly Verdict[] = verdictsOf[kind];
  const verdictOf = (clause = ""): Verdict | undefined =>
    words.find((word) => lettersOf(word) === lettersOf(clause));
  const clauses = said.split(CLAUSE_ENDS).filter((clause) => lettersOf(clause) !== "");
  // With two verdicts it has changed its mind, or only copied the list of choices.
  if (new Set(clauses.flatMap((clause) => verdictOf(clause) ?? [])).size > 1) return undefined;
  const isOnlyOneNamed = new Set(said.match(NAMED)).size <= 1;
  return verdictOf(clauses.at(-1)) ?? (isOnlyOneNamed ? verdictOf(clauses[0]) : undefined);
}
