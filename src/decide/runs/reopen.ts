// A result is owed again when the reply that told it fails, or is edited into something else.
import { limits } from "../../../schema/constants.ts";
import { reaches } from "../../../schema/routes.ts";
import type { Completion, MessageRecord, Round } from "../../../schema/state.ts";
import { asRecorded, STANDING } from "../delivery/evidence.ts";
import { saysSomething, withLatestEdit } from "../delivery/replies.ts";
import type { Draft } from "../draft.ts";
import { announceAnew } from "./hand-out.ts";
import { namesRun } from "./repeats.ts";
import { type Result, resultsOf } from "./runs.ts";
import { isClosed, move } from "./states.ts";
import { repliesSinceStart, tellingOf } from "./telling.ts";

function restingOn(draft: Draft, row: MessageRecord): Completion[] {
  const ids = row.tells.map(({ id }) => id);
  return draft.recallAll("completions", ids).filter(({ restsOn }) => restsOn.includes(row.id));
}

/** Decides again the results that rested on a row which has failed. */
export function reopenRestingOn(draft: Draft, row: MessageRecord): Completion[] {
  const round = draft.recall("rounds", row.round);
  const advised = round && followsAdvice(row, round) ? round.advised : [];
  const closed = [...restingOn(draft, row), ...draft.recallAll("completions", advised)];
  const reopened = [...new Set(closed.filter(isClosed))].map((completion) =>
    draft.change("completions", completion, { failedRows: [...completion.failedRows, row.id] }),
  );
  // A chat that refuses every send, as when its user has blocked the bot, would otherwise keep the
  // model running for ever.
  const refused = reopened.filter(({ failedRows }) => failedRows.length >= limits.tellings);
  for (const [index, completion] of refused.entries()) {
    const attentionAt = index === 0 ? draft.now : null;
    move(draft, completion, { action: "abandon", reason: "abandoned" }, { attentionAt });
  }
  return announceAnew(
    draft,
    reopened.filter((one) => !refused.includes(one)),
  );
}

/**
 * Announces a round's results again when a cancel stops the text that was to tell them, which the
 * host had been advised to send.
 */
export function reopenAdvised(draft: Draft, round: Round): Completion[] {
  if (round.advised.length === 0) return [];
  draft.change("rounds", round, { advised: [] });
  return announceAnew(draft, draft.recallAll("completions", round.advised).filter(isClosed));
}

/**
 * Whether a row may be the text that the host was advised to send. A host reports that text only
 * after the round has ended.
 */
function followsAdvice(row: MessageRecord, { origin, endSeq }: Round): boolean {
  const isLate = endSeq !== null && row.seq > endSeq;
  return isLate && origin !== null && reaches(row.to, origin) && saysSomething(row);
}

/** Decides again the results that a row told before its latest edit, and tells no longer. */
export function reopenEditedAway(
  draft: Draft,
  row: MessageRecord,
  textBefore: string,
): Completion[] {
  const results = resultsOf(draft, restingOn(draft, row));
  if (results.length === 0) return [];
  const { text } = withLatestEdit(draft, row, STANDING);
  if (text === textBefore || draft.judge.covers(textBefore, [text])) return [];
  const lost = results.filter((result) => !isStillTold(draft, result, text));
  return announceAnew(
    draft,
    lost.map(({ completion }) => completion),
  );
}

/**
 * Whether the edited replies still tell a result. The bar is the one that closed it: a `related`
 * reply is enough for a settled result, but not for a skipped one.
 */
function isStillTold(draft: Draft, result: Result, text: string): boolean {
  const { status, state } = result.completion;
  if (status !== "ok") return namesRun(draft, text, result);
  const { verdict } = tellingOf(draft, result, repliesSinceStart(asRecorded(draft), result));
  return verdict === "related" ? state === "settled" : verdict !== "unrelated";
}
