import type { MessageRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { overdueAt } from "../sending/lines.ts";
import { STANDING } from "./evidence.ts";
import { isForUser, noteFailure } from "./failures.ts";

/** Gives a row its new state, and puts it on the attention list or takes it off. */
export function setState(
  draft: Draft,
  known: MessageRecord,
  state: MessageRecord["state"],
  more: Partial<MessageRecord> = {},
): MessageRecord {
  const hasFailed = !STANDING.includes(state);
  const isOwed = hasFailed && isForUser(known);
  const ifWaiting = state === "pending" && known.inLine ? overdueAt(known) : null;
  const row = draft.change("messages", known, {
    state,
    retryAt: null,
    failedAfterSeq: hasFailed ? (known.failedAfterSeq ?? draft.session.lastSeq) : null,
    attentionAt: isOwed ? draft.now : ifWaiting,
    madeGoodBy: hasFailed ? known.madeGoodBy : null,
    ...more,
  });
  return isOwed ? noteFailure(draft, row) : row;
}
