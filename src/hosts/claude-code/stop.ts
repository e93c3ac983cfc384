import type { Announce } from "../../../schema/announce.ts";
import type { EventOf, HookOutput } from "../../../schema/claude-code.ts";
import { limits } from "../../../schema/constants.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Advice } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import { HOST_SENDS } from "../policy.ts";
import { routeTo, showsFinalText } from "./chats.ts";
import { noteStep } from "./display.ts";
import { excerpt } from "./fields.ts";
import { settleUnreported } from "./receipt.ts";
import { furtherRound, isRoundOf, type PromptRound, roundOf, startRound } from "./rounds.ts";
import { type ClaudeSession, isObserving } from "./session.ts";
import { cancelVanished } from "./vanished.ts";
import { nudge, scopeOf } from "./wording.ts";

export async function onStop(session: ClaudeSession, event: EventOf<"Stop">): Promise<HookOutput> {
  const promptId = event.prompt_id;
  if (promptId === undefined) return {};
  const last = await lastRound(session, promptId);
  // Once any hook has blocked a turn's `Stop`, it is attempt 2, which is never nudged.
  const attempt = event.stop_hook_active ? 2 : 1;
  // A round has only two attempts, and another hook can keep a turn going any number of times.
  const round = attempt === 2 && last.state === "ended" ? furtherRound(promptId) : last.id;
  const announces = attempt === 1 ? await runsToTell(session, last, event) : undefined;
  // In a round with no inbound message, any answer counts as telling its one result. That is right
  // only if the round was started for that result, and not for a shell command's notification, say.
  const inbound = last.announces.length > 0 ? undefined : [round];
  const ending = { round, origin: last.origin, inbound, announces, policy: HOST_SENDS };
  const end = (attempt: number, text?: string): Promise<Answer<"end-of-turn"> | undefined> =>
    session.call("end-of-turn", { ...ending, attempt, text });

  const wasShown = showsFinalText(session, last.origin) && last.lastStep !== "withheld-text";
  const text = wasShown ? excerpt(event.last_assistant_message) : undefined;
  const answer = await end(attempt, text);
  if (!answer || answer.replayed) return {};
  // The deployment's `maxLength` can make several deliveries of the one text.
  for (const [part, shown] of answer.deliveries.entries()) {
    await reportShown(session, round, `final-${attempt}${part > 0 ? `.${part}` : ""}`, shown);
  }
  if (answer.nudge === undefined) {
    return event.stop_hook_active ? {} : continueWith(session, promptId, answer.announces);
  }
  // An observed turn gets no second attempt from its model, and still has to end.
  if (isObserving(session)) await end(2);
  await noteStep(session, last, "work");
  return nudge(session, last.origin, answer.nudge);
}

/**
 * Every result that is owed, since a turn also answers for the notifications that joined it or were
 * queued with its own. Only a turn's first `Stop` lists them. A later one cannot be nudged, and
 * would give up on a result that the model was never asked for.
 */
async function runsToTell(
  session: ClaudeSession,
  round: PromptRound,
  event: EventOf<"Stop">,
): Promise<string[] | undefined> {
  await cancelVanished(session, round, event);
  return session.owedRuns();
}

/** `Interrupt` and `StopFailure` end a turn with no `Stop`. What it has not told stays owed. */
export async function onInterrupt(
  session: ClaudeSession,
  { prompt_id: promptId }: EventOf<"Interrupt" | "StopFailure">,
): Promise<void> {
  if (promptId === undefined) return;
  const { id: round, state } = await lastRound(session, promptId);
  if (state !== "open") return;
  const ending = {
    round,
    announces: await session.owedRuns(),
    interrupted: true,
    policy: HOST_SENDS,
  };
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
 * results.
 */
async function continueWith(
  session: ClaudeSession,
  promptId: string,
  announces: Announce[],
): Promise<HookOutput> {
  const due = announces
    .filter(({ action, parent }) => action === "announce" && !parent)
    .map(({ origin = routeTo(session), runs, prompt }) => ({ origin, runs, prompt }));
  const [first] = due;
  if (!first || isObserving(session)) return {};
  const isOneChat = due.every(({ origin }) => sameRoute(origin, first.origin));
  await startRound(session, promptId, {
    origin: isOneChat ? first.origin : routeTo(session),
    announces: due.flatMap(({ runs }) => runs).slice(0, limits.listLength),
  });
  const prompts = due.flatMap(({ prompt, origin }) => [prompt, scopeOf(session, origin)]);
  return nudge(session, first.origin, prompts.join("\n\n"));
}

/**
 * Records the final text that the user was shown. Under `sender: "host"` it has no row otherwise,
 * and only rows are evidence.
 */
async function reportShown(
  session: ClaudeSession,
  round: string,
  name: string,
  { to, text }: Advice,
): Promise<void> {
  const id = `${round}:${name}`;
  const answer = await session.call("messages", { id, round, to, text, policy: HOST_SENDS });
  if (answer?.action === "send") await session.call("receipts", { id, state: "delivered" });
}
