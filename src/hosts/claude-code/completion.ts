import type { Announce } from "../../../schema/announce.ts";
import { HOST_SENDS } from "../policy.ts";
import { routeTo } from "./chats.ts";
import type { TaskNotification } from "./notification.ts";
import { owedTo, runOf } from "./runs.ts";
import type { ClaudeSession, StoredRun } from "./session.ts";

/**
 * Reports a notification as a completion. Returns undefined if it is a repeat, or the call failed.
 */
export async function reportCompletion(
  session: ClaudeSession,
  completion: TaskNotification,
): Promise<Announce | undefined> {
  const { status, findings } = completion;
  const known = await runOf(session, completion);
  const run = known?.id ?? completion.agentId;
  const cancel = completion.wasStopped ? await session.call("cancel", { runs: [run] }) : undefined;
  const key = known?.parent ? await standIn(session, known) : keyOf(run, known);
  if (!completion.wasStopped && (known?.parent ? await session.run(key.run) : known)?.vanished) {
    await session.operate("run-event", { run: key.run, event: "returned" });
  }
  const announce = await session.call("completion-announce", {
    // These fields are used only for a run that has had no `spawn`. Its result is still owed.
    ...(await owedTo(session, known?.origin ?? routeTo(session))),
    ...key,
    status,
    findings,
    // A notification that is blocked never comes again, so Claude Code cannot hold one.
    canHold: false,
    policy: HOST_SENDS,
  });
  if (!announce || announce.replayed) return undefined;
  // If the stopped run was the last of its group, the cancel has released its siblings' results.
  // Use this turn to tell them.
  return cancel?.announces.find(({ action }) => action === "announce") ?? announce;
}

interface NotificationKey {
  run: string;
  completion?: string;
  endedAt?: string;
}

/** A run that was killed has no time, since `SubagentStop` does not fire for it. */
function keyOf(run: string, known?: StoredRun): NotificationKey {
  return { run, endedAt: known?.stoppedAt ? new Date(known.stoppedAt).toISOString() : undefined };
}

/**
 * A helper is a subagent's own subagent. Its notification reaches the main agent only if its parent
 * ended without waiting for it. The helper's result is then reported as a further completion of the
 * top subagent.
 */
async function standIn(session: ClaudeSession, helper: StoredRun): Promise<NotificationKey> {
  if (!helper.completed)
    await session.call("completion-announce", { run: helper.id, policy: HOST_SENDS });
  let top: StoredRun | undefined = helper;
  while (top?.parent) top = await session.run(top.parent);
  return { run: (top ?? helper).id, completion: helper.id };
}
