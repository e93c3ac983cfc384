import type { MessageRecord, Round, SessionRecord, Span } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";

/** Any call may be the first to name a round. */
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
      toldAlreadyAnswered: false,
      afterSeq: draft.session.snapshotSeq,
      snapshotSeq: null,
      endSeq: null,
      outcome: null,
      needsReceipts: false,
      cancelled: false,
      returned: [],
      startedFor: [],
      nudged: null,
      asked: null,
      retried: null,
      advised: [],
      attentionAt: null,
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

export function spansOf(draft: Draft, rounds: Round[]): Span[] {
  return rounds.map((round) => ({
    round: round.id,
    afterSeq: snapshotOf(round, draft.session),
    untilSeq: round.endSeq ?? Number.MAX_SAFE_INTEGER,
  }));
}

export function isWithin(row: MessageRecord, { round, afterSeq, untilSeq }: Span): boolean {
  if (row.round !== null) return row.round === round;
  // An operator's release is no part of whichever turn happens to be running.
  return row.source !== "release" && row.seq > afterSeq && row.seq <= untilSeq;
}

/** Whether a row is the round's own, and not one that it takes over from an earlier round. */
export function isOwn(draft: Draft, row: MessageRecord, round: Round): boolean {
  return spansOf(draft, [round]).some((span) => isWithin(row, span));
}
