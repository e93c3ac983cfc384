// The round lock: at most one round of a session is open, and only for as long as its lease.
import type { Round } from "../../../schema/state.ts";
import { openRoundId } from "../../../schema/views.ts";
import { assert } from "../assert.ts";
import type { Draft } from "../draft.ts";

const STOPPING_SECONDS = 30;

export function openRound(draft: Draft): Round | undefined {
  const round = draft.recall("rounds", openRoundId(draft.session, draft.now));
  // To a call that set out before a stop, the stopped round's lock has not yet run out.
  return round?.endSeq === null ? round : undefined;
}

export function lock(draft: Draft, round: Round, leaseSeconds: number): void {
  assert(round.endSeq === null, "A round that has ended takes no lock");
  const lockUntil = draft.now + Math.ceil(leaseSeconds * 1000);
  draft.update({ lockRound: round.id, lockUntil, leaseSeconds });
  if (round.attentionAt !== null) draft.change("rounds", round, { attentionAt: lockUntil });
}

/** Does nothing for a round that does not hold the lock. */
export function renewLease(draft: Draft, round: Round): void {
  if (round.id !== openRound(draft)?.id) return;
  lock(draft, round, draft.session.leaseSeconds);
}

/**
 * Marks the round that a stop has just cancelled. Its lock has run out, but goes on naming it until
 * it ends or another starts.
 */
export function noteStopped(draft: Draft, round: Round): void {
  draft.update({ lockRound: round.id, lockUntil: draft.now });
}

/** The round that was stopped a moment ago, and whose host may not have noticed yet. */
export function stoppedRound(draft: Draft): Round | undefined {
  const { lockRound, lockUntil } = draft.session;
  if (draft.now >= lockUntil + STOPPING_SECONDS * 1000) return undefined;
  const round = draft.recall("rounds", lockRound);
  return round?.cancelled ? round : undefined;
}

export function unlock(draft: Draft, round: Round): void {
  if (draft.session.lockRound === round.id) draft.update({ lockRound: null });
}
