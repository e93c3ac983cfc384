// Which replies could have told a result, in what order they came, and how much they tell.
import type { Route } from "../../../schema/message.ts";
import type { Completion } from "../../../schema/state.ts";
import type { Result as Findings, OrderedText, Telling } from "../../judge/judge.ts";
import { type Context, repliesIn } from "../delivery/evidence.ts";
import type { Reply } from "../delivery/replies.ts";
import { type Grounds, groundsOf } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { type Result, subjectOf, wasSpawned } from "./runs.ts";

export type Told = Grounds & Pick<Telling, "verdict" | "missing">;

/** No index orders rows by `sentAt`, so a search by time stops this far back. */
const ROWS_SEARCHED_BY_TIME = 8_192;

/** Hosts that keep SQLite's times have nothing finer than seconds, so a time stands for its second. */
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
  // The order of two records is a fact, whatever the host's clock says.
  if (isRecordedLater && isUndated(reply)) return "after";
  return isAtOrAfter(reply.sentAt, endedAt) ? "after" : "before";
}

export function repliesSentFrom(context: Context, to: Route, moment: number): Reply[] {
  const afterSeq = context.draft.session.live.afterSeq - ROWS_SEARCHED_BY_TIME;
  const replies = repliesIn(context, { to, afterSeq, sentFrom: startOfSecond(moment) });
  return replies.filter(({ sentAt }) => isAtOrAfter(sentAt, moment));
}

/** The replies to a run's origin since it started, or since it last reported. */
export function repliesSinceStart(context: Context, { run, completion }: Result): Reply[] {
  const { origin: to } = run;
  const { previous, endedAt } = completion;
  if (!to) return [];
  if (!previous && !wasSpawned(run) && endedAt !== null) {
    const replies = repliesSentFrom(context, to, Math.min(endedAt, completion.at));
    return replies.filter((reply) => orderOf(reply, completion) === "after");
  }
  const start = previous ?? { seq: run.snapshotSeq, at: run.at };
  // A host may report a send long after it made it, and so after a start that it came before.
  const isSentSince = ({ source, sentAt }: Reply): boolean =>
    source !== "sent" || sentAt >= startOfSecond(start.at);
  return repliesIn(context, { to, afterSeq: start.seq })
    .filter(isSentSince)
    .filter((reply) => !toldEarlierResult(reply, completion));
}

/** "The shop is healthy" told a monitor's first report, and says nothing of its third. */
export function toldEarlierResult({ rows }: Reply, { run, entry }: Completion): boolean {
  return rows.some(({ tells }) => tells.some((told) => told.run === run && told.entry < entry));
}

export function findingsOf({ run, completion }: Result): Findings {
  return { findings: completion.findings, subject: subjectOf(run) };
}

/** How much of a result the replies tell. `among` has all that one round handles. */
export function tellingOf(
  draft: Draft,
  result: Result,
  replies: Reply[],
  among?: readonly Findings[],
): Told {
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
