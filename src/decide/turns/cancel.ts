import type { Completion, Round } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { announceAnew } from "../runs/hand-out.ts";
import { listedResults } from "../runs/listed.ts";
import { unlock } from "./lock.ts";
import { roundNamed, snapshotOf } from "./rounds.ts";

/** Closes a round that its user has stopped. Returns the results that it was to handle. */
export function cancelRound(draft: Draft, id: string): Completion[] {
  const known = roundNamed(draft, id);
  const round = draft.change("rounds", known, {
    cancelled: true,
    snapshotSeq: snapshotOf(known, draft.session),
    endSeq: known.endSeq ?? draft.session.lastSeq,
    nudged: null,
    attentionAt: null,
  });
  unlock(draft, round);
  return known.endSeq === null ? returnResults(draft, round) : [];
}

/**
 * Announces a cancelled round's results again. They get a new id, because the host has seen the old
 * one and would drop it. A round may list more runs after its cancel, and each is returned once.
 */
export function returnResults(draft: Draft, round: Round): Completion[] {
  const owed = listedResults(draft, round)
    .filter(({ run, isDue }) => isDue && !round.returned.includes(run.id))
    .map(({ completion }) => completion)
    .filter(({ state }) => state !== "held");
  const returned = [...new Set([...round.returned, ...owed.map(({ run }) => run)])];
  draft.change("rounds", round, { returned });
  return announceAnew(draft, owed);
}
