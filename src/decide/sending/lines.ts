// A line is one route's unsent rows, in the order of their `seq`. Only its first row may be sent,
// and by one sender at a time. The session's row says where each line stands.
import { limits } from "../../../schema/constants.ts";
import type { Route } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import type { Line } from "../../../schema/tables/sessions.ts";
import type { Draft } from "../draft.ts";

export function lineTo(draft: Draft, to: Route): Line | undefined {
  return draft.session.lines.find((line) => sameRoute(line.to, to));
}

export function putLine(draft: Draft, line: Line): Line {
  draft.update({ lines: [...otherLines(draft, line), line] });
  return line;
}

export function endLine(draft: Draft, line: Line): undefined {
  draft.update({ lines: otherLines(draft, line) });
}

function otherLines(draft: Draft, { to }: Line): Line[] {
  return draft.session.lines.filter((line) => !sameRoute(line.to, to));
}

/** Puts a pending row in its route's line. It belongs to the call's sender. */
export function joinLine(draft: Draft, row: MessageRecord): MessageRecord {
  const line = lineTo(draft, row.to);
  const afterSeq = row.seq - 1;
  if (!line) {
    const free = { sender: null, until: row.retryAt ?? 0, isSending: false };
    putLine(draft, { to: row.to, first: row.id, afterSeq, stoppedSeq: 0, ...free });
  } else if (afterSeq < line.afterSeq) {
    putLine(draft, { ...line, afterSeq });
  }
  const sender = row.sender ?? draft.sender?.id ?? null;
  return draft.change("messages", row, { inLine: true, sender, attentionAt: overdueAt(row) });
}

/** A row that is still in line by then is listed, since its host may be gone for good. */
export function overdueAt({ at }: MessageRecord): number {
  return at + limits.retrySeconds * 1000;
}

/**
 * Walks a line's pending rows. `page` is how many to read at once, where they have left memory.
 */
export function* rowsInLine(draft: Draft, line: Line, page: number): Generator<MessageRecord> {
  const { to } = line;
  const known = draft.rows.filter(
    (row) => row.seq > line.afterSeq && row.inLine && sameRoute(row.to, to),
  );
  let { afterSeq } = line;
  for (const row of [...known, undefined]) {
    const mayLackRows = afterSeq < draft.session.live.afterSeq && row?.seq !== afterSeq + 1;
    if (mayLackRows) draft.search({ kind: "line", to, afterSeq, limit: page });
    if (!row) return;
    if (row.state === "pending") yield row;
    afterSeq = row.seq;
  }
}

/** Leaves a line's first row to whoever asks for it after a wait. */
export function pauseLine(draft: Draft, row: MessageRecord, until: number): void {
  const line = lineTo(draft, row.to);
  if (line?.first === row.id) putLine(draft, { ...line, sender: null, until, isSending: false });
}

/** For a host with no `sender`, which takes a whole list of rows and orders them by itself. */
export function dissolveLine(draft: Draft, line: Line): void {
  for (const row of rowsInLine(draft, line, limits.listLength)) {
    draft.change("messages", row, { inLine: false, retryAt: draft.now, attentionAt: null });
  }
  endLine(draft, line);
}
