import type { Call } from "../../../schema/call.ts";
import { limits } from "../../../schema/constants.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { Refused } from "../../../schema/refused.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import { withheldView } from "../../../schema/views.ts";
import type { Draft } from "../draft.ts";
import { announcesOf } from "../runs/announces.ts";
import { reopenEditedAway, reopenRestingOn } from "../runs/reopen.ts";
import { isFilling, isPreview, postAnew } from "../sending/drafts.ts";
import { joinLine, pauseLine } from "../sending/lines.ts";
import { nextRows } from "../sending/next.ts";
import { secondsToNextTry, withTry } from "../sending/retries.ts";
import { STANDING } from "./evidence.ts";
import { makeGoodWith } from "./failures.ts";
import { failedSendNotice } from "./notices.ts";
import { rowsOfText } from "./parts.ts";
import { withLatestEdit } from "./replies.ts";
import { setState } from "./states.ts";

type Receipt = Omit<Body<"receipts">, "session" | "id">;

export function receipts(draft: Draft, { body }: Call<"receipts">): Answer<"receipts"> {
  const known = draft.recall("messages", body.id);
  if (!known) throw new Refused("not-found", "No row with this id is recorded in this session.");
  const replayed = isReplay(known, body);
  const row = replayed ? known : applyReceipt(draft, known, body);
  const reopened = row.state === "failed" || row.reopened !== known.reopened ? row.reopened : [];
  const wereGiven = replayed || (known.state === "failed" && row.state === "failed");
  const announces = announcesOf(draft, draft.recallAll("completions", reopened), wereGiven);
  const next = nextRows(draft, body.session, [row.to]);
  // The line may have dropped the row just now, if its round was cancelled during the try.
  const { state } = draft.recall("messages", row.id) ?? row;
  const answer = { state, withheld: [], announces, replayed, ...next };
  if (row.state !== "failed" || row.isDraft) return answer;

  draft.search({ kind: "withheld-on", id: row.id, entry: row.entry });
  const withheld = draft
    .all("withheld")
    .filter((kept) => kept.evidence.includes(row.id) && kept.releasedAs === null)
    .map(withheldView);
  return { ...answer, notice: failedSendNotice(row), withheld };
}

export function isReplay(row: MessageRecord, receipt: Receipt): boolean {
  const { state } = receipt;
  // A later try has begun, so only an arrival is still news.
  if (receipt.try !== undefined && receipt.try < row.tries && state !== "delivered") return true;
  if (row.receipt !== state) return false;
  if (row.inLine) return receipt.try !== undefined || state === "retry" || row.state !== "pending";
  // A second `retry` is new, and not a replay, if the outbox has offered the row since the first.
  const wasOfferedSince = state === "retry" && row.retryAt === null && row.offers > 0;
  return !wasOfferedSince || row.state === "delivered";
}

export function applyReceipt(draft: Draft, known: MessageRecord, receipt: Receipt): MessageRecord {
  const seconds = secondsToRetry(draft, known, receipt);
  const state = seconds === undefined ? lastState(known, receipt) : "pending";
  draft.note("receipt", `receipt-${state === "failed" ? state : receipt.state}`);
  const { retries, doubts } = withTry(known, receipt);
  const fields = {
    receipt: receipt.state,
    platformMessageId: receipt.platformMessageId ?? known.platformMessageId,
    error: receipt.error ?? null,
    retries,
    doubts,
  };
  if (seconds !== undefined) return retryIn(draft, setState(draft, known, state, fields), seconds);
  if (state !== "delivered" && isFilling(known) && receipt.try !== undefined) {
    postAnew(draft, draft.change("messages", known, fields));
    return retryIn(draft, known, 0);
  }

  const target = draft.recall("messages", known.rewrites);
  const textBefore = target && withLatestEdit(draft, target, STANDING).text;
  const row = setState(draft, known, state, fields);
  const hasArrivedAfterAll = !STANDING.includes(known.state) && STANDING.includes(state);
  if (hasArrivedAfterAll) makeGoodWith(draft, row);
  if (state === "failed" && row.inLine && row.source === "message") failLaterParts(draft, row);
  // A late edit changes its row's text only now, which may leave a result untold.
  const isLateEdit = target && hasArrivedAfterAll;
  // A row that has failed already has reopened its results, which may have been told again since.
  const hasJustFailed = state === "failed" && known.state !== "failed";
  if (!hasJustFailed && !isLateEdit) return row;
  const reopened = isLateEdit
    ? reopenEditedAway(draft, target, textBefore ?? "")
    : reopenRestingOn(draft, row);
  return draft.change("messages", row, { reopened: reopened.map(({ id }) => id) });
}

/** Undefined where the receipt is the row's last. A host with no `sender` paces its own tries. */
function secondsToRetry(draft: Draft, row: MessageRecord, receipt: Receipt): number | undefined {
  if (row.state === "delivered" || isPreview(row)) return undefined;
  const isRetry = receipt.state === "retry";
  if (!row.inLine) {
    return isRetry && row.retries + 1 < limits.retries ? (receipt.afterSeconds ?? 0) : undefined;
  }
  const awaitsWord = receipt.try !== undefined && row.state === "pending";
  return isRetry || awaitsWord ? secondsToNextTry(row, receipt, draft.now) : undefined;
}

/** The latest receipt wins, except that `unknown` and `retry` never replace `delivered`. */
function lastState(row: MessageRecord, { state }: Receipt): MessageRecord["state"] {
  if (state === "delivered" || state === "failed") return state;
  if (row.state === "delivered") return row.state;
  return state === "unknown" ? state : "failed";
}

function retryIn(draft: Draft, known: MessageRecord, seconds: number): MessageRecord {
  const retryAt = draft.now + Math.ceil(seconds * 1000);
  if (!known.inLine) {
    holdBackLaterParts(draft, known, retryAt);
    return draft.change("messages", known, { offers: 0, offeredTo: null, retryAt });
  }
  // The row may have left its line, where an earlier receipt or the outbox gave up on it.
  const row = joinLine(draft, draft.change("messages", known, { retryAt }));
  pauseLine(draft, row, retryAt);
  return row;
}

/** The later parts of a text are offered with the one that waits for its retry, and not before. */
function holdBackLaterParts(draft: Draft, row: MessageRecord, until: number): void {
  for (const part of laterParts(draft, row)) {
    const retryAt = Math.max(part.retryAt ?? 0, until);
    draft.change("messages", part, { offers: 0, offeredTo: null, retryAt });
  }
}

/** The model is told that its message failed. If it sends it again, the parts then come in order. */
function failLaterParts(draft: Draft, row: MessageRecord): void {
  const error = "Not sent: an earlier part of the message was refused";
  for (const part of laterParts(draft, row).filter(({ tries }) => tries === 0)) {
    setState(draft, part, "failed", { error });
  }
}

function laterParts(draft: Draft, row: MessageRecord): MessageRecord[] {
  return rowsOfText(draft, row).filter(({ seq, state }) => seq > row.seq && state === "pending");
}
