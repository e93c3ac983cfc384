import type { Rewrite } from "../read/normalise.ts";
import type { ChatCue } from "./chat.ts";

/** What the judge knows of one language. */
export interface Language {
  /** Single words that never carry a fact: "the", "and". Keep this list very short. */
  readonly fillers?: string;
  /** Single words that are read as another, written `spelling=word`: "three=3". */
  readonly spellings?: string;
  /** Other spellings that take more than one word: a date, a contraction, a polite ending. */
  readonly rewrites?: readonly Rewrite[];
  /** The words by which two texts are compared. */
  readonly phrases: Lists<Cue>;
  /**
   * The words that tell a note from news. Only the longest matching phrase counts, so "let me know"
   * is not also "let me".
   */
  readonly chat: Lists<ChatCue>;
}

/**
 * Lists of words and phrases, in lower case, with commas between them.
 *
 * - `stem*` takes any ending, and `*ending` any stem. Either needs three letters or more.
 * - `^phrase` counts only at the start of a clause.
 * - A filler may stand inside a phrase: "here summary" also finds "here is the summary".
 * - Write "not" out: "do not", and never "don't". Other contractions, such as "i'll", may stay.
 * - All languages apply at once, so leave out a word that means something else in another.
 */
export type Lists<Name extends string> = { readonly [name in Name]?: string };

/** The lists with which a result is compared with the replies. */
export type Cue =
  // Grammar.
  | "common" // Too common to show that two texts share any substance: "of", "this".
  | "and" // Joins two clauses, as a comma does.
  | "light" // A copy may add or leave out this word: "your", "just".
  | "connective" // A copy may add this word between clauses: "though".
  | "negation"
  | "contrast" // "But", "except".
  | "backReference" // Ties a sentence to the one before it: "it", "that".
  | "sequel" // A back reference to the same things, and not to what was said: "they", "then".
  // Verdicts, and the two directions of a change.
  | "good"
  | "bad"
  | "more"
  | "less"
  // Signs that something is not being stated as a fact.
  | "intent" // A promise, a plan or work under way: "I will", "waiting for".
  | "condition" // "If", "once".
  | "limit" // Narrows a statement: "only", "apart from".
  | "aim" // In an introduction, a goal, a forecast or another day: "the plan", "Monday".
  | "doubt" // The words nearby are unsure, hearsay, made up or out of date: "maybe", "example".
  | "tag" // In a question, asks whether what came before is true: "really".
  | "afterthought" // May be about to undo what was said: "actually".
  | "retraction" // Plainly takes it back: "scratch that".
  // What may stand around a result without changing it.
  | "boilerplate" // What a report says of itself, and need not be passed on: "Summary".
  | "reporting" // Presents a result: "good news", "here".
  | "source" // Says how the speaker knows: "I checked".
  | "courtesy" // A greeting, an offer or thanks.
  | "offer" // Opens a question that is an offer, however short: "Need directions?"
  | "remark" // Opens a comment of the speaker's own: "that explains", "no rush".
  | "joiner" // May stand right beside a fact: "because".
  | "link" // May stand beside a fact if a comma parts them: "anyway".
  | "ranking"; // Shows that the order of a list is one of its facts: "ranked", "steps".
