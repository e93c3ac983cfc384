import type { Announce } from "../../../schema/announce.ts";
import { routeTo } from "./chats.ts";
import type { Completion } from "./notification.ts";
import { owedTo, runOf } from "./runs.ts";
import { policy, type Run, type Session } from "./session.ts";
import { stoppedAt } from "./subagent-stop.ts";

/** Reports a notification. Undefined where it has been seen before, or the call failed. */
export async function reportCompletion(
  session: Session,
  completion: Completion,
): Promise<Announce | undefined> {
  const { status, findings } = completion;
  const known = await runOf(session, completion);
  const run = known?.id ?? completion.agentId;
  const cancel = completion.wasStopped ? await session.call("cancel", { runs: [run] }) : undefined;
  const key = known?.parent ? await standIn(session, known) : await keyOf(session, run);
  const announce = await session.call("completion-announce", {
    // These count only where the launch was never reported. Its result is owed all the same.
    ...owedTo(session, routeTo(session)),
    ...key,
    status,
    findings,
    // A notification that is blocked never comes again, so Claude Code cannot hold one.
    canHold: false,
    policy,
  });
  if (!announce || announce.replayed) return undefined;
  // Where the stopped run was the last of its group, this turn is the one to tell the others.
  return cancel?.announces.find(({ action }) => action === "announce") ?? announce;
}

interface Key {
  run: string;
  completion?: string;
  endedAt?: string;
}

async function keyOf(session: Session, run: string): Promise<Key> {
  const time = await stoppedAt(session, run);
  return { run, endedAt: time === undefined ? undefined : new Date(time).toISOString() };
}

/**
 * A helper's notification reaches the main agent only where the subagent that launched it has ended
 * without waiting. The helper's result then counts as a further completion of that subagent.
 */
async function standIn(session: Session, helper: Run): Promise<Key> {
  if (!helper.completed) await session.call("completion-announce", { run: helper.id, policy });
  let top: Run | undefined = helper;
  while (top?.parent) top = await session.run(top.parent);
  return { run: (top ?? helper).id, completion: helper.id };
}
