import type { Rewrite } from "../read/normalise.ts";

/** What the judge knows of one language. */
export interface Language {
  /** Single words that never carry a fact: "the", "and". Keep this list very short. */
  readonly fillers?: string;
  /** Single words that are read as another, written `spelling=word`: "three=3". */
  readonly spellings?: string;
  /** Other spellings that take more than one word: a date, a contraction, a polite ending. */
  readonly rewrites?: readonly Rewrite[];
  readonly phrases: Lists<Cue>;
}

/**
 * Lists of words and phrases, in lower case, with commas between them.
 *
 * - `stem*` takes any ending, and `*ending` any stem. Either needs three letters or more.
 * - `^phrase` counts only at the start of a clause.
 * - A filler may stand inside a phrase: "here summary" also finds "here is the summary".
 * - Write a contraction out: "do not", not "don't".
 * - All languages apply at once, so leave out a word that means something else in another.
 */
export type Lists<Name extends string> = { readonly [name in Name]?: string };

export type Cue =
  | "and"
  | "light"
  | "connective"
  | "boilerplate"
  | "reporting"
  | "source"
  | "ranking"
  | "courtesy"
  | "remark"
  | "offer"
  | "joiner"
  | "link"
  | "backReference"
  | "sequel"
  | "negation"
  | "contrast"
  | "condition"
  | "limit"
  | "aim"
  | "tag"
  | "afterthought"
  | "intent"
  | "doubt"
  | "retraction"
  | "good"
  | "bad"
  | "more"
  | "less"
  | "common";
