// `SubagentStop` fires when a run ends. Its notification may come much later, and has no time in
// it. So this records an empty round for the subagent, whose time `stoppedAt` later reads as
// `endedAt`.
import type { EventOf } from "../../../schema/claude-code.ts";
import { settleUnreported } from "./receipt.ts";
import { type ClaudeSession, policy } from "./session.ts";

export async function onSubagentStop(
  session: ClaudeSession,
  { agent_id: agentId }: EventOf<"SubagentStop">,
): Promise<void> {
  if (agentId === undefined) return;
  await settleUnreported(session, (round) => round.endsWith(`:${agentId}`));
  const run = await session.latestRun(agentId);
  if (!run || run.completed) return;
  // A subagent can stop more than once: another hook may keep it going, or it may wait for a task.
  const round = stopsOf(run.id) + crypto.randomUUID();
  await session.call("end-of-turn", { round, policy });
  // Claude Code hands a helper's result to the subagent that launched it, with no event of its own.
  if (run.parent) await session.call("completion-announce", { run: run.id, policy });
}

function stopsOf(run: string): string {
  return `subagent-stop:${run}:`;
}

/**
 * When a run ended, in Unix milliseconds. Undefined if it was killed, or the `SubagentStop` hook is
 * not installed.
 */
export function stoppedAt(session: ClaudeSession, run: string): Promise<number | undefined> {
  return session.latestRoundAt(stopsOf(run));
}
