// A failed reply stays on the attention list until it is made good: by the same content in a later
// row, or by a re-run's whole answer. A failed progress note is made good by its round's answer.
import { reaches, userAt } from "../../../schema/routes.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { asRecorded, repliesIn, STANDING } from "./evidence.ts";
import { sameAttachments, sameContent } from "./repeats.ts";
import { saysSomething } from "./replies.ts";
import { isAnswer } from "./wording.ts";

/** How many failures a session can find again once their rows have left memory. */
const FAILURES_REMEMBERED = 50;

/** Whether a row is a reply to a user, or an edit of one. Only these join the attention list. */
export function isForUser(row: MessageRecord): boolean {
  const isEdit = row.rewrites !== null || editsByPlatformId(row);
  return userAt(row.to) !== undefined && (isEdit || saysSomething(row));
}

/** An edit that names its message by the platform's id, and not by a row. */
function editsByPlatformId(row: MessageRecord): boolean {
  return row.operation === "edit" && row.rewrites === null && row.platformMessageId !== null;
}

/** The row that made it good may have failed since, and is then on the list in its place. */
export function isMadeGood(draft: Draft, failed: MessageRecord): boolean {
  const maker = draft.recall("messages", failed.madeGoodBy);
  return maker !== undefined && STANDING.includes(maker.state);
}

export function makeGood(draft: Draft, failed: MessageRecord, by: { id: string }): MessageRecord {
  const { failures } = draft.session;
  if (failures.some(({ id }) => id === failed.id)) {
    draft.update({ failures: failures.filter(({ id }) => id !== failed.id) });
  }
  return draft.change("messages", failed, {
    madeGoodBy: by.id,
    attentionAt: null,
    dismissal: null,
  });
}

/** Call this when a row has failed. A later row may have made it good already. */
export function noteFailure(draft: Draft, failed: MessageRecord): MessageRecord {
  if (failed.madeGoodBy !== null && isMadeGood(draft, failed)) {
    return makeGood(draft, failed, { id: failed.madeGoodBy });
  }
  const afterSeq = draft.recall("messages", failed.rewrites)?.seq ?? failed.seq;
  const replies = repliesIn(asRecorded(draft), { to: failed.to, afterSeq: afterSeq - 1 });
  const maker = replies.flatMap(({ rows }) => rows).find((row) => makesGood(draft, row, failed));
  if (maker) return makeGood(draft, failed, maker);
  const others = draft.session.failures.filter(({ id }) => id !== failed.id);
  const failure = { id: failed.id, letters: lettersIn(failed) };
  draft.update({ failures: [...others, failure].slice(-FAILURES_REMEMBERED) });
  return draft.change("messages", failed, { madeGoodBy: null });
}

/** Call this with each new row, and with one that has arrived after all. */
export function makeGoodWith(draft: Draft, row: MessageRecord): void {
  const { failures } = draft.session;
  if (failures.length === 0 || !STANDING.includes(row.state) || !isForUser(row)) return;
  // Reading every failure would cost each later reply of the session a trip to the database.
  const letters = lettersIn(row);
  const alike = failures.filter((failure) => failure.letters === letters).map(({ id }) => id);
  draft.recallAll("messages", alike);
  for (const failed of draft.rows.filter(({ state }) => !STANDING.includes(state))) {
    const isOpen = isForUser(failed) && !isMadeGood(draft, failed);
    if (isOpen && makesGood(draft, row, failed)) makeGood(draft, failed, row);
  }
}

/** Equal for two texts that differ only in spacing, punctuation or markup. */
function lettersIn({ text }: MessageRecord): number {
  return text.replace(/[^\p{L}\p{N}]+/gu, "").length;
}

function makesGood(draft: Draft, row: MessageRecord, failed: MessageRecord): boolean {
  if (failed.rewrites !== null && (row.rewrites ?? row.id) === failed.rewrites) {
    return row.seq > failed.seq || row.text === failed.text;
  }
  if (row.seq <= failed.seq || !reaches(row.to, failed.to)) return false;
  if (editsByPlatformId(failed)) {
    const isSameTarget = row.platformMessageId === failed.platformMessageId;
    return row.operation === "edit" ? isSameTarget : sameContent(draft, row, failed);
  }
  // An edit of some other message does not put a lost reply in the chat.
  if (editsByPlatformId(row)) return false;
  if (row.parts && row.parts.firstSeq === failed.parts?.firstSeq) return false;
  if (sameContent(draft, row, failed)) return true;
  if (row.round !== failed.round) return false;
  if (failed.parts === null && !isAnswer(draft, failed)) return true;
  const text = row.whole ?? row.text;
  return sameAttachments(row, failed) && draft.judge.covers(failed.text, [text]) !== undefined;
}
