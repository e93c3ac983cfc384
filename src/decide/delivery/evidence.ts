// Finds the replies that a judgement may rest on.
import { limits } from "../../../schema/constants.ts";
import type { Route } from "../../../schema/message.ts";
import type { Policy } from "../../../schema/policy.ts";
import { reaches, sameChat, userAt } from "../../../schema/routes.ts";
import type { MessageRecord, Round, RoundSpan } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { isWithin, spansOf } from "../turns/rounds.ts";
import { asReply, type Reply, type RowState, replyEndingAt, saysSomething } from "./replies.ts";

/** What every search for evidence needs. */
export interface EvidenceContext {
  draft: Draft;
  policy: Pick<Policy, "evidence">;
}

export interface ReplyScope {
  /** The route that a reply must reach. Absent for replies to any user. */
  to?: Route;
  afterSeq: number;
  /** Only replies of these rounds. */
  rounds?: RoundSpan[];
  /** Only replies that were sent at or after this time. */
  sentFrom?: number;
  anyThread?: boolean;
  /** Also include `unknown` replies. They are not evidence, but the user may have read them. */
  doubtful?: boolean;
  count?: number;
}

type ScopeOptions = Pick<ReplyScope, "anyThread" | "doubtful" | "count">;

/** A row in one of these states has reached its user, or is on its way. */
export const STANDING: readonly RowState[] = ["delivered", "pending"];
const MAY_HAVE_ARRIVED: readonly RowState[] = [...STANDING, "unknown"];
const NOT_ARRIVED: readonly RowState[] = ["failed", "unknown"];

/**
 * A context in which pending rows always count, for questions that must not depend on a call's
 * policy.
 */
export function asRecorded(draft: Draft): EvidenceContext {
  return { draft, policy: { evidence: "recorded" } };
}

function statesFor({ policy }: EvidenceContext, scope: ReplyScope): readonly RowState[] {
  if (scope.doubtful) return MAY_HAVE_ARRIVED;
  return policy.evidence === "recorded" ? STANDING : ["delivered"];
}

function isInScope(row: MessageRecord, { to, anyThread, rounds }: ReplyScope): boolean {
  if (!userAt(row.to) || (to && !(anyThread ? sameChat : reaches)(row.to, to))) return false;
  return !rounds || rounds.some((span) => isWithin(row, span));
}

/** The newest replies in a scope, oldest first, up to as much as one judgement reads. */
export function repliesIn(context: EvidenceContext, scope: ReplyScope): Reply[] {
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

function* newestFirst(draft: Draft, { afterSeq, doubtful }: ReplyScope): Generator<Reply> {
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

/** Asks the database for the scope's rows that are no longer in memory. */
function searchOlder(draft: Draft, scope: ReplyScope, states: readonly RowState[]): void {
  const { to, rounds, sentFrom, anyThread = false } = scope;
  const { afterSeq: untilSeq, sentUntil } = draft.session.live;
  if (sentFrom !== undefined && sentFrom > sentUntil) return;
  // Round the range up to a power of two, so that many runs with slightly different starting points
  // share a few searches instead of making one each.
  const afterSeq = untilSeq - 2 ** Math.ceil(Math.log2(untilSeq - scope.afterSeq));
  const range = { afterSeq, untilSeq };
  draft.search({ kind: "replies", to, anyThread, states, sentFrom, rounds, ...range });
}

/** A round's rows, with those of the earlier rounds for the same inbound messages. */
function scopeOfRound(draft: Draft, round: Round, to: Route | undefined): ReplyScope {
  const rounds = [round, ...draft.recallAll("rounds", round.earlier)];
  const afterSeq = Math.min(...rounds.map((one) => one.afterSeq));
  return { to, afterSeq, rounds: spansOf(draft, rounds) };
}

export function repliesOfRound(
  context: EvidenceContext,
  round: Round,
  to: Route | undefined,
  options?: ScopeOptions,
): Reply[] {
  return repliesIn(context, { ...scopeOfRound(context.draft, round, to), ...options });
}

/**
 * A round's rows, oldest first. Unlike in `repliesOfRound`, each part and each edit is listed
 * separately.
 */
function rowsOfRound(
  draft: Draft,
  round: Round,
  to: Route | undefined,
  states: readonly RowState[],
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
