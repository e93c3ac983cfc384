import type { Round } from "../../../schema/state.ts";
import type { ParsedTurn } from "../../text/blocks.ts";
import { failedRowsOfRound } from "../delivery/evidence.ts";
import { clearAttention, clearMadeGood } from "../delivery/failures.ts";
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
  const hasReplied = standingReplies(draft, round).length > 0;
  for (const rerun of draft.recallAll("rounds", round.reruns)) {
    if (rerun.attentionAt !== null) draft.change("rounds", rerun, { attentionAt: null });
    if (hasReplied && round.origin)
      clearAttention(draft, failedRowsOfRound(draft, rerun, round.origin));
  }
}
