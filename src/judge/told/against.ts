import { isInKnownLanguage } from "../covers/asserted.ts";
import { covers } from "../covers/covers.ts";
import type { Passage } from "../read/passage.ts";
import { has } from "../read/words.ts";
import { isComparedWhole } from "./clauses.ts";
import { sharedTerms, substanceOf } from "./substance.ts";

/**
 * Whether a later reply may take back or change what a text says. It is harmless only if it repeats
 * the text, or is about something else and shows no sign of a correction, a verdict or a change.
 */
export function isAgainst(later: Passage, text: Passage): boolean {
  if (covers(later, [text])) return false;
  if (!isComparedWhole(later) || !isInKnownLanguage(later)) return true;
  const said = substanceOf(later);
  return (
    sharedTerms(substanceOf(text), said).length > 0 ||
    said.clauses.some(({ negations, verdict, trend }) => negations || verdict || trend) ||
    later.sentences.some(({ words }) =>
      has(words, "retraction", "afterthought", "contrast", "doubt", "backReference"),
    )
  );
}
