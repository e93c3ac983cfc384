// What a decision rests on: a rule, and the replies that are its evidence.
import { factRules, modelRules } from "../decide/rule-names.ts";
import { RULE_SENTENCES } from "../judge/rule-names.ts";
import type { Lookup } from "./lookup.ts";
import { type EntryNote, listOf, notes, warning } from "./phrase.ts";

const sentences = new Map(Object.entries({ ...RULE_SENTENCES, ...factRules, ...modelRules }));

/** Undefined for a rule that this version does not know. Its name is then all that is shown. */
export function ruleSentence(rule: string): string | undefined {
  return sentences.get(rule);
}

/** Says what has become of evidence that did not arrive. `ifFailed` is what follows from a loss. */
export function doubtsAbout(evidence: string[], lookup: Lookup, ifFailed: string): EntryNote[] {
  const rows = evidence.flatMap((id) => lookup.rows.get(id) ?? []);
  const states = rows.filter(({ madeGoodBy }) => !madeGoodBy).map(({ state }) => state);
  if (states.includes("failed")) {
    return [warning("A message that this rests on never arrived. ", ifFailed)];
  }
  if (states.includes("unknown")) {
    return [warning("A message that this rests on may not have arrived. Look in the chat.")];
  }
  const standIns = [...new Set(rows.flatMap(({ madeGoodBy }) => madeGoodBy ?? []))];
  const named = listOf(standIns.map((message) => ({ message })));
  const outcome = standIns.some((id) => lookup.isPending(id))
    ? ["is replaced by ", named, ", which is not known to have arrived."]
    : ["was made good by ", named, "."];
  return notes(standIns.length > 0 && ["A send that this rests on ", outcome]);
}
