// The round lock: at most one round of a session is open, and only for as long as its lease.
import type { Round } from "../../../schema/state.ts";
import { openRoundId } from "../../../schema/views.ts";
import { assert } from "../assert.ts";
import type { Draft } from "../draft.ts";

export function openRound(draft: Draft): Round | undefined {
  return draft.recall("rounds", openRoundId(draft.session, draft.now));
}

export function lock(draft: Draft, round: Round, leaseSeconds: number): void {
  assert(round.endSeq === null, "A round that has ended takes no lock");
  const lockUntil = draft.now + Math.ceil(leaseSeconds * 1000);
  draft.update({ lockRound: round.id, lockUntil, leaseSeconds });
  if (round.attentionAt !== null) draft.change("rounds", round, { attentionAt: lockUntil });
}

/** Does nothing for a round that does not hold the lock. */
export function renewLease(draft: Draft, round: Round): void {
  if (round.id !== openRoundId(draft.session, draft.now)) return;
  lock(draft, round, draft.session.leaseSeconds);
}

export function unlock(draft: Draft, round: Round): void {
  if (draft.session.lockRound === round.id) draft.update({ lockRound: null });
}
