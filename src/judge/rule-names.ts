// Each rule's name is stored with the decision that it made. The timeline shows its sentence.
import { ENDING_RULES } from "./ending/rule-names.ts";

const RESULT_RULES = {
  "every-sentence-found": "The replies hold every sentence, and nothing around them changes it.",
  "same-text": "A reply says the same, and nothing else.",
  "summarised-after-end":
    "Replies sent after the run ended plainly report its findings, with nothing against them.",
  "reported-after-end": "Replies sent after the run ended report part of its findings.",
  "reported-in-any-order":
    "Replies that may be from before the run ended report much of its findings.",
  "gist-given": "Replies give the gist of the findings in other words.",
  "own-figure-or-name": "A reply has a figure or name that only this result of the round has.",
  "not-told": "No reply reports the findings.",
};

/** No rule has these names now, but stored decisions do. */
const STORED_RULES = {
  "note-to-self": "The agent is talking to itself about its turn.",
  "speaks-of-user": "The text speaks of the user, and not to them.",
};

export type RuleName = keyof typeof RESULT_RULES;

/** One plain sentence for each rule of the judge, by its name. */
export const RULE_SENTENCES: Readonly<Record<string, string>> = {
  ...RESULT_RULES,
  ...ENDING_RULES,
  ...STORED_RULES,
};
