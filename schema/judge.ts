// What the rules may ask a language model, and what it may answer. This file loads no Zod.

/**
 * A model as judge, as a function from a prompt to the model's text. `signal` aborts when the
 * service stops waiting.
 *
 * @example
 * const judge: JudgeFunction = async (prompt, { signal }) =>
 *   (await generateText({ model, prompt, abortSignal: signal })).text;
 */
export type JudgeFunction = (
  prompt: string,
  options: { signal: AbortSignal },
) => string | Promise<string>;

/**
 * A model as judge, at any endpoint that has OpenAI's `/chat/completions`.
 *
 * @example const judge: JudgeSetting = { url: "http://127.0.0.1:11434/v1", model: "qwen3:14b" };
 */
export interface JudgeSetting {
  url: string;
  model: string;
  key?: string;
  /** How long one call may wait for all of its verdicts. */
  timeoutMs?: number;
}

export const judgeLimits = {
  defaultTimeoutMs: 2_500,
  /**
   * The client, the OpenClaw plugin and Claude Code's hooks each wait 5 seconds for an answer. This
   * leaves them one for the network and the commit.
   */
  maxTimeoutMs: 4_000,
  /** The most questions that one commit asks. The built-in rules decide the rest. */
  questions: 6,
  /** The longest text or result that is put to a model, and the most that it sees of the replies. */
  characters: 12_000,
} as const;

export const verdictsOf = {
  needed: ["NEEDED", "NOT_NEEDED", "UNSURE"],
  told: ["TOLD", "NOT_TOLD", "UNSURE"],
} as const;

export interface Question {
  /** Whether a chat's readers would miss `text`, or whether they were told the result `text`. */
  kind: keyof typeof verdictsOf;
  text: string;
  /** What the chat has been sent, oldest first. */
  replies: string[];
  /** For a result: its run's task and label. */
  subject?: string;
}

export type Verdict = (typeof verdictsOf)[Question["kind"]][number];

/** Verdicts by their question's JSON. Null where the model was asked and gave none. */
export type Verdicts = ReadonlyMap<string, Verdict | null>;
