// `SubagentStop` fires when a run ends. Its notification may come much later and has no time in it,
// so the time is stored here.
import type { EventOf } from "../../../schema/claude-code.ts";
import { HOST_SENDS } from "../policy.ts";
import { settleUnreported } from "./receipt.ts";
import type { ClaudeSession } from "./session.ts";

export async function onSubagentStop(
  session: ClaudeSession,
  { agent_id: agentId }: EventOf<"SubagentStop">,
): Promise<void> {
  if (agentId === undefined) return;
  await settleUnreported(session, (round) => round.endsWith(`:${agentId}`));
  const run = await session.latestRun(agentId);
  if (!run || run.completed) return;
  await session.operate("run-event", { run: run.id, event: "stopped" });
  // Claude Code hands a helper's result to the subagent that launched it, with no event of its own.
  if (run.parent) await session.call("completion-announce", { run: run.id, policy: HOST_SENDS });
}
