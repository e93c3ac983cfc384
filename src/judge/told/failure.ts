import type { Passage, Sentence } from "../read/passage.ts";
import { has } from "../read/words.ts";
import { clausesIn } from "./clauses.ts";

/** The sentences that say that something went wrong, and do not only fear, ask or deny it. */
export function failuresIn(reply: Passage): Sentence[] {
  return clausesIn(reply)
    .filter(({ verdict, negations, isIntent }) => verdict < 0 && negations === 0 && !isIntent)
    .map(({ sentence }) => sentence)
    .filter(({ words }) => !has(words, "condition", "doubt"));
}
