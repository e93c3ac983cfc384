// Some subagents end with no notification: an interrupt or a restart kills them in silence. Their
// siblings' results would wait for them, and nothing polls the outbox for Claude Code.
import type { EventOf } from "../../../schema/claude-code.ts";
import type { PromptRound } from "./rounds.ts";
import type { ClaudeSession } from "./session.ts";
import { stoppedAt } from "./subagent-stop.ts";

/** Cancels the runs that a result is waiting for, and that Claude Code will never report. */
export async function cancelVanished(
  session: ClaudeSession,
  round: PromptRound,
  { background_tasks: tasks }: EventOf<"Stop">,
): Promise<void> {
  if (!tasks || round.startedAt === undefined) return;
  const running = new Set(tasks.map(({ id }) => id));
  const runs: string[] = [];
  for (const run of (await session.awaitedRuns()) ?? []) {
    if (running.has(run.split("/")[0] ?? run)) continue;
    // A run that has completed but is still awaited is waiting for a helper, so leave it.
    if ((await session.run(run))?.completed !== false) continue;
    // Do not cancel a run whose notification may still be queued. That is so if it ended during
    // this turn. If its end was not seen, assume so only in a turn that a sibling's notification
    // began.
    const endedAt = await stoppedAt(session, run);
    const mayBeQueued =
      endedAt === undefined ? round.inbound.length === 0 : endedAt >= round.startedAt;
    if (!mayBeQueued) runs.push(run);
  }
  if (runs.length > 0) await session.call("cancel", { runs });
}
