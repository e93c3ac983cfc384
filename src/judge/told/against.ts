import { covers } from "../covers/covers.ts";
import type { Passage } from "../read/passage.ts";
import { has } from "../read/words.ts";
import { isComparedWhole } from "./clauses.ts";
import { sharedTerms, substanceOf } from "./substance.ts";

/**
 * If less than this share of a reply's words are in our lists, it may be in a language that we
 * cannot read, so it counts as against.
 */
const KNOWN = 0.25;

/**
 * Whether a later reply may take back or change what a text says. It is harmless only if it repeats
 * the text, or is about something else and shows no sign of a correction or a change.
 */
export function isAgainst(later: Passage, text: Passage): boolean {
  if (covers(later, [text])) return false;
  if (!isComparedWhole(later)) return true;
  const words = later.sentences.flatMap((sentence) => sentence.words);
  const known = words.filter(({ isFiller, cues }) => isFiller || cues.length > 0);
  const [said, written] = [substanceOf(later), substanceOf(text)];
  return (
    known.length < words.length * KNOWN ||
    sharedTerms(written, said).some(({ kind }) => kind !== "number") ||
    said.hasBadNews ||
    (written.hasBadNews && said.hasVerdict) ||
    has(words, "retraction", "afterthought", "contrast", "doubt", "backReference", "more", "less")
  );
}
