// What the demo's two hosts have in common: a scripted model, and a chat that keeps what arrives.

export interface ScriptedSubagent {
  run: string;
  label: string;
  task: string;
  findings: string;
  group?: string;
  deadlineSeconds?: number;
}

/**
 * When a subagent completes: during its parent's turn (as when the parent polls it), after that
 * turn, or never.
 */
type Completes = "during" | "after" | "never";

export interface Tools {
  send(text: string): Promise<unknown>;
  spawn(subagent: ScriptedSubagent, completes: Completes): Promise<void>;
  /** The findings of the subagents that have completed so far. */
  findings: string[];
}

/** Why a host runs the model. */
export type TurnCause = "question" | "nudge" | "announce";

/** One turn's tool calls, and then its final text. */
type ScriptedTurn = (tools: Tools) => Promise<string>;

/** A scripted model. For a cause that it has no turn for, it says nothing. */
export type ScriptedModel = Partial<Record<TurnCause, ScriptedTurn>>;

/** Plays one question to its end, and gives the messages that reached the user. */
export type Host = (model: ScriptedModel) => Promise<string[]>;

export function block(text: string, to = "user"): string {
  return `<message to="${to}">${text}</message>`;
}
