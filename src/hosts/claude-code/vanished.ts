// Some subagents end with no notification: an interrupt or a restart kills them in silence. Their
// siblings' results would wait for them, and nothing polls the outbox for Claude Code.
import type { EventOf } from "../../../schema/claude-code.ts";
import type { Round } from "./rounds.ts";
import type { Session } from "./session.ts";
import { stoppedAt } from "./subagent-stop.ts";

/** Cancels the runs that a result is waiting for, and that Claude Code will never report. */
export async function cancelVanished(
  session: Session,
  round: Round,
  { background_tasks: tasks }: EventOf<"Stop">,
): Promise<void> {
  if (!tasks || round.startedAt === undefined) return;
  const running = new Set(tasks.map(({ id }) => id));
  const runs: string[] = [];
  for (const run of (await session.awaitedRuns()) ?? []) {
    if (running.has(run.split("/")[0] ?? run)) continue;
    // A subagent that has reported and is still awaited has left a helper running.
    if ((await session.run(run))?.completed !== false) continue;
    // A run that ended during this turn has its notification in the queue. Where its end was not
    // seen, that is likely only in a turn that a sibling's notification began.
    const endedAt = await stoppedAt(session, run);
    const mayBeQueued =
      endedAt === undefined ? round.inbound.length === 0 : endedAt >= round.startedAt;
    if (!mayBeQueued) runs.push(run);
  }
  if (runs.length > 0) await session.call("cancel", { runs });
}
