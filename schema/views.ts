// Turns stored records into the shapes that the API answers with. Internal fields are dropped, and
// a null becomes an absent field.
import type { Delivery, Row, Withheld } from "./message.ts";
import type { MessageRecord, SessionRecord, WithheldRecord } from "./state.ts";

export function timeView(at: number): string {
  return new Date(at).toISOString();
}

/** The round that holds the lock, unless its lease has lapsed. */
export function openRoundId(session: SessionRecord, now: number): string | undefined {
  return session.lockRound !== null && now < session.lockUntil ? session.lockRound : undefined;
}

export function deliveryView({ id, seq, to, text, source, state }: MessageRecord): Delivery {
  return { id, seq, to, text, source, state };
}

export function rowView(row: MessageRecord): Row {
  return {
    ...deliveryView(row),
    kind: row.kind,
    files: row.files,
    operation: row.operation ?? undefined,
    edits: row.edits ?? undefined,
    payload: row.payload ?? undefined,
    role: row.role ?? undefined,
    round: row.round ?? undefined,
    sentAt: timeView(row.sentAt),
    platformMessageId: row.platformMessageId ?? undefined,
    error: row.error ?? undefined,
    draft: row.isDraft || undefined,
    madeGoodBy: row.madeGoodBy ?? undefined,
    retryAt: row.retryAt === null ? undefined : timeView(row.retryAt),
  };
}

export function withheldView({ id, text, to, reason, evidence }: WithheldRecord): Withheld {
  return { id, text, to: to ?? undefined, reason, evidence };
}

/** The id under which `release` sends a completion's findings. */
export function findingsId(entry: number): string {
  return `findings-${entry}`;
}
