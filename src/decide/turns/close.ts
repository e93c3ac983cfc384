import type { MessageRecord, Round } from "../../../schema/state.ts";
import type { ParsedTurn } from "../../text/blocks.ts";
import { failedRowsOfRound } from "../delivery/evidence.ts";
import { clearAttention, clearMadeGood, isMadeGood } from "../delivery/failures.ts";
import type { Draft } from "../draft.ts";
import { completeOverdue } from "../runs/deadlines.ts";
import { handOutDue } from "../runs/due.ts";
import { unlock } from "./lock.ts";
import { isHandled, standingReplies } from "./standing.ts";
import type { TurnEnd } from "./turn-end.ts";

export function closeRound(turn: TurnEnd, parsed: ParsedTurn): void {
  const { draft, policy } = turn;
  const { lastSeq } = draft.session;
  const { endSeq, attentionAt } = draft.recall("rounds", turn.round.id) ?? turn.round;
  const outcome = outcomeOf(turn, parsed);
  // A round that outlived its lease, and then ended with nothing, has still not answered its user.
  const staysListed = attentionAt !== null && attentionAt <= draft.now && outcome !== "silent";
  const round = draft.change("rounds", turn.round, {
    endSeq: endSeq ?? lastSeq,
    outcome,
    nudged: null,
    asked: null,
    attentionAt: staysListed ? attentionAt : null,
  });
  draft.update({ snapshotSeq: lastSeq });
  unlock(draft, round);

  clearMadeGood(draft, round.id);
  clearReruns(draft, round);
  completeOverdue(draft, policy);
  turn.handedOut.push(...handOutDue(draft));
}

function outcomeOf({ body, withheld }: TurnEnd, parsed: ParsedTurn): Round["outcome"] {
  if (body.interrupted) return "interrupted";
  if (withheld.some(({ reason }) => reason === "private")) return "silent";
  if (parsed.bare !== "" || parsed.blocks.length > 0) return "spoke";
  return parsed.hasToken ? "silent" : "empty";
}

/**
 * When a round handles a message, takes the earlier rounds for that message off the attention list.
 */
function clearReruns(draft: Draft, round: Round): void {
  const twins = [...round.reruns, ...round.later];
  if (twins.length === 0) return;
  // This round's own text may have been withheld, because a twin has answered meanwhile.
  const handlers = [round, ...draft.recallAll("rounds", round.later)];
  if (round.attentionAt !== null && handlers.some((one) => isHandled(draft, one))) {
    draft.change("rounds", round, { attentionAt: null });
  }
  if (!isHandled(draft, round)) return;
  const replies = standingReplies(draft, round);
  // A row that failed during the re-run may be the very reason that it withheld its own copy.
  const isReplaced = (row: MessageRecord): boolean =>
    Number(row.attentionAt) <= round.at || isMadeGood(draft, row, replies);
  for (const rerun of draft.recallAll("rounds", round.reruns)) {
    if (rerun.attentionAt !== null) draft.change("rounds", rerun, { attentionAt: null });
    if (replies.length === 0 || !round.origin) continue;
    clearAttention(draft, failedRowsOfRound(draft, rerun, round.origin).filter(isReplaced));
  }
}
