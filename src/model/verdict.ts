// Finds the verdict in a model's text.
import { type Question, type Verdict, verdictsOf } from "../../schema/judge.ts";

const THINKING_STARTS = /<(?:think|thinking|thought|reasoning)>|\[think\]/i;
const THINKING_ENDS = /<\/(?:think|thinking|thought|reasoning)>|\[\/think\]/i;
const CLAUSE_ENDS = /[\n.:—]| - |\b(?:answer|verdict) is\b/i;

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
  const clauses = said.split(CLAUSE_ENDS).map(lettersOf).filter(Boolean);
  const words: readonly Verdict[] = verdictsOf[kind];
  const verdicts = clauses.map((clause) => words.find((word) => lettersOf(word) === clause));
  // With two verdicts it has changed its mind, or only copied the list of choices.
  if (new Set(verdicts.filter(Boolean)).size > 1) return undefined;
  return verdicts.at(-1) ?? verdicts[clauses[0] === "ANSWER" ? 1 : 0];
}
