import type { Announce } from "../../../schema/announce.ts";
import type { EventOf, HookOutput } from "../../../schema/claude-code.ts";
import { originOf, routeTo } from "./chats.ts";
import { reportCompletion } from "./completion.ts";
import { type Completion, completionIn, isNotification } from "./notification.ts";
import { roundOf, type Start, startRound } from "./rounds.ts";
import { isObserving, type Session } from "./session.ts";
import { alreadyTold, guard, wasCancelled } from "./wording.ts";

export async function onPrompt(
  session: Session,
  { prompt, prompt_id: promptId, source = "system" }: EventOf<"UserPromptSubmit">,
): Promise<HookOutput> {
  if (promptId === undefined) return {};
  if (source !== "system" || !isNotification(prompt)) {
    await startRound(session, promptId, { origin: originOf(session, prompt) });
    return {};
  }
  const completion = completionIn(prompt);
  if (completion) return onCompletion(session, promptId, completion);
  await wake(session, promptId, { origin: routeTo(session), announces: [] });
  return {};
}

async function onCompletion(
  session: Session,
  promptId: string,
  completion: Completion,
): Promise<HookOutput> {
  const announce = await reportCompletion(session, completion);
  // Claude Code posts each notification once, so a second sight of one is the user's own paste.
  if (!announce) {
    await startRound(session, promptId, { origin: routeTo(session) });
    return {};
  }
  const block = blockFor(announce, completion);
  // A blocked prompt runs no turn, so no `Stop` would end its round.
  if (block && !isObserving(session)) return block;
  const origin = announce.origin ?? routeTo(session);
  await wake(session, promptId, { origin, announces: announce.runs });
  return announce.action === "announce" ? guard(session, origin, announce) : {};
}

function blockFor({ action, reason }: Announce, { status }: Completion): HookOutput | undefined {
  if (action !== "skip") return undefined;
  if (reason !== "cancelled") return alreadyTold;
  // A run that was taken to have vanished, and then reports after all, still has news.
  return status === "killed" ? wasCancelled : undefined;
}

/** A notification joins the turn that is running, whose `Stop` then answers for it. */
async function wake(session: Session, promptId: string, start: Start): Promise<void> {
  if (!(await roundOf(session, promptId)).isOpen) await startRound(session, promptId, start);
}
