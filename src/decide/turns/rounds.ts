import type { MessageRecord, Round, RoundSpan, SessionRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";

/**
 * Finds a round, or creates it. Any call may be the first to name a round, not only `round-start`.
 */
export function roundNamed(draft: Draft, id: string): Round {
  return (
    draft.find("rounds", id) ??
    draft.put("rounds", {
      id,
      ...draft.enter(),
      fingerprint: null,
      origin: null,
      inbound: [],
      announces: [],
      earlier: [],
      later: [],
      reruns: [],
      tries: [],
      repeatedSeq: 0,
      repeated: [],
      handled: [],
      runs: [],
      drafts: [],
      muted: false,
      isCapped: false,
      toldAlreadyAnswered: false,
      afterSeq: draft.session.snapshotSeq,
      snapshotSeq: null,
      endSeq: null,
      outcome: null,
      needsReceipts: false,
      cancelled: false,
      lastStep: null,
      returned: [],
      startedFor: [],
      nudged: null,
      asked: null,
      retried: null,
      advised: [],
      attentionAt: null,
      dismissal: null,
    })
  );
}

/** The key of one `end-of-turn` call. */
export function endingId(round: string, attempt: number): string {
  return `${attempt}:${round}`;
}

/** A round that was never started begins where the last `end-of-turn` left off. */
export function snapshotOf(round: Round, session: SessionRecord): number {
  return round.snapshotSeq ?? session.snapshotSeq;
}

export function spansOf(draft: Draft, rounds: Round[]): RoundSpan[] {
  return rounds.map((round) => ({
    round: round.id,
    afterSeq: snapshotOf(round, draft.session),
    untilSeq: round.endSeq ?? Number.MAX_SAFE_INTEGER,
  }));
}

export function isWithin(row: MessageRecord, { round, afterSeq, untilSeq }: RoundSpan): boolean {
  if (row.round !== null) return row.round === round;
  // A released text does not belong to the round that happens to be open.
  return row.source !== "release" && row.seq > afterSeq && row.seq <= untilSeq;
}

/** Whether a row is the round's own, and not one that it takes over from an earlier round. */
export function isOwn(draft: Draft, row: MessageRecord, round: Round): boolean {
  return spansOf(draft, [round]).some((span) => isWithin(row, span));
}
