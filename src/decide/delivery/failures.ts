// A failed reply stays on the attention list until it is made good, which means that a later reply
// has given the user what it was meant to give.
import { reaches, userAt } from "../../../schema/routes.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { asRecorded, repliesIn } from "./evidence.ts";
import { sameAttachments, sameContent } from "./repeats.ts";
import { type Reply, saysSomething } from "./replies.ts";
import { coveredBy, isAnswer } from "./wording.ts";

/** Whether these replies give the user what a `failed` or `unknown` row was meant to give. */
export function isMadeGood(draft: Draft, failed: MessageRecord, replies: Reply[]): boolean {
  const edited = replies.find(({ id }) => id === failed.rewrites);
  if (edited && (edited.seq > failed.seq || edited.text === failed.text)) return true;

  const later = replies.filter(({ seq, to }) => seq > failed.seq && reaches(to, failed.to));
  if (later.length === 0) return false;
  if (later.some((reply) => sameContent(draft, reply, failed))) return true;
  const wasOnlyProgress = failed.parts === null && !isAnswer(draft, failed);
  if (wasOnlyProgress || later.some((reply) => isSecondAnswer(draft, reply, failed))) return true;
  const alike = later.filter((reply) => sameAttachments(reply, failed));
  return coveredBy(draft, failed.text, alike) !== undefined;
}

/**
 * Whether a reply answers afresh after a failure. It must be the turn's final text or be marked
 * `final`, and be sent once the failure was known. Any other later message may be just the next
 * part of the same answer.
 */
function isSecondAnswer(draft: Draft, reply: Reply, failed: MessageRecord): boolean {
  if (reply.seq <= (failed.failedAfterSeq ?? failed.seq)) return false;
  if (reply.role !== null) return reply.role === "final";
  const isLastWord = reply.source === "bare" || reply.source === "block";
  return isLastWord && draft.judge.hasSubstance(reply.text, "");
}

function isMadeGoodInItsRound(draft: Draft, failed: MessageRecord): boolean {
  const afterSeq = draft.recall("messages", failed.rewrites)?.seq ?? failed.seq;
  const later = repliesIn(asRecorded(draft), { to: failed.to, afterSeq: afterSeq - 1 });
  const own = later.filter(({ id, round }) => round === failed.round || id === failed.rewrites);
  return isMadeGood(draft, failed, own);
}

/** Whether a row is a reply to a user, or an edit of one. Only these join the attention list. */
export function isForUser(row: MessageRecord): boolean {
  return userAt(row.to) !== undefined && (row.rewrites !== null || saysSomething(row));
}

/** Takes a row off the attention list, where a later reply of its round has made it good. */
export function clearIfMadeGood(draft: Draft, row: MessageRecord): void {
  if (row.attentionAt !== null && isMadeGoodInItsRound(draft, row)) clearAttention(draft, [row]);
}

/**
 * Checks each of a round's rows in memory with `clearIfMadeGood`. Call it after the round has sent
 * something more.
 */
export function clearMadeGood(draft: Draft, round: string | null): void {
  for (const row of draft.rows.filter((one) => one.round === round)) clearIfMadeGood(draft, row);
}

export function clearAttention(draft: Draft, rows: MessageRecord[]): void {
  for (const row of rows) {
    if (row.attentionAt !== null) draft.change("messages", row, { attentionAt: null });
  }
}
