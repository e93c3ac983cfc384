// `src/store/due.ts` asks the database the same questions as the two `is…Due` functions here.

import type { Call } from "../../../schema/call.ts";
import { limits } from "../../../schema/constants.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import { bytesOf } from "../../../schema/size.ts";
import type { Completion, MessageRecord, Poll } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { abandon } from "../runs/abandon.ts";
import { announcesOf, owedWith } from "../runs/announces.ts";
import { completeOverdue, hasOverdue } from "../runs/deadlines.ts";
import { dueBatches, isInHand, noteDueTime } from "../runs/due.ts";
import { handOut, offerAgain } from "../runs/hand-out.ts";
import { dissolveLine, joinLine } from "../sending/lines.ts";
import { advance, nextRows, takeBack, toSend } from "../sending/next.ts";
import { openRound } from "../turns/lock.ts";
import { isOutdatedEdit } from "./edits.ts";
import { isOutdatedRelease } from "./release.ts";
import { setState } from "./states.ts";

type Outbox = Answer<"outbox">;

export function outbox(draft: Draft, { body, policy }: Call<"outbox">): Outbox {
  const { limit, olderThanSeconds, session = "", host = null, to } = body;
  const nothing = { deliveries: [], announces: [], more: false };
  if (host !== draft.session.host) return nothing;
  if (to) return { ...nothing, ...nextRows(draft, session, [to]) };

  const poll: Poll = {
    now: draft.now,
    before: draft.now - olderThanSeconds * 1000,
    poll: body.poll,
  };
  draft.search({ kind: "due", limit, ...poll });
  completeOverdue(draft, policy);

  const answer: Outbox = { deliveries: [], announces: [], more: hasOverdue(draft) };
  const room = new Room(limit);
  const offerRows = (rows: MessageRecord[]): void => {
    for (const row of rows) {
      if (!room.take(bytesOf([row.text, row.files, row.payload, row.whole, row.error]))) break;
      const offered = offerRow(draft, row, poll);
      if (offered && draft.sender) joinLine(draft, offered);
      else if (offered) answer.deliveries.push(toSend(draft, session, offered));
    }
  };
  if (!draft.sender) dissolveFreeLines(draft);
  offerRows(draft.rows.filter((one) => isRowDue(one, poll)));

  for (const batch of dueAnnounces(draft, poll)) {
    if (batch.length === 0 || isInHand(draft, batch)) continue;
    // Count the findings twice, because an announce stores them both as they are and in its prompt.
    if (!room.take(batch.reduce((sum, { bytes }) => sum + 2 * bytes, 0))) break;
    const wasHeld = batch.some(({ state }) => state === "held");
    const announces = announcesOf(draft, offerAnnounce(draft, batch, poll), !wasHeld);
    answer.announces.push(...announces.map((announce) => ({ ...announce, session })));
  }
  // An abandoned announce may have left lines for its user.
  offerRows(draft.rows.filter(({ seq, inLine }) => seq > draft.earlierSeq && !inLine));
  const next = nextRows(
    draft,
    session,
    draft.session.lines.map((line) => line.to),
  );
  // A tenant's outbox finds this session by its `dueAt`. Update that even if nothing was due, or a
  // stale time would bring every later poll here.
  noteDueTime(draft);
  return {
    ...answer,
    ...next,
    more: answer.more || room.mayHaveLeftSome || dueBatches(draft).length > 0,
  };
}

function dissolveFreeLines(draft: Draft): void {
  for (const free of draft.session.lines.filter(({ until }) => until <= draft.now)) {
    if (free.isSending) takeBack(draft, free);
    const { line } = advance(draft, free.to);
    if (line) dissolveLine(draft, line);
  }
}

/**
 * Whether this call repeats the one that last offered the entry. That call's answer may never have
 * reached the host.
 */
function isRepeatOf({ offeredTo }: { offeredTo: string | null }, { poll }: Poll): boolean {
  return offeredTo !== null && offeredTo === poll;
}

