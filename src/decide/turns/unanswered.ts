// A round with inbound messages is on the attention list, as `unanswered`, from the end of its lease
// or from its own empty or interrupted end, until those messages have an answer.
import { sameChat } from "../../../schema/routes.ts";
import type { MessageRecord, Round, Run } from "../../../schema/state.ts";
import { failedRowsOfRound } from "../delivery/evidence.ts";
import { isForUser, isMadeGood, makeGood } from "../delivery/failures.ts";
import { isAnswer } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { isOwn } from "./rounds.ts";
import { hasAnswer, inboundStateOf, isHandled, standingReplies } from "./standing.ts";

const RUNS_REMEMBERED = 100;

/** Call this with each message that a host reports. A progress note answers nothing. */
export function noteMessage(draft: Draft, row: MessageRecord): void {
  const round = draft.recall("rounds", row.round);
  if (!round?.attentionAt || !isForUser(row)) return;
  if (round.origin && !sameChat(row.to, round.origin)) return;
  if (isAnswer(draft, row)) unlist(draft, round);
}

/** A round that leaves a subagent at work is not listed, since that run's end will be told. */
export function noteSpawn(draft: Draft, round: Round, run: Run): void {
  if (round.origin && run.origin && !sameChat(run.origin, round.origin)) return;
  const runs = [...round.runs, run.id].slice(0, RUNS_REMEMBERED);
  draft.change("rounds", round, { runs, attentionAt: null });
}

/** Lists a round that has just ended, or takes it and its earlier tries off the list. */
export function noteEnding(draft: Draft, round: Round): void {
  const isListed = isUnanswered(draft, round);
  const since = Math.min(round.attentionAt ?? Infinity, draft.now);
  draft.change("rounds", round, { attentionAt: isListed ? since : null });
  // From here on this round stands for their messages, whether it is listed or has answered them.
  for (const other of draft.recallAll("rounds", round.tries)) {
    if (other.attentionAt !== null && isTakenOver(draft, other, round)) unlist(draft, other);
  }
  if (round.reruns.length > 0 && isHandled(draft, round)) makeRerunsGood(draft, round);
}

function unlist(draft: Draft, round: Round): void {
  draft.change("rounds", round, { attentionAt: null });
}

export function isUnanswered(draft: Draft, round: Round): boolean {
  if (round.inbound.length === 0 || round.cancelled) return false;
  if (round.outcome === "spoke" || round.outcome === "silent") return false;
  if (inboundStateOf(draft, round) === "handled" || hasAnswer(draft, round)) return false;
  if (draft.recallAll("rounds", round.later).some((twin) => isHandled(draft, twin))) return false;
  if (draft.recallAll("runs", round.runs).some(({ cancelled }) => !cancelled)) return false;
  // An answer that failed is on the list already, as itself.
  const failed = failedRowsOfRound(draft, round, round.origin ?? undefined);
  return !failed.some((row) => isOwn(draft, row, round) && isAnswer(draft, row));
}

/** Whether later rounds have taken in every message of an earlier one, together or apart. */
function isTakenOver(draft: Draft, earlier: Round, round: Round): boolean {
  const others = earlier.inbound.filter((id) => !round.inbound.includes(id));
  return others.every((id) => {
    const uses = draft.recall("inbounds", id)?.rounds ?? [];
    const rounds = draft.recallAll(
      "rounds",
      uses.flatMap((use) => use.round ?? []),
    );
    return rounds.some(({ tries, endSeq }) => tries.includes(earlier.id) && endSeq !== null);
  });
}

/** A re-run's whole answer makes good the sends that its earlier tries were known to have failed. */
function makeRerunsGood(draft: Draft, round: Round): void {
  const { origin } = round;
  const answer = standingReplies(draft, round).findLast(
    (reply) => isOwn(draft, reply, round) && isAnswer(draft, reply),
  );
  if (!origin || !answer) return;
  for (const rerun of draft.recallAll("rounds", round.reruns)) {
    // A row that it took over from a wider round may answer a message that this round never saw.
    const own = failedRowsOfRound(draft, rerun, origin).filter((row) => isOwn(draft, row, rerun));
    for (const row of own) {
      // A row that failed during the re-run may be the very reason that it withheld its own copy.
      const wasKnown = (row.attentionAt ?? row.dismissal?.listedAt ?? 0) <= round.at;
      if (wasKnown && !isMadeGood(draft, row)) makeGood(draft, row, answer);
    }
  }
}
