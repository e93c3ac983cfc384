// Makes the record of an outgoing text: a row if it is sent, and a withheld text if it is not.

import type { Message, Route } from "../../../schema/message.ts";
import type { MessageRecord, WithheldRecord } from "../../../schema/state.ts";
import { isPlainError } from "../../text/provider-errors.ts";
import { assert } from "../assert.ts";
import type { Draft } from "../draft.ts";
import { joinLine } from "../sending/lines.ts";
import { makeGoodWith } from "./failures.ts";
import type { Reply } from "./replies.ts";
import type { Grounds } from "./wording.ts";

export type NewRow = Pick<MessageRecord, "to" | "text" | "source" | "round"> &
  Partial<MessageRecord>;
type NewWithheld = Pick<WithheldRecord, "to" | "text" | "reason" | "round"> &
  Partial<WithheldRecord>;

const NO_ID = "";

/** A text that is withheld for one of these reasons may be one that its user is missing. */
const NEEDS_ATTENTION: readonly WithheldRecord["reason"][] = [
  "unknown-destination",
  "no-origin",
  "undeliverable",
  "untold",
  "late-findings",
  "too-many",
];

function needsAttention({ reason, text }: NewWithheld): boolean {
  // "Connection error." may be the answer to a question.
  return NEEDS_ATTENTION.includes(reason) || (reason === "model-error" && isPlainError(text));
}

/** A row as it would be if it were the next to be recorded. */
export function nextRow(draft: Draft, fields: NewRow): MessageRecord {
  return {
    id: NO_ID,
    entry: draft.session.lastEntry + 1,
    at: draft.now,
    seq: draft.session.lastSeq + 1,
    fingerprint: null,
    kind: "chat",
    operation: null,
    role: null,
    sentAt: draft.now,
    state: "pending",
    receipt: null,
    platformMessageId: null,
    reopened: [],
    offers: 0,
    offeredAt: draft.now,
    files: [],
    error: null,
    payload: null,
    rule: null,
    edits: null,
    rewrites: null,
    editedBy: [],
    parts: null,
    whole: null,
    tells: [],
    failedAfterSeq: null,
    retries: 0,
    retryAt: null,
    offeredTo: null,
    inLine: false,
    sender: null,
    tries: 0,
    doubts: 0,
    isDraft: false,
    fills: null,
    madeGoodBy: null,
    attentionAt: null,
    dismissal: null,
    ...fields,
  };
}

/** Adds a row under the next `seq`. An `id` that the host chose must have been looked up. */
export function record(draft: Draft, fields: NewRow): MessageRecord {
  const row = nextRow(draft, { ...fields, id: fields.id ?? draft.newId("m") });
  assert(row.seq === draft.session.lastSeq + 1, "Rows are numbered without gaps");
  draft.update({ lastSeq: row.seq, lastEntry: row.entry });
  if (fields.id === undefined) draft.add("messages", row);
  else draft.put("messages", row);
  makeGoodWith(draft, row);
  return draft.sender && row.state === "pending" ? joinLine(draft, row) : row;
}

/** A text that the host is left to send by itself. It makes no row. */
export function advise(draft: Draft, fields: NewRow): MessageRecord {
  const row = nextRow(draft, fields);
  draft.advice.push(row);
  return row;
}

export function isAdvice(row: MessageRecord): boolean {
  return row.id === NO_ID;
}

/** The stored rows that some replies are made of. */
export function rowsOf(replies: readonly Reply[]): MessageRecord[] {
  return replies.flatMap((reply) => reply.rows).filter((row) => !isAdvice(row));
}

export function idsOf(replies: readonly Reply[]): string[] {
  return [...new Set(rowsOf(replies).map((row) => row.id))];
}

/** Keeps a text back, where `release` can find it. */
export function withhold(draft: Draft, fields: NewWithheld, grounds?: Grounds): WithheldRecord {
  draft.note("withhold", fields.reason);
  const kept: WithheldRecord = {
    ...draft.enter(),
    fingerprint: null,
    evidence: idsOf(grounds?.replies ?? []),
    rule: grounds?.rule ?? null,
    releasedAs: null,
    kind: "chat",
    files: [],
    payload: null,
    attentionAt: needsAttention(fields) ? draft.now : null,
    dismissal: null,
    ...fields,
    id: fields.id ?? draft.newId("w"),
  };
  return fields.id === undefined ? draft.add("withheld", kept) : draft.put("withheld", kept);
}

/**
 * Stores text that cleaning hid on a guess, such as all that follows a `<think>` that is never
 * closed, so that it can be released.
 */
export function keepHidden(
  draft: Draft,
  hidden: readonly string[],
  place: { to: Route | null; round: string | null },
): void {
  const text = hidden.join("\n\n").trim();
  if (text !== "") withhold(draft, { ...place, text, reason: "hidden" });
}

/** A message's own fields, as a row holds them. */
export function fieldsOf(draft: Draft, message: Message): Omit<NewRow, "source" | "round"> {
  const { id, to, kind, text, files, sentAt = draft.now } = message;
  const { operation = null, role = null, edits = null, payload = null } = message;
  return { id, to, kind, text, files, operation, edits, payload, role, sentAt };
}
