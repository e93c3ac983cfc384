import { findLiterals } from "./literals.ts";
import { markMentions } from "./mentions.ts";
import { findPassages } from "./passages.ts";
import { holdsAt } from "./search.ts";
import type { Tag } from "./tag.ts";
import { findXmlTags, type TagOptions } from "./xml.ts";

const AFTER_CODE_MARK = /(?<=[`~]\s{0,2})/y;
const BEFORE_CODE_MARK = /\s{0,2}[`~]/y;
const PASSAGE = { kind: "context", name: ":passage", role: "lone", isGuess: true } as const;

/** Everything that looks like markup, in code or not, from left to right. */
export function findTags(text: string, options: TagOptions): Tag[] {
  const tags = [...findXmlTags(text, options), ...findLiterals(text)].sort(byStart);
  markMentions(text, tags);
  for (const tag of tags) {
    tag.isQuoted =
      holdsAt(AFTER_CODE_MARK, text, tag.start) &&
      (tag.to !== undefined || holdsAt(BEFORE_CODE_MARK, text, tag.end));
  }
  const passages = findPassages(text).map((place) => ({ ...PASSAGE, ...place }));
  return [...passages, ...tags].sort(byStart);
}

export function byStart(a: { start: number }, b: { start: number }): number {
  return a.start - b.start;
}
