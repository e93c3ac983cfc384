import type { Answer, Body, Hook } from "./hooks/index.ts";
import type { Policy } from "./policy.ts";
import type { Refusal } from "./problem.ts";

type HookOperations = { [H in Hook]: { body: Body<H>; answer: Answer<H> } };

/** What the route for Claude Code needs beside the hooks, since it remembers nothing by itself. */
export interface RouteOperations {
  /**
   * `stopped`: a run's model has ended, and its completion is still to come. `vanished`: it is about
   * to be cancelled only because it seems to have died. `returned`: it has reported after all.
   */
  "run-event": { body: { run: string; event: "stopped" | "vanished" | "returned" }; answer: null };
  /** The model has sent to the round's chat, or has done something else. */
  "round-step": { body: { round: string; step: "send" | "work" }; answer: null };
  /** Judges a text that is about to be shown. It may not be the last, so the round stays open. */
  "screen-text": { body: { round: string; text: string }; answer: { isWithheld: boolean } };
}

/** All that a session can be asked to do. */
export interface Operations extends HookOperations, RouteOperations {
  erase: { body: Record<never, never>; answer: { erased: boolean } };
}

export type Operation = keyof Operations;

export interface Call<O extends Operation = Operation> {
  hook: O;
  body: Operations[O]["body"];
  policy: Policy;
  /** A hash of the call's content, which tells a replay from a conflict. */
  fingerprint: string;
  /** Roughly how many bytes of memory the call takes up while it waits in the session's queue. */
  size: number;
}

export type CallOutcome<O extends Operation = Operation> =
  { answer: Operations[O]["answer"] } | { refusal: Refusal };
