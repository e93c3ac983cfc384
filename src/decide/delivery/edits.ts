import type { Message } from "../../../schema/message.ts";
import { sameChat } from "../../../schema/routes.ts";
import type { Completion, MessageRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { reopenEditedAway } from "../runs/reopen.ts";
import { wouldBlankReply } from "../sending/drafts.ts";
import { noteMessage } from "../turns/unanswered.ts";
import { STANDING } from "./evidence.ts";
import { withLatestEdit } from "./replies.ts";
import { fieldsOf, type NewRow, record } from "./rows.ts";

/**
 * A streamed reply may be edited hundreds of times. Only its latest edit that has not failed
 * matters, so a row remembers just the last few.
 */
const EDITS_REMEMBERED = 16;

export interface Recorded {
  row: MessageRecord;
  /**
   * Results that are owed again, because this row is an edit that removed the words which told
   * them.
   */
  reopened: Completion[];
}

/** Records a message that a host reports, and applies it where it is an edit. */
export function recordMessage(
  draft: Draft,
  message: Message,
  fields: Pick<NewRow, "source" | "round"> & Partial<NewRow>,
): Recorded {
  const target = targetOf(draft, message);
  const rewrites = target?.id ?? null;
  const row = record(draft, { ...fieldsOf(draft, message), rewrites, ...fields });
  noteMessage(draft, row);
  if (!target) return { row, reopened: [] };

  const before = withLatestEdit(draft, target, STANDING).text;
  const editedBy = [...target.editedBy, row.id].slice(-EDITS_REMEMBERED);
  const edited = draft.change("messages", target, { editedBy });
  const reopened = STANDING.includes(row.state) ? reopenEditedAway(draft, edited, before) : [];
  if (reopened.length === 0) return { row, reopened };
  return {
    row: draft.change("messages", row, { reopened: reopened.map(({ id }) => id) }),
    reopened,
  };
}

/** The row that an edit rewrites. An edit of an edit rewrites the same row as the first did. */
function targetOf(draft: Draft, { operation, edits, to }: Message): MessageRecord | undefined {
  if (operation !== "edit" || edits === undefined) return undefined;
  const named = draft.find("messages", edits);
  const target = draft.recall("messages", named?.rewrites) ?? named;
  return target?.operation === null && sameChat(target.to, to) ? target : undefined;
}

/** Whether an edit's message has been given a newer text, which sending the edit would undo. */
export function isOutdatedEdit(draft: Draft, row: MessageRecord): boolean {
  if (wouldBlankReply(draft, row)) return true;
  const target = draft.recall("messages", row.rewrites);
  return target !== undefined && withLatestEdit(draft, target, STANDING).seq > row.seq;
}
