// The questions that the rules ask about wording. The service answers them by reading the texts,
// and a client that cannot reach the service answers them by exact match.

/** An answer that rests on some of the replies that were passed in. */
export interface Ruling {
  /** The name of the rule that gave this answer. It is stored, and shown in the timeline. */
  rule: string;
  /** Ascending indexes into the replies. */
  evidence: number[];
}

/** A reply whose sender declared no role. */
export interface SentText {
  text: string;
  kind: "chat" | "card" | "question";
  hasFiles: boolean;
}

/** What a subagent found, and what it was asked. */
export interface Findings {
  findings: string;
  /** The run's task and label. A reply that only repeats them tells nothing. */
  subject: string;
}

/** A reply, with what is known of its order. */
export interface OrderedText {
  text: string;
  /** Whether it was sent before or after the run ended. `unknown` where the host gave no time. */
  order: "before" | "after" | "unknown";
  /** It was sent after the service had the completion, so its writer may have been prompted. */
  followsCompletion: boolean;
}

export interface Telling extends Ruling {
  /**
   * - `covered`: the replies hold all of the findings.
   * - `summarised`: the findings are long, and replies sent after the end plainly report them.
   * - `related`: the replies report enough of them for the parent's silence to be believed.
   * - `unrelated`: none of those.
   */
  verdict: "covered" | "summarised" | "related" | "unrelated";
  /** The sentences of the findings that no reply holds. Only a prompt needs them. */
  missing(): string[];
}

export interface Ending extends Ruling {
  /** The text is the agent's note to itself, and the user needs none of it. */
  isScratchpad: boolean;
}

/** Replies are always passed oldest first. A judge serves one call, and reads each text once. */
export interface Judge {
  /** Whether the replies hold all that a text says. */
  covers(text: string, replies: readonly string[]): Ruling | undefined;

  /**
   * How much of a result the replies tell. `among` has every result that the round handles, this
   * one included, and is the same array for each of them.
   */
  told(result: Findings, replies: readonly OrderedText[], among?: readonly Findings[]): Telling;

  /**
   * Whether a turn's bare text, after these replies, is scratchpad. `sendWasLast` says whether the
   * newest reply was the model's last tool call, where that is known.
   */
  ending(bare: string, replies: readonly SentText[], sendWasLast?: boolean): Ending;

  /** Whether a reply is an answer, and not an acknowledgement, a promise or a progress note. */
  isAnswer(reply: SentText): boolean;

  /** Whether a text could report a result. A sign-off, such as "Done.", could not. */
  hasSubstance(text: string, subject: string): boolean;

  /** Whether a text states an outcome, however briefly: "The database is fine." */
  givesVerdict(text: string, subject: string): boolean;

  /** Whether a text only reports an error, or apologises for one, and so cannot tell this result. */
  isErrorReport(text: string, result: Findings): boolean;

  /** Whether a text says only that a result is old news, as "I already reported that" does. */
  saysNothingIsNew(text: string): boolean;

  /** Whether a later reply may take back or change what a text says. In doubt, it does. */
  isAgainst(later: string, text: string): boolean;

  /** Whether a reply names a run's label. */
  mentions(reply: string, label: string): boolean;

  /** Whether one sentence of a reply both names a run's label and says that something failed. */
  reportsFailure(reply: string, label: string): boolean;

  /** Whether two texts are equal apart from spacing and markup. */
  sameWording(a: string, b: string): boolean;

  /** The rule of `matcher: "window"`: whether two texts share a run of 60 characters. */
  sharesWindow(a: string, b: string): boolean;
}
