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
  for (const run of (await session.awaitedRuns()) ?? []) {
    if (running.has(run.split("/")[0] ?? run)) continue;
    // A run that has completed but is still awaited is waiting for a helper, so leave it.
    if ((await session.run(run))?.completed !== false) continue;
    // A run that ended during this turn has its notification queued, so wait for that.
    const endedAt = await stoppedAt(session, run);
    if (endedAt !== undefined && endedAt >= round.startedAt) continue;
    // The round is only a mark, which tells this cancel from one that somebody asked for.
    await session.call("cancel", { runs: [run], round: markOf(run) });
  }
}

function markOf(run: string): string {
  return `vanished:${run}:`;
}

/**
 * The name under which to report a run's result. A run that seemed to have vanished may report
 * after all, as when its notification was queued behind a user's prompt. A cancel cannot be taken
 * back, so that result is owed under a new run.
 */
export async function nameForResult(session: ClaudeSession, run: string): Promise<string> {
  return (await session.latestRoundAt(markOf(run))) === undefined ? run : `${run}/late`;
}
