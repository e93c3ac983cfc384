import type { Announce } from "../../../schema/announce.ts";
import type { EventOf, HookOutput } from "../../../schema/claude-code.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Advice } from "../../../schema/message.ts";
import { routeTo, showsFinalText } from "./chats.ts";
import { excerpt } from "./fields.ts";
import { settleUnreported } from "./receipt.ts";
import { isRoundOf, type PromptRound, roundOf, startRound } from "./rounds.ts";
import { type ClaudeSession, isObserving, policy } from "./session.ts";
import { cancelVanished } from "./vanished.ts";
import { nudge, scopeOf } from "./wording.ts";

export async function onStop(session: ClaudeSession, event: EventOf<"Stop">): Promise<HookOutput> {
  const promptId = event.prompt_id;
  if (promptId === undefined) return {};
  const open = await lastRound(session, promptId);
  // Cancel only at the first `Stop`. A cancel can make results due, and a second attempt cannot be
  // nudged to tell them.
  if (!event.stop_hook_active) await cancelVanished(session, open, event);
  // One turn also answers for notifications that joined it, or that were queued with its own.
  const announces = await session.owedRuns();
  const { id: round, origin } = open;
  const end = (attempt: number, text?: string): Promise<Answer<"end-of-turn"> | undefined> =>
    session.call("end-of-turn", { round, origin, announces, attempt, text, policy });

  // Once any hook has blocked a turn's `Stop`, it is attempt 2, which is never nudged.
  const attempt = event.stop_hook_active ? 2 : 1;
  const text = showsFinalText(session) ? excerpt(event.last_assistant_message) : undefined;
  const answer = await end(attempt, text);
  if (!answer || answer.replayed) return {};
  for (const shown of answer.deliveries) await reportShown(session, round, attempt, shown);
  if (answer.nudge === undefined) {
    return event.stop_hook_active ? {} : continueWith(session, promptId, answer.announces);
  }
  // An observed turn gets no second attempt from its model, and still has to end.
  if (isObserving(session)) await end(2);
  return nudge(session, answer.nudge);
}

/** `Interrupt` and `StopFailure` end a turn with no `Stop`. What it has not told stays owed. */
export async function onInterrupt(
  session: ClaudeSession,
  { prompt_id: promptId }: EventOf<"Interrupt" | "StopFailure">,
): Promise<void> {
  if (promptId === undefined) return;
  const { id: round, isOpen } = await lastRound(session, promptId);
  if (!isOpen) return;
  const ending = { round, announces: await session.owedRuns(), interrupted: true, policy };
  // Attempt 1 has already been used if the turn was nudged, so fall back to attempt 2.
  const first = await session.call("end-of-turn", { ...ending, attempt: 1 });
  if (!first) await session.call("end-of-turn", { ...ending, attempt: 2 });
}

/** Returns the round of a turn that is ending, after marking its unreported sends as `unknown`. */
async function lastRound(session: ClaudeSession, promptId: string): Promise<PromptRound> {
  const [round] = await Promise.all([
    roundOf(session, promptId),
    settleUnreported(session, (id) => isRoundOf(promptId, id)),
  ]);
  return round;
}

/**
 * Keeps the turn going, in a new round, when a hold has ended: no notification will come for those
 * results. It takes one announce. Any others stay owed, and the next `Stop` lists them.
 */
async function continueWith(
  session: ClaudeSession,
  promptId: string,
  announces: Announce[],
): Promise<HookOutput> {
  const due = announces.find(({ action, parent }) => action === "announce" && !parent);
  if (!due?.prompt || isObserving(session)) return {};
  const origin = due.origin ?? routeTo(session);
  await startRound(session, promptId, { origin, announces: due.runs });
  return nudge(session, `${due.prompt}\n\n${scopeOf(session, origin)}`);
}

/**
 * Records the final text that the user was shown. Under `sender: "host"` it has no row otherwise,
 * and only rows are evidence.
 */
async function reportShown(
  session: ClaudeSession,
  round: string,
  attempt: number,
  { to, text }: Advice,
): Promise<void> {
  const id = `${round}:final-${attempt}`;
  const answer = await session.call("messages", { id, round, to, text, policy });
  if (answer?.action === "send") await session.call("receipts", { id, state: "delivered" });
}
