import type { RouteOperations } from "../../../schema/call.ts";
import type { HookQuery } from "../../../schema/claude-code.ts";
import type { Answer, Hook, Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import type { Round, Run } from "../../../schema/state.ts";

export type StoredRound = Pick<
  Round,
  "id" | "origin" | "inbound" | "announces" | "at" | "endSeq" | "lastStep"
>;
export type StoredRun = Pick<
  Run,
  "id" | "origin" | "parent" | "completed" | "stoppedAt" | "vanished"
>;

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
  operate<O extends keyof RouteOperations>(
    operation: O,
    body: RouteOperations[O]["body"],
  ): Promise<RouteOperations[O]["answer"] | undefined>;
  /** The chats that the session has used lately. */
  chats(): Promise<Route[] | undefined>;
  /** A turn's first round, or the latest that has followed it in that turn. */
  latestRound(promptId: string): Promise<StoredRound | undefined>;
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

export function isObserving({ query }: ClaudeSession): boolean {
  return query.mode === "observe";
}
