import type { Announce } from "../../../schema/announce.ts";
import type { EventOf, HookOutput } from "../../../schema/claude-code.ts";
import { originOf, routeTo } from "./chats.ts";
import { reportCompletion } from "./completion.ts";
import { noteStep } from "./display.ts";
import { completionIn, isNotification, type TaskNotification } from "./notification.ts";
import { type RoundStartFields, roundOf, startRound } from "./rounds.ts";
import { type ClaudeSession, isObserving } from "./session.ts";
import { alreadyTold, guard, wasCancelled } from "./wording.ts";

export async function onPrompt(
  session: ClaudeSession,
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
  session: ClaudeSession,
  promptId: string,
  completion: TaskNotification,
): Promise<HookOutput> {
  const announce = await reportCompletion(session, completion);
  // Claude Code posts each notification once, so a repeat must be text that the user pasted.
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

function blockFor(
  { action, reason }: Announce,
  { status }: TaskNotification,
): HookOutput | undefined {
  if (action !== "skip") return undefined;
  if (reason !== "cancelled") return alreadyTold;
  // A run may finish just before it is stopped. Its result is still news, so block only a
  // notification that it was killed.
  return status === "killed" ? wasCancelled : undefined;
}

/**
 * Starts a round for a notification, unless a turn is running. That turn's `Stop` then handles it.
 */
async function wake(
  session: ClaudeSession,
  promptId: string,
  start: RoundStartFields,
): Promise<void> {
  const round = await roundOf(session, promptId);
  // The model has now learned something since its last send.
  if (round.state === "open") await noteStep(session, round, "work");
  else await startRound(session, promptId, start);
}
