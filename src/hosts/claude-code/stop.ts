import type { Announce } from "../../../schema/announce.ts";
import type { EventOf, HookOutput } from "../../../schema/claude-code.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Advice } from "../../../schema/message.ts";
import { routeTo, showsFinalText } from "./chats.ts";
import { excerpt } from "./fields.ts";
import { settleUnreported } from "./receipt.ts";
import { isRoundOf, type Round, roundOf, startRound } from "./rounds.ts";
import { isObserving, policy, type Session } from "./session.ts";
import { cancelVanished } from "./vanished.ts";
import { nudge, scopeOf } from "./wording.ts";

export async function onStop(session: Session, event: EventOf<"Stop">): Promise<HookOutput> {
  const promptId = event.prompt_id;
  if (promptId === undefined) return {};
  const open = await lastRound(session, promptId);
  // A second attempt is never nudged, so results that fell due in it would be given up unasked.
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
  session: Session,
  { prompt_id: promptId }: EventOf<"Interrupt" | "StopFailure">,
): Promise<void> {
  if (promptId === undefined) return;
  const { id: round, isOpen } = await lastRound(session, promptId);
  if (!isOpen) return;
  const ending = { round, announces: await session.owedRuns(), interrupted: true, policy };
  // The first attempt is taken where the turn had been nudged.
  const first = await session.call("end-of-turn", { ...ending, attempt: 1 });
  if (!first) await session.call("end-of-turn", { ...ending, attempt: 2 });
}

/** The round of a turn that is ending, once that turn's sends all have a receipt. */
async function lastRound(session: Session, promptId: string): Promise<Round> {
  const [round] = await Promise.all([
    roundOf(session, promptId),
    settleUnreported(session, (id) => isRoundOf(promptId, id)),
  ]);
  return round;
}

/**
 * A hold that has ended makes results due, and no notification will come for them. So the turn is
 * kept going, in a new round. Any that are left stay owed, and the next `Stop` lists them.
 */
async function continueWith(
  session: Session,
  promptId: string,
  announces: Announce[],
): Promise<HookOutput> {
  const due = announces.find(({ action, parent }) => action === "announce" && !parent);
  if (!due?.prompt || isObserving(session)) return {};
  const origin = due.origin ?? routeTo(session);
  await startRound(session, promptId, { origin, announces: due.runs });
  return nudge(session, `${due.prompt}\n\n${scopeOf(session, origin)}`);
}

/** Under `sender: "host"` a final text makes no row by itself, and only rows are evidence. */
async function reportShown(
  session: Session,
  round: string,
  attempt: number,
  { to, text }: Advice,
): Promise<void> {
  const id = `${round}:final-${attempt}`;
  const answer = await session.call("messages", { id, round, to, text, policy });
  if (answer?.action === "send") await session.call("receipts", { id, state: "delivered" });
}
