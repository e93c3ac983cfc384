import type { Call } from "../../../schema/call.ts";
import { limits } from "../../../schema/constants.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { Refused } from "../../../schema/refused.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import { withheldView } from "../../../schema/views.ts";
import { shorten } from "../../text/shorten.ts";
import type { Draft } from "../draft.ts";
import { EXCERPT_LENGTH, NAMES_LISTED, named, quote } from "../quoting.ts";
import { announcesOf } from "../runs/announces.ts";
import { reopenEditedAway, reopenRestingOn } from "../runs/reopen.ts";
import { STANDING } from "./evidence.ts";
import { clearIfMadeGood, isForUser } from "./failures.ts";
import { withLatestEdit } from "./replies.ts";

type ReceiptFields = Omit<Body<"receipts">, "session" | "id">;

export function receipts(draft: Draft, { body }: Call<"receipts">): Answer<"receipts"> {
  const known = draft.recall("messages", body.id);
  if (!known) throw new Refused("not-found", "No row with this id is recorded in this session.");
  const replayed = isReplay(known, body);
  const row = replayed ? known : applyReceipt(draft, known, body);
  const reopened = row.state === "failed" || row.reopened !== known.reopened ? row.reopened : [];
  const announces = announcesOf(draft, draft.recallAll("completions", reopened), replayed);
  if (row.state !== "failed") return { state: row.state, withheld: [], announces, replayed };

  draft.search({ kind: "withheld-on", id: row.id, entry: row.entry });
  const withheld = draft
    .all("withheld")
    .filter((kept) => kept.evidence.includes(row.id) && kept.releasedAs === null)
    .map(withheldView);
  return { state: row.state, notice: failedSendNotice(row), withheld, announces, replayed };
}

export function isReplay(row: MessageRecord, { state }: ReceiptFields): boolean {
  if (row.receipt !== state) return false;
  // A second `retry` is new, and not a replay, if the outbox has offered the row since the first.
  const wasOfferedSince = state === "retry" && row.retryAt === null && row.offers > 0;
  return !wasOfferedSince || row.state === "delivered";
}

export function applyReceipt(
  draft: Draft,
  known: MessageRecord,
  receipt: ReceiptFields,
): MessageRecord {
  const state = stateAfter(known, receipt);
  draft.note("receipt", `receipt-${state === "failed" ? state : receipt.state}`);
  const target = draft.recall("messages", known.rewrites);
  const textBefore = target && withLatestEdit(draft, target, STANDING).text;
  let row = setState(draft, known, state, {
    receipt: receipt.state,
    platformMessageId: receipt.platformMessageId ?? known.platformMessageId,
    error: receipt.error ?? null,
  });
  if (receipt.state === "retry" && state !== "delivered") row = scheduleRetry(draft, row, receipt);
  clearIfMadeGood(draft, row);

  // This edit was marked `failed` or `unknown`, and has arrived after all. It changes its row's
  // text only now, which may leave a result untold.
  const isLateEdit = target && !STANDING.includes(known.state) && STANDING.includes(state);
  if (state !== "failed" && !isLateEdit) return row;
  const reopened = isLateEdit
    ? reopenEditedAway(draft, target, textBefore ?? "")
    : reopenRestingOn(draft, row);
  return draft.change("messages", row, { reopened: reopened.map(({ id }) => id) });
}

/** The latest receipt wins, except that `unknown` and `retry` never replace `delivered`. */
function stateAfter(row: MessageRecord, { state }: ReceiptFields): MessageRecord["state"] {
  if (state === "delivered" || state === "failed") return state;
  if (row.state === "delivered") return row.state;
  if (state === "unknown") return state;
  return row.retries + 1 < limits.retries ? "pending" : "failed";
}

/** Gives a row its new state, and puts it on the attention list or takes it off. */
export function setState(
  draft: Draft,
  row: MessageRecord,
  state: MessageRecord["state"],
  more: Partial<MessageRecord> = {},
): MessageRecord {
  const hasFailed = !STANDING.includes(state);
  return draft.change("messages", row, {
    state,
    retryAt: null,
    failedAfterSeq: hasFailed ? (row.failedAfterSeq ?? draft.session.lastSeq) : null,
    attentionAt: hasFailed && isForUser(row) ? draft.now : null,
    ...more,
  });
}

function scheduleRetry(draft: Draft, row: MessageRecord, receipt: ReceiptFields): MessageRecord {
  const counted = { retries: row.retries + 1, offers: 0, offeredTo: null };
  if (row.state === "failed") return draft.change("messages", row, counted);
  const retryAt = draft.now + Math.ceil((receipt.afterSeconds ?? 0) * 1000);
  if (row.parts) holdBackLaterParts(draft, row, row.parts, retryAt);
  return draft.change("messages", row, { ...counted, retryAt });
}

/** The outbox must not offer part 3 of a text while part 2 waits for its retry. */
function holdBackLaterParts(
  draft: Draft,
  { seq }: MessageRecord,
  { firstSeq, count }: NonNullable<MessageRecord["parts"]>,
  until: number,
): void {
  if (seq < draft.session.live.afterSeq) draft.search({ kind: "parts", firstSeq, count });
  const later = draft.rows.filter((row) => row.parts?.firstSeq === firstSeq && row.seq > seq);
  for (const part of later.filter((row) => row.state === "pending")) {
    const retryAt = part.retryAt === null ? null : Math.max(part.retryAt, until);
    draft.change("messages", part, { offeredAt: until, offeredTo: null, retryAt });
  }
}

export function failedSendNotice({ to, text, files, error }: MessageRecord): string {
  return [
    `Your message to ${named(`${to.channelType} ${to.platformId}`)} never arrived.`,
    text && quote("undelivered", text, [error ?? ""]),
    files.length > 0 && `Its files: ${files.slice(0, NAMES_LISTED).map(named).join(", ")}.`,
    error && `The platform said:\n${quote("error", shorten(error, EXCERPT_LENGTH), [text])}`,
    "Send it again, or in another way, if it still matters.",
  ]
    .filter(Boolean)
    .join("\n");
}
