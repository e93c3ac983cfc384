// A reply is what a user can read of one message. It is mostly one row, but an edit changes an
// earlier row's text, and `maxLength` makes several rows of one text.
import type { MessageRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";

export interface Reply extends MessageRecord {
  /** Every row that the reply is made of. The first is the message as it was first sent. */
  rows: [MessageRecord, ...MessageRecord[]];
}

export type RowState = MessageRecord["state"];

/** A reply takes the worst state among its rows: if one part failed, the reply failed. */
const LEAST_SURE_FIRST: RowState[] = ["failed", "unknown", "pending", "delivered"];

export function saysSomething(row: MessageRecord): boolean {
  if (row.operation !== null || row.kind === "system" || row.isDraft) return false;
  const hasContent = row.files.length > 0 || row.payload !== null || /\S/.test(row.text);
  return row.kind !== "chat" || hasContent;
}

/** A call with many results looks at the same rows for each, so a row is copied only once. */
const repliesByRow = new WeakMap<MessageRecord, Reply>();

export function asReply(row: MessageRecord): Reply {
  const reply = repliesByRow.get(row) ?? { ...row, rows: [row] };
  repliesByRow.set(row, reply);
  return reply;
}

/** Each reply once, oldest first. */
export function inOrder(replies: Reply[]): Reply[] {
  const bySeq = new Map(replies.map((reply) => [reply.seq, reply]));
  return [...bySeq.values()].sort((a, b) => a.seq - b.seq);
}

/**
 * Returns the reply whose last row is at this index of `draft.rows`, if there is one. An edited
 * message is thus placed at its latest edit, and a split text at its last part. Only edits in one
 * of `editStates` count.
 */
export function replyEndingAt(
  draft: Draft,
  index: number,
  editStates: readonly RowState[],
): Reply | undefined {
  const row = draft.rows[index];
  if (!row) return undefined;
  if (row.parts) return joinedAt(draft, index, row, editStates);
  const original = row.rewrites === null ? row : draft.recall("messages", row.rewrites);
  if (!original || original.parts) return undefined;
  const reply = withLatestEdit(draft, original, editStates);
  return reply.seq === row.seq ? reply : undefined;
}

/** A row as the user now sees it: with the text, role and time of its latest edit. */
export function withLatestEdit(
  draft: Draft,
  row: MessageRecord,
  editStates: readonly RowState[],
): Reply {
  const counts = ({ state }: MessageRecord): boolean => editStates.includes(state);
  // Try the newest edit first. It nearly always counts, and then the older ones need not be read.
  const latest = draft.recall("messages", row.editedBy.at(-1));
  const edit =
    !latest || counts(latest) ? latest : draft.recallAll("messages", row.editedBy).findLast(counts);
  if (!edit) return asReply(row);
  const { text, role, payload, sentAt, at, seq, entry } = edit;
  const state = leastSure([row, edit]);
  return { ...row, text, role, payload, sentAt, at, seq, entry, state, rows: [row, edit] };
}

function joinedAt(
  draft: Draft,
  index: number,
  last: MessageRecord,
  editStates: readonly RowState[],
): Reply | undefined {
  const { firstSeq, count } = last.parts ?? { firstSeq: last.seq, count: 1 };
  if (last.seq !== firstSeq + count - 1) return undefined;
  const [first, ...others] = draft.rows.slice(Math.max(0, index + 1 - count), index + 1);
  if (first?.seq !== firstSeq) {
    draft.search({ kind: "parts", firstSeq, count });
    return undefined;
  }
  const parts = [first, ...others].map((part) =>
    withLatestEdit(draft, sentAgain(draft, part) ?? part, editStates),
  );
  const rows = parts.flatMap((part) => part.rows) as Reply["rows"];
  const isEdited = rows.length > count;
  const text = isEdited || !first.whole ? parts.map((part) => part.text).join("\n") : first.whole;
  const { seq, entry, kind, files, payload } = last;
  return { ...first, text, seq, entry, kind, files, payload, state: leastSure(rows), rows };
}

/** The row in which a failed part has been sent again. With it, the user has the whole text. */
function sentAgain(draft: Draft, part: MessageRecord): MessageRecord | undefined {
  const maker = draft.recall("messages", part.madeGoodBy);
  if (maker?.text !== part.text) return undefined;
  return sentAgain(draft, maker) ?? maker;
}

function leastSure(rows: MessageRecord[]): RowState {
  return LEAST_SURE_FIRST.find((state) => rows.some((row) => row.state === state)) ?? "delivered";
}

/** Whether a message has no file, card or payload beside its text. */
export function isOnlyText(message: { kind: string; files: string[]; payload?: unknown }): boolean {
  const { kind, files, payload = null } = message;
  return kind === "chat" && files.length === 0 && payload === null;
}
