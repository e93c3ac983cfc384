import type { HookQuery } from "../../../schema/claude-code.ts";
import type { Answer, Hook, Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import type { PolicyInput } from "../../../schema/policy.ts";

export interface StoredRound {
  id: string;
  origin: Route | null;
  inbound: string[];
  announces: string[];
  /** When it started, in Unix milliseconds. */
  at: number;
  /** Null until it has ended. */
  endSeq: number | null;
}

export interface StoredRun {
  id: string;
  origin: Route | null;
  parent: string | null;
  completed: boolean;
}

/**
 * What the mapping of Claude Code's events can ask of the service. Nothing is kept in memory
 * between two events, so it reads back what another adapter would remember. A method that fails
 * returns `undefined`.
 */
export interface ClaudeSession {
  id: string;
  query: HookQuery;
  silentTokens: readonly string[];
  call<H extends Hook>(hook: H, input: Omit<Input<H>, "session">): Promise<Answer<H> | undefined>;
  /** A turn's first round, or the latest that has followed it in that turn. */
  latestRound(promptId: string): Promise<StoredRound | undefined>;
  /** When the latest round whose id starts with `prefix` was recorded. */
  latestRoundAt(prefix: string): Promise<number | undefined>;
  run(id: string): Promise<StoredRun | undefined>;
  /** A subagent's first run, or its latest resumption. */
  latestRun(agentId: string): Promise<StoredRun | undefined>;
  /** The ids of the unfinished runs whose group has a result that is owed. */
  awaitedRuns(): Promise<string[] | undefined>;
  /** The tool sends that have had no receipt. */
  pendingSends(): Promise<{ id: string; round: string | null }[] | undefined>;
  /** The ids of the runs with a completion that was announced, and that no round has handled. */
  owedRuns(): Promise<string[] | undefined>;
}

export const policy = {
  replyRule: "never",
  sender: "host",
  bareText: "deliver",
  // A permission rule or another hook can still refuse a send that the service has let through.
  evidence: "delivered",
} as const satisfies PolicyInput;

export function isObserving({ query }: ClaudeSession): boolean {
  return query.mode === "observe" || query.observe === true;
}