function isRowDue(row: MessageRecord, poll: Poll): boolean {
  if (row.state !== "pending" || row.inLine) return false;
  if (row.retryAt !== null) return row.retryAt <= poll.now;
  return row.offeredAt <= poll.before || isRepeatOf(row, poll);
}

/** Offers a row again. Returns undefined if it gives up on the row instead. */
function offerRow(draft: Draft, row: MessageRecord, poll: Poll): MessageRecord | undefined {
  if (isOutdatedEdit(draft, row) || isOutdatedRelease(draft, row)) {
    setState(draft, row, "unknown", { attentionAt: null });
    return undefined;
  }
  const offers = row.offers + (isRepeatOf(row, poll) ? 0 : 1);
  if (offers > limits.offers) {
    setState(draft, row, "unknown");
    draft.note("abandon", "unconfirmed");
    return undefined;
  }
  if (offers > row.offers) draft.note("deliver", "offered-again");
  const offer = { offers, offeredAt: draft.now, offeredTo: poll.poll ?? null, retryAt: null };
  return draft.change("messages", row, offer);
}

function isAnnounceDue(draft: Draft, completion: Completion, poll: Poll): boolean {
  if (completion.state !== "announced") return false;
  if (isRepeatOf(completion, poll)) return true;
  if (completion.offeredAt > poll.before) return false;
  // The host may be waiting for the open round to end before it runs this announce.
  const mayBeQueued =
    openRound(draft) !== undefined &&
    completion.offeredAt > draft.now - limits.holdSeconds * 1000 &&
    !draft.recall("runs", completion.run)?.parent;
  return !mayBeQueued;
}

/** The results of each announce that is due, oldest first: ended holds, and unsettled announces. */
function* dueAnnounces(draft: Draft, poll: Poll): Generator<Completion[]> {
  const unsettled = draft.all("completions").filter((one) => isAnnounceDue(draft, one, poll));
  const oneOfEach = new Map(unsettled.map((completion) => [completion.announceId, [completion]]));
  const batches = [...oneOfEach.values(), ...dueBatches(draft)];
  for (const batch of batches.sort((a, b) => (a[0]?.entry ?? 0) - (b[0]?.entry ?? 0))) {
    const [first] = batch;
    // Read a group's other members only when the caller asks for this batch, since the answer may
    // be full before then.
    yield first?.state === "announced" ? owedWith(draft, first) : batch;
  }
}

function offerAnnounce(draft: Draft, batch: Completion[], poll: Poll): Completion[] {
  const isRepeat = batch.some((completion) => isRepeatOf(completion, poll));
  const offers = Math.max(0, ...batch.map((one) => one.offers)) + (isRepeat ? 0 : 1);
  if (offers > limits.offers) {
    abandon(draft, batch);
    return [];
  }
  if (isRepeat)
    return batch.map((one) => draft.change("completions", one, { offeredAt: draft.now }));
  const offer = { offers, offeredTo: poll.poll ?? null };
  const isHeld = batch.some(({ state }) => state === "held");
  return (isHeld ? handOut : offerAgain)(draft, batch, offer);
}

/** Counts entries against one answer's limits. The first always fits. */
class Room {
  #entriesLeft: number;
  #bytesLeft: number = limits.pageBytes;
  #hasRefused = false;

  constructor(limit: number) {
    this.#entriesLeft = limit;
  }

  take(bytes: number): boolean {
    this.#hasRefused ||= this.#entriesLeft === 0 || this.#bytesLeft <= 0;
    if (this.#hasRefused) return false;
    this.#entriesLeft -= 1;
    this.#bytesLeft -= bytes;
    return true;
  }

  /**
   * The database stops reading at the same byte limit, so a full answer may have left entries
   * unread.
   */
  get mayHaveLeftSome(): boolean {
    return this.#hasRefused || this.#bytesLeft <= 0;
  }
}
