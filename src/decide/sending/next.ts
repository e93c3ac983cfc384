// Moves the lines on, and tells a sender which rows it may send now.
import { limits } from "../../../schema/constants.ts";
import type { Route } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { Next, NextRow, RowToSend, Sender } from "../../../schema/sending.ts";
import type { Completion, MessageRecord } from "../../../schema/state.ts";
import type { Line } from "../../../schema/tables/sessions.ts";
import { rowView } from "../../../schema/views.ts";
import { isOutdatedEdit } from "../delivery/edits.ts";
import { setState } from "../delivery/states.ts";
import type { Draft } from "../draft.ts";
import { reopenRestingOn } from "../runs/reopen.ts";
import { isPreview } from "./drafts.ts";
import { endLine, lineTo, putLine, rowsInLine } from "./lines.ts";

/** How often a sender asks again while another's row is ahead of its own. */
const POLL_SECONDS = 0.5;
/** A sender that has not asked for its row within several polls is no longer waiting for it. */
const HANDOVER_SECONDS = 3;

/** What the call's sender may send to these routes. A call with no sender gets nothing. */
export function nextRows(draft: Draft, session: string, routes: readonly Route[]): Next {
  const { sender } = draft;
  if (!sender) return {};
  const next: NextRow[] = [];
  const waits: number[] = [];
  for (const { to } of draft.session.lines) {
    if (!routes.some((route) => sameRoute(route, to))) continue;
    const row = take(draft, to, sender);
    const line = lineTo(draft, to);
    if (row) next.push({ ...toSend(draft, session, row), try: row.tries });
    else if (line) waits.push(secondsToWait(draft, line));
  }
  return { next, nextInSeconds: waits.length > 0 ? Math.min(...waits) : undefined };
}

function secondsToWait({ now }: Draft, { sender, until }: Line): number {
  const seconds = Math.max(0, until - now) / 1000;
  return sender === null ? seconds : Math.min(seconds, POLL_SECONDS);
}

/** Gives a line's first row to a sender, or renews its lease on that row. */
function take(draft: Draft, to: Route, sender: Sender): MessageRecord | undefined {
  const known = lineTo(draft, to);
  const hasLapsed = known?.isSending && known.sender !== sender.id && known.until <= draft.now;
  if (hasLapsed) takeBack(draft, known);
  const { line } = advance(draft, to);
  const first = draft.recall("messages", line?.first);
  if (!line || !first || (line.sender !== sender.id && line.until > draft.now)) return undefined;
  const until = draft.now + Math.ceil(sender.leaseSeconds * 1000);
  putLine(draft, { ...line, sender: sender.id, until, isSending: true });
  if (line.isSending) return first;
  return draft.change("messages", first, { tries: first.tries + 1, receipt: null, retryAt: null });
}

/** Takes a row from a sender that died before its receipt. It may have been sent. */
export function takeBack(draft: Draft, line: Line): void {
  putLine(draft, { ...line, sender: null, isSending: false });
  const row = draft.recall("messages", line.first);
  if (row?.state !== "pending") return;
  if (row.offers < limits.offers && !isPreview(row)) {
    draft.change("messages", row, { offers: row.offers + 1 });
    draft.note("deliver", "offered-again");
  } else {
    setState(draft, row, "unknown");
    draft.note("abandon", "unconfirmed");
  }
}

/** Moves on each line whose first row this call has ended. */
export function advanceChanged(draft: Draft): void {
  for (const { to, first } of draft.session.lines) {
    const state = draft.changes.records.messages?.get(first)?.state ?? "pending";
    if (state !== "pending") advance(draft, to);
  }
}

/**
 * Puts a line's next row first, and drops the rows before it that nobody wants any longer.
 * `reopened` are the results that those were to tell.
 */
export function advance(draft: Draft, to: Route): { line?: Line; reopened: Completion[] } {
  const line = lineTo(draft, to);
  const reopened: Completion[] = [];
  const first = draft.recall("messages", line?.first);
  if (!line || (line.isSending && first?.state === "pending")) return { line, reopened };

  const mayDropMany = line.stoppedSeq > line.afterSeq || (first && isCancelled(draft, line, first));
  for (const row of rowsInLine(draft, line, mayDropMany ? limits.listLength : 1)) {
    if (isCancelled(draft, line, row)) reopened.push(...dropCancelled(draft, line, row));
    else if (isOutdatedEdit(draft, row)) setState(draft, row, "unknown", { attentionAt: null });
    else
      return { line: row.id === line.first ? line : putFirst(draft, line, row, first), reopened };
  }
  return { line: endLine(draft, line), reopened };
}

function putFirst(draft: Draft, line: Line, row: MessageRecord, before?: MessageRecord): Line {
  // Whoever has taken over a dead sender's row also gets that sender's next.
  const sender = row.sender === before?.sender ? line.sender : row.sender;
  const holder =
    row.retryAt === null && sender !== null
      ? { sender, until: draft.now + HANDOVER_SECONDS * 1000 }
      : { sender: null, until: row.retryAt ?? 0 };
  const place = { first: row.id, afterSeq: row.seq - 1, isSending: false };
  return putLine(draft, { ...line, ...place, ...holder });
}

function isCancelled(draft: Draft, { stoppedSeq }: Line, row: MessageRecord): boolean {
  if (row.seq <= stoppedSeq) return true;
  // An operator may release a cancelled round's text on purpose.
  return row.source !== "release" && draft.recall("rounds", row.round)?.cancelled === true;
}

function dropCancelled(draft: Draft, line: Line, known: MessageRecord): Completion[] {
  const error = "Not sent: the round was cancelled";
  const row = setState(draft, known, "failed", { error, attentionAt: null });
  if (row.seq > line.stoppedSeq) return reopenRestingOn(draft, row);
  // Otherwise the failed row would make a redelivery of the stopped message run the model again.
  const round = draft.recall("rounds", row.round);
  if (round) draft.change("rounds", round, { cancelled: true });
  return [];
}

export function toSend(draft: Draft, session: string, row: MessageRecord): RowToSend {
  const target = draft.recall("messages", row.rewrites) ?? row;
  const view = { ...rowView(row), session };
  if (row.fills === null && row.operation !== "edit") return view;
  const editsPlatformMessageId = target.platformMessageId ?? undefined;
  return { ...view, operation: "edit", edits: row.fills ?? view.edits, editsPlatformMessageId };
}
