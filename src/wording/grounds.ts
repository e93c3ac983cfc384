// What a decision rests on: a rule, and the replies that are its evidence.
import { factRules, modelRules } from "../decide/rule-names.ts";
import { RULE_SENTENCES } from "../judge/rule-names.ts";
import type { Lookup } from "./lookup.ts";
import { type EntryNote, warning } from "./phrase.ts";

const sentences = new Map(Object.entries({ ...RULE_SENTENCES, ...factRules, ...modelRules }));

/** Undefined for a rule that this version does not know. Its name is then all that is shown. */
export function ruleSentence(rule: string): string | undefined {
  return sentences.get(rule);
}

/** Warns where evidence has failed or come into doubt. `ifFailed` says what follows from that. */
export function doubtsAbout(evidence: string[], lookup: Lookup, ifFailed: string): EntryNote[] {
  const states = evidence.map((id) => lookup.rows.get(id)?.state);
  if (states.includes("failed")) {
    return [warning("A message that this rests on never arrived. ", ifFailed)];
  }
  if (states.includes("unknown")) {
    return [warning("A message that this rests on may not have arrived. Look in the chat.")];
  }
  return [];
}
