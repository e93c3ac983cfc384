import type { Round } from "../../../schema/state.ts";
import type { ParsedTurn } from "../../text/blocks.ts";
import { retireNotices } from "../delivery/notices.ts";
import { REPEATS_TOPIC } from "../delivery/topics.ts";
import { completeOverdue } from "../runs/deadlines.ts";
import { handOutDue } from "../runs/due.ts";
import { blank, closeDrafts } from "../sending/drafts.ts";
import { apologise, noteSuccess } from "./floods.ts";
import { unlock } from "./lock.ts";
import { isOwn } from "./rounds.ts";
import type { TurnEnd } from "./turn-end.ts";
import { noteEnding } from "./unanswered.ts";

export function closeRound(turn: TurnEnd, parsed: ParsedTurn): void {
  const { draft, policy } = turn;
  const { endSeq, origin, id } = draft.recall("rounds", turn.round.id) ?? turn.round;
  const outcome = outcomeOf(turn, parsed);
  // An interrupted round's streamed drafts stay, for its re-run to fill.
  if (outcome === "interrupted") apologise(turn);
  else if (origin) blank(draft, closeDrafts(draft, id, origin));
  const { lastSeq } = draft.session;
  const fields = { endSeq: endSeq ?? lastSeq, outcome, nudged: null, asked: null };
  const round = draft.change("rounds", turn.round, fields);
  draft.update({ snapshotSeq: lastSeq });
  unlock(draft, round);

  // A round that was skipped ends empty too, and shows nothing of whether the model works again.
  const hasWorked = outcome !== "empty" || draft.rows.some((row) => isOwn(draft, row, round));
  if (outcome !== "interrupted" && hasWorked) noteSuccess(draft, round);
  if (outcome !== "interrupted") retireNotices(draft, round);
  noteEnding(draft, round);
  completeOverdue(draft, policy);
  turn.handedOut.push(...handOutDue(draft));
}

function outcomeOf({ body, withheld }: TurnEnd, parsed: ParsedTurn): Round["outcome"] {
  if (body.interrupted) return "interrupted";
  if (withheld.some(({ reason, rule }) => reason === "private" || rule === REPEATS_TOPIC))
    return "silent";
  if (parsed.bare !== "" || parsed.blocks.length > 0) return "spoke";
  return parsed.hasToken ? "silent" : "empty";
}
