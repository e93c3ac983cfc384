import type { Case } from "./cases.ts";

export const modes = ["without", "with", "observe"] as const;
export type Mode = (typeof modes)[number];

/** What the runner gives a host for one column of the table. */
export interface Setup {
  mode: Mode;
  /** An empty folder for the host's HOME and state. It is kept after a failure. */
  scratch: string;
  /** Absent under "without", and for a host that runs its own. */
  service?: { url: string; key: string; stop(): Promise<void> };
}

export interface Outcome {
  /** Every text that reached the user's chat, in order. */
  received: string[];
  /** The parent's and the child's, together. */
  modelCalls: number;
}

export interface RunningHost {
  /** Plays a case in a fresh conversation, and returns once the host has gone quiet. */
  play(testCase: Case): Promise<Outcome>;
  /** The counts of the service inside the host. */
  counts?(): Promise<Record<string, number>>;
  stop(): Promise<void>;
}

/** What a host's folder exports. */
export interface Host {
  name: string;
  version: string;
  runsOwnService?: true;
  /** Cases for what is peculiar to this host, beside those that every host plays. */
  ownCases?: Case[];
  /** The only step that has a network. It runs in another process than `start`. */
  install(): void | Promise<void>;
  start(setup: Setup): Promise<RunningHost>;
}
