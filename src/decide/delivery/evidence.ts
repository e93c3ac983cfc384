// Finds the replies that a judgement may rest on.
import { limits } from "../../../schema/constants.ts";
import type { Route } from "../../../schema/message.ts";
import type { Policy } from "../../../schema/policy.ts";
import { reaches, sameChat, userAt } from "../../../schema/routes.ts";
import type { MessageRecord, Round, Span } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { isWithin, spansOf } from "../turns/rounds.ts";
import { asReply, type Reply, replyEndingAt, saysSomething } from "./replies.ts";

/** What every search for evidence needs. */
export interface Context {
  draft: Draft;
  policy: Pick<Policy, "evidence">;
}

export interface Scope {
  /** The route that a reply must reach. Absent for replies to any user. */
  to?: Route;
  afterSeq: number;
  /** Only replies of these rounds. */
  rounds?: Span[];
  /** Only replies that were sent at or after this time. */
  sentFrom?: number;
  anyThread?: boolean;
  /** Also takes replies that may have arrived, though they are no evidence. */
  doubtful?: boolean;
  count?: number;
}

type Options = Pick<Scope, "anyThread" | "doubtful" | "count">;
type State = MessageRecord["state"];

/** A row in one of these states has reached its user, or is on its way. */
export const STANDING: readonly State[] = ["delivered", "pending"];
const MAY_HAVE_ARRIVED: readonly State[] = [...STANDING, "unknown"];
const NOT_ARRIVED: readonly State[] = ["failed", "unknown"];

/** For questions of fact, which do not depend on a call's policy: a pending row counts. */
export function asRecorded(draft: Draft): Context {
  return { draft, policy: { evidence: "recorded" } };
}

function statesFor({ policy }: Context, scope: Scope): readonly State[] {
  if (scope.doubtful) return MAY_HAVE_ARRIVED;
  return policy.evidence === "recorded" ? STANDING : ["delivered"];
}

function isInScope(row: MessageRecord, { to, anyThread, rounds }: Scope): boolean {
  if (!userAt(row.to) || (to && !(anyThread ? sameChat : reaches)(row.to, to))) return false;
  return !rounds || rounds.some((span) => isWithin(row, span));
}

/** The newest replies in a scope, oldest first, up to as much as one judgement reads. */
export function repliesIn(context: Context, scope: Scope): Reply[] {
  if (scope.to && !userAt(scope.to)) return [];
  const { draft } = context;
  const { count = limits.evidenceReplies, sentFrom = 0 } = scope;
  const states = statesFor(context, scope);
  // A row that this very call adds cannot have a receipt yet, so it counts under any policy.
  const counts = ({ state, seq }: MessageRecord): boolean =>
    states.includes(state) || (state === "pending" && seq > draft.earlierSeq);

  const replies: Reply[] = [];
  let length = 0;
  let stoppedAt = scope.afterSeq;
  for (const reply of newestFirst(draft, scope)) {
    const isMatch = isInScope(reply.rows[0], scope) && reply.sentAt >= sentFrom;
    if (!isMatch || !reply.rows.every(counts) || !saysSomething(reply)) continue;
    length += reply.text.length;
    const fits = length <= limits.evidenceLength;
    if (fits) replies.push(reply);
    if (fits && replies.length < count) continue;
    stoppedAt = reply.seq;
    break;
  }
  if (stoppedAt < draft.session.live.afterSeq) searchOlder(draft, scope, states);
  return replies.reverse();
}

function* newestFirst(draft: Draft, { afterSeq, doubtful }: Scope): Generator<Reply> {
  yield* draft.advice.toReversed().map(asReply);
  for (
    let index = draft.rows.length - 1;
    (draft.rows[index]?.seq ?? -Infinity) > afterSeq;
    index--
  ) {
    const reply = replyEndingAt(draft, index, doubtful ? MAY_HAVE_ARRIVED : STANDING);
    if (reply) yield reply;
  }
}

/** Asks for the part of a scope that has left memory. */
function searchOlder(draft: Draft, scope: Scope, states: readonly State[]): void {
  const { to, rounds, sentFrom, anyThread = false } = scope;
  const { afterSeq: untilSeq, sentUntil } = draft.session.live;
  if (sentFrom !== undefined && sentFrom > sentUntil) return;
  // The range is rounded up, so that a hundred runs with a hundred snapshots share a few searches.
  const afterSeq = untilSeq - 2 ** Math.ceil(Math.log2(untilSeq - scope.afterSeq));
  const range = { afterSeq, untilSeq };
  draft.search({ kind: "replies", to, anyThread, states, sentFrom, rounds, ...range });
}

/** A round's rows, with those of the earlier rounds for the same inbound messages. */
function scopeOfRound(draft: Draft, round: Round, to: Route | undefined): Scope {
  const rounds = [round, ...draft.recallAll("rounds", round.earlier)];
  const afterSeq = Math.min(...rounds.map((one) => one.afterSeq));
  return { to, afterSeq, rounds: spansOf(draft, rounds) };
}

export function repliesOfRound(
  context: Context,
  round: Round,
  to: Route | undefined,
  options?: Options,
): Reply[] {
  return repliesIn(context, { ...scopeOfRound(context.draft, round, to), ...options });
}

/** The same rows one by one, oldest first: each part and each edit stands for itself. */
function rowsOfRound(
  draft: Draft,
  round: Round,
  to: Route | undefined,
  states: readonly State[],
): MessageRecord[] {
  const scope = scopeOfRound(draft, round, to);
  if (scope.afterSeq < draft.session.live.afterSeq) searchOlder(draft, scope, states);
  const isContent = (row: MessageRecord): boolean => row.rewrites !== null || saysSomething(row);
  return draft.rows.filter(
    (row) => states.includes(row.state) && isContent(row) && isInScope(row, scope),
  );
}

export function failedRowsOfRound(draft: Draft, round: Round, to?: Route): MessageRecord[] {
  return rowsOfRound(draft, round, to, NOT_ARRIVED);
}

export function standingRowsOfRound(draft: Draft, round: Round, to: Route): MessageRecord[] {
  return rowsOfRound(draft, round, to, STANDING);
}
