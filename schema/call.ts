import type { Answer, Body, Hook } from "./hooks/index.ts";
import type { Policy } from "./policy.ts";
import type { Refusal } from "./problem.ts";

type HookOperations = { [H in Hook]: { body: Body<H>; answer: Answer<H> } };

/** All that a session can be asked to do: the hooks, and erasing itself. */
export interface Operations extends HookOperations {
  erase: {
    /** With `idleSince`, a session that has changed after that time is left alone. */
    body: { idleSince?: number };
    answer: { erased: boolean };
  };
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
