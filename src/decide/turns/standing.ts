// Works out whether a round has answered and handled its inbound messages. This is read from the
// rows each time and never stored, because a receipt that comes long after the round's end can
// change it either way.
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Round } from "../../../schema/state.ts";
import { openRoundId } from "../../../schema/views.ts";
import { asRecorded, failedRowsOfRound, repliesOfRound } from "../delivery/evidence.ts";
import { isMadeGood } from "../delivery/failures.ts";
import type { Reply } from "../delivery/replies.ts";
import { isAnswer } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { isOwn } from "./rounds.ts";

export function endedUninterrupted({ outcome }: Round): boolean {
  return outcome !== null && outcome !== "interrupted";
}

/** The replies that are on their way to a round's user, or have arrived. */
export function standingReplies(draft: Draft, round: Round, to = round.origin): Reply[] {
  const isUnconfirmed = ({ state, source }: Reply): boolean =>
    round.needsReceipts && source === "message" && state === "pending";
  const replies = repliesOfRound(asRecorded(draft), round, to ?? undefined);
  return replies.filter((reply) => !isUnconfirmed(reply));
}

/** Whether a real answer, and not only an acknowledgement, reaches the round's origin. */
export function hasAnswer(draft: Draft, round: Round): boolean {
  const replies = round.origin ? standingReplies(draft, round) : [];
  // Search from the end. The answer is usually last, and judging a reply is the slowest step of a
  // plain turn.
  return replies.findLast((reply) => isAnswer(draft, reply)) !== undefined;
}

/** What an interrupted turn sent may be half of an answer, so its re-run must go ahead. */
export function isAnswered(draft: Draft, round: Round): boolean {
  return endedUninterrupted(round) && hasAnswer(draft, round);
}

/** Whether the round dealt with its inbound messages, so that the model need not run on them again. */
export function isHandled(draft: Draft, round: Round): boolean {
  if (round.cancelled) return true;
  if (!endedUninterrupted(round) || hasOpenFailure(draft, round)) return false;
  if (round.outcome === "silent") return true;
  // A round also sees the replies of earlier rounds for its message. If it said nothing itself, an
  // earlier "On it." is not enough: the earlier reply must be a real answer.
  return standingReplies(draft, round, null).some(
    (reply) => round.outcome === "spoke" || isOwn(draft, reply, round) || isAnswer(draft, reply),
  );
}

/** A reply to the origin is `failed` or `unknown`, and no later one has made that good. */
function hasOpenFailure(draft: Draft, round: Round): boolean {
  if (!round.origin) return false;
  const failed = failedRowsOfRound(draft, round, round.origin);
  if (failed.length === 0) return false;
  const replies = standingReplies(draft, round);
  // Once a re-run has a reply of its own, the failed sends of the rounds before it no longer
  // matter.
  const hasOwnReply = replies.some((reply) => isOwn(draft, reply, round));
  return failed
    .filter((row) => !hasOwnReply || isOwn(draft, row, round))
    .some((row) => !isMadeGood(draft, row));
}

export function inboundStateOf(draft: Draft, round: Round): Answer<"round-start">["inboundState"] {
  const { inbound, handled } = round;
  if (inbound.length > 0 && handled.length === inbound.length) return "handled";
  if (round.earlier.length === 0) return "new";
  const earlier = draft.recallAll("rounds", round.earlier);
  if (earlier.some((one) => isHandled(draft, one))) return "handled";
  const open = openRoundId(draft.session, draft.now);
  return earlier.some(({ id }) => id === open) ? "running" : "retry";
}

export function isAlreadyAnswered(draft: Draft, round: Round): boolean {
  return draft.recallAll("rounds", round.earlier).some((one) => isAnswered(draft, one));
}
