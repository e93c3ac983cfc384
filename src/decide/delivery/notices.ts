// Tells the model that a send failed: at once in the receipt's answer, and when its chat's next
// round starts.
import { reaches } from "../../../schema/routes.ts";
import type { MessageRecord, Round } from "../../../schema/state.ts";
import type { Failure } from "../../../schema/tables/sessions.ts";
import { shorten } from "../../text/shorten.ts";
import type { Draft } from "../draft.ts";
import { EXCERPT_LENGTH, NAMES_LISTED, named, quote } from "../quoting.ts";

const NOTICES_GIVEN = 10;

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

/** Gives a round the notices that are due in its chat. Another chat's texts stay out of its prompt. */
export function assignNotices(draft: Draft, { id, origin }: Round): void {
  reassign(draft, id, (failure) => {
    const row = failure.noticeIn === null ? undefined : draft.recall("messages", failure.id);
    return row !== undefined && origin !== null && reaches(row.to, origin);
  });
}

/** Call this when a round's model has finished. After an interruption, the notices stay due. */
export function retireNotices(draft: Draft, { id }: Round): void {
  reassign(draft, null, ({ noticeIn }) => noticeIn === id);
}

/**
 * Leaves out a message that has since been sent again, dismissed or erased. The model would
 * otherwise send a second copy, or bring an erased text back.
 */
export function noticesFor(draft: Draft, round: Round): string[] | undefined {
  const ids = draft.session.failures.flatMap(({ id, noticeIn }) =>
    noticeIn === round.id ? id : [],
  );
  const notices = draft
    .recallAll("messages", ids)
    .filter(({ state, attentionAt }) => state === "failed" && attentionAt !== null)
    .map(failedSendNotice);
  // A copy that fails like its original brings the same text.
  return notices.length > 0 ? [...new Set(notices)].slice(-NOTICES_GIVEN) : undefined;
}

function reassign(draft: Draft, noticeIn: string | null, when: (one: Failure) => boolean): void {
  const { failures } = draft.session;
  const moved = new Set(failures.filter(when));
  if (moved.size === 0) return;
  draft.update({ failures: failures.map((one) => (moved.has(one) ? { ...one, noticeIn } : one)) });
}
