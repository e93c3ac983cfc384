// Some subagents end with no notification: an interrupt or a restart kills them in silence. Their
// siblings' results would wait for them, and nothing polls the outbox for Claude Code.
import type { EventOf } from "../../../schema/claude-code.ts";
import type { PromptRound } from "./rounds.ts";
import type { ClaudeSession } from "./session.ts";

/** Cancels the runs that a result is waiting for, and that Claude Code will never report. */
export async function cancelVanished(
  session: ClaudeSession,
  round: PromptRound,
  { background_tasks: tasks }: EventOf<"Stop">,
): Promise<void> {
  if (!tasks || round.startedAt === undefined) return;
  const running = new Set(tasks.map(({ id }) => id));
  for (const id of (await session.awaitedRuns()) ?? []) {
    if (running.has(id.split("/")[0] ?? id)) continue;
    const run = await session.run(id);
    // A run that has completed but is still awaited is waiting for a helper, so leave it.
    if (!run || run.completed) continue;
    // A run that ended during this turn has its notification queued, so wait for that.
    if (run.stoppedAt !== null && run.stoppedAt >= round.startedAt) continue;
    // It may report after all, as when its notification was queued behind a user's prompt.
    await session.operate("run-event", { run: id, event: "vanished" });
    await session.call("cancel", { runs: [id] });
  }
}
