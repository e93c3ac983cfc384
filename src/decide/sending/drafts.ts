// A streamed draft is a message that shows a reply while it is written. Its host edits it without
// telling the service, and it is never a reply. The finished text is judged like any other, and its
// rows are then written over the drafts, one for one.
import type { Route } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import { type NewRow, record } from "../delivery/rows.ts";
import type { Draft } from "../draft.ts";

/** Replaces a streamed draft that no text fills. Platforms refuse an empty edit. */
const BLANK = "…";

/** A new streamed draft gets one try, since a later one would be out of date. */
export function isPreview(row: MessageRecord): boolean {
  return row.isDraft && row.fills === null;
}

export function openDraft(draft: Draft, row: MessageRecord): MessageRecord {
  const round = draft.recall("rounds", row.round);
  if (round) draft.change("rounds", round, { drafts: [...round.drafts, row.id] });
  return row;
}

function draftIdsOf(draft: Draft, round: string | null): string[] {
  return draft.recall("rounds", round)?.drafts ?? [];
}

/** A round's streamed drafts that are in the chat and can be edited, oldest first. */
export function shownDrafts(draft: Draft, round: string | null): MessageRecord[] {
  const rows = draft.recallAll("messages", draftIdsOf(draft, round));
  return rows.filter((row) => row.state === "delivered" && row.platformMessageId !== null);
}

/** Takes a round's streamed drafts to one route, for the caller to fill or blank. */
export function closeDrafts(draft: Draft, roundId: string | null, to: Route): MessageRecord[] {
  const round = draft.recall("rounds", roundId);
  const rows = draft.recallAll("messages", round?.drafts ?? []);
  if (!round || !rows.some((row) => sameRoute(row.to, to))) return [];
  const shown = shownDrafts(draft, roundId);
  // Its sender has gone on to the finished text, so it never got the answer that held this draft.
  for (const row of rows.filter(({ state }) => state === "pending")) {
    draft.change("messages", row, { state: "unknown", attentionAt: null });
  }
  draft.change("rounds", round, { drafts: [] });
  return shown;
}

/** The fields of a row that is written over a streamed draft, and not posted. */
export function filling(shown: MessageRecord | undefined): Partial<NewRow> {
  return shown ? { fills: shown.id, platformMessageId: shown.platformMessageId } : {};
}

export function blank(draft: Draft, drafts: readonly MessageRecord[]): void {
  for (const shown of drafts) {
    const { to, round, source } = shown;
    record(draft, { to, round, source, text: BLANK, isDraft: true, ...filling(shown) });
  }
}

/** A sender that missed some answers may have written a reply over a draft that is due to be blanked. */
export function wouldBlankReply(draft: Draft, row: MessageRecord): boolean {
  if (!row.isDraft || row.fills === null) return false;
  return draft.rows.some(
    ({ isDraft, state, round, platformMessageId }) =>
      !isDraft &&
      state === "delivered" &&
      round === row.round &&
      platformMessageId === row.platformMessageId,
  );
}

/**
 * A row could not be written over its draft, so it is posted as a new message. The later parts are
 * too, or they would stand above it.
 */
export function postAnew(draft: Draft, failed: MessageRecord): void {
  const later = draft.rows.filter(
    (row) => row.seq > failed.seq && row.round === failed.round && isFilling(row),
  );
  const unfilled = draft.recallAll(
    "messages",
    later.flatMap(({ fills }) => fills ?? []),
  );
  for (const row of [failed, ...later]) {
    draft.change("messages", row, { fills: null, platformMessageId: null, doubts: 0 });
  }
  blank(draft, unfilled);
}

export function isFilling(row: MessageRecord): boolean {
  return row.state === "pending" && row.fills !== null && !row.isDraft;
}
