// Which replies could have told a result, in what order they came, and how much they tell.
import type { Route } from "../../../schema/message.ts";
import type { Completion } from "../../../schema/state.ts";
import type { Findings, OrderedText, Telling } from "../../judge/judge.ts";
import { type EvidenceContext, repliesIn } from "../delivery/evidence.ts";
import type { Reply } from "../delivery/replies.ts";
import { type Grounds, groundsOf } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { type Result, subjectOf, wasSpawned } from "./runs.ts";

export type TellingGrounds = Grounds & Pick<Telling, "verdict" | "missing">;

/** No index orders rows by `sentAt`, so a search by time stops this far back. */
const ROWS_SEARCHED_BY_TIME = 8_192;

/** How many pairs of a result and a reply one call compares: 100 results, each with 100 replies. */
export const COMPARISONS_A_CALL = 10_000;
const comparedBy = new WeakMap<Draft, { results: Set<string>; replies: number }>();

/**
 * Compares a reply's time with a moment. Some hosts store only whole seconds, so a time with no
 * milliseconds may be anywhere in its second: 09:00:05.000 counts as after 09:00:05.400.
 */
export function isAtOrAfter(time: number, moment: number): boolean {
  return (time % 1000 === 0 ? time + 999 : time) >= moment;
}

function startOfSecond(time: number): number {
  return time - (time % 1000);
}

/** The host gave no `sentAt`, so the row has the time at which it was recorded. */
export function isUndated(reply: Reply): boolean {
  return reply.sentAt === reply.at;
}

/** Whether a reply was sent before or after the run ended. */
export function orderOf(reply: Reply, { entry, endedAt }: Completion): OrderedText["order"] {
  const isRecordedLater = reply.entry > entry;
  if (endedAt === null) return isRecordedLater ? "after" : "unknown";
  // An undated reply that was recorded after the completion came after it, whatever the host's
  // clock says of `endedAt`.
  if (isRecordedLater && isUndated(reply)) return "after";
  return isAtOrAfter(reply.sentAt, endedAt) ? "after" : "before";
}

export function repliesSentFrom(context: EvidenceContext, to: Route, moment: number): Reply[] {
  const afterSeq = context.draft.session.live.afterSeq - ROWS_SEARCHED_BY_TIME;
  const replies = repliesIn(context, { to, afterSeq, sentFrom: startOfSecond(moment) });
  return replies.filter(({ sentAt }) => isAtOrAfter(sentAt, moment));
}

/**
 * The replies to a run's origin since it started, or since it last reported. Once a call has
 * compared as much as it may, its further results have none, and so are announced or asked for.
 */
export function repliesSinceStart(context: EvidenceContext, result: Result): Reply[] {
  const compared = comparedBy.get(context.draft) ?? { results: new Set(), replies: 0 };
  comparedBy.set(context.draft, compared);
  const { id } = result.completion;
  if (compared.results.has(id)) return findReplies(context, result);
  if (compared.replies >= COMPARISONS_A_CALL) return [];
  const replies = findReplies(context, result);
  compared.results.add(id);
  compared.replies += replies.length;
  return replies;
}

function findReplies(context: EvidenceContext, { run, completion }: Result): Reply[] {
  const { origin: to } = run;
  const { previous, endedAt } = completion;
  if (!to) return [];
  if (!previous && !wasSpawned(run) && endedAt !== null) {
    const replies = repliesSentFrom(context, to, Math.min(endedAt, completion.at));
    return replies.filter((reply) => orderOf(reply, completion) === "after");
  }
  const start = previous ?? { seq: run.snapshotSeq, at: run.at };
  // A send in `sent` gets its `seq` only at the end of the turn, so a higher `seq` does not show
  // that it came after the run's start. Check its time as well.
  const isSentSince = ({ source, sentAt }: Reply): boolean =>
    source !== "sent" || sentAt >= startOfSecond(start.at);
  return repliesIn(context, { to, afterSeq: start.seq })
    .filter(isSentSince)
    .filter((reply) => !toldEarlierResult(reply, completion));
}

/**
 * Whether a reply told an earlier result of the same run. If a monitor's first report was told as
 * "The shop is healthy", that reply is no evidence for its third report.
 */
export function toldEarlierResult({ rows }: Reply, { run, entry }: Completion): boolean {
  return rows.some(({ tells }) => tells.some((told) => told.run === run && told.entry < entry));
}

export function findingsOf({ run, completion }: Result): Findings {
  return { findings: completion.findings, subject: subjectOf(run) };
}

/**
 * Asks the judge how much of a result the replies tell. `among` lists all the results of the round,
 * if it has several.
 */
export function tellingOf(
  draft: Draft,
  result: Result,
  replies: Reply[],
  among?: readonly Findings[],
): TellingGrounds {
  const telling = askJudge(draft, result, replies, among);
  if (telling.verdict === "covered" || !telling.replies.some(isFallback)) return telling;
  // A fallback is the findings of some run, word for word. It may hold this result, but it was never
  // written as a summary of it, however alike two siblings' reports are.
  const fromParent = replies.filter((reply) => !isFallback(reply));
  return askJudge(draft, result, fromParent, among);
}

function isFallback({ source }: Reply): boolean {
  return source === "fallback";
}

function askJudge(
  draft: Draft,
  result: Result,
  replies: Reply[],
  among?: readonly Findings[],
): TellingGrounds {
  const { completion } = result;
  if (replies.length === 0 || completion.findings === "") {
    return { verdict: "unrelated", rule: "no-reply", replies: [], missing: () => [] };
  }
  const ordered = replies.map((reply): OrderedText => {
    const order = orderOf(reply, completion);
    const followsCompletion = reply.entry > completion.entry && order !== "before";
    return { text: reply.text, order, followsCompletion };
  });
  const telling = draft.judge.told(findingsOf(result), ordered, among);
  return {
    ...groundsOf(telling, replies),
    verdict: telling.verdict,
    missing: () => telling.missing(),
  };
}
