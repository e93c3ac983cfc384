// `SubagentStop` is the moment at which a run ends, but its notification may come much later, and
// holds no time. So the subagent's turn is ended as a round, whose time is read back.
import type { EventOf } from "../../../schema/claude-code.ts";
import { settleUnreported } from "./receipt.ts";
import { policy, type Session } from "./session.ts";

export async function onSubagentStop(
  session: Session,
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

/** In Unix milliseconds. Undefined for a run that was killed, or where the hook is not set. */
export function stoppedAt(session: Session, run: string): Promise<number | undefined> {
  return session.latestRoundAt(stopsOf(run));
}
