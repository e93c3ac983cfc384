import { isBoilerplate } from "../covers/covers.ts";
import { factsOf } from "../covers/facts.ts";
import { locate } from "../covers/locate.ts";
import type { Passage } from "../read/passage.ts";

/** What no reply has word for word. Where they have it all, but do not assert it, all is missing. */
export function missingFrom(findings: Passage, replies: readonly Passage[]): string[] {
  const { sentences, text, isCut } = findings;
  if (isCut || sentences.length === 0) return text.trim() === "" ? [] : [text];
  const { bySentence } = factsOf(findings);
  const untold = sentences.filter(
    (one) => !isBoilerplate(one) && !locate(bySentence[one.index] ?? [], replies),
  );
  return (untold.length > 0 ? untold : sentences).map(({ source }) => source);
}
