// A listed result, with what is known of whether the user has it. A parent's silence is believed
// only if they do.
import { sameRoute } from "../../../schema/routes.ts";
import { repliesOfRound } from "../delivery/evidence.ts";
import { type Grounds, isAnswer } from "../delivery/wording.ts";
import { askIfTold } from "../model/verdicts.ts";
import { isOwn } from "../turns/rounds.ts";
import type { TurnEnd } from "../turns/turn-end.ts";
import { afterAsking, couldReport } from "./ask.ts";
import { hasRival, type Listed, listedResults } from "./listed.ts";
import { namesRun } from "./repeats.ts";
import {
  findingsOf,
  isUndated,
  orderOf,
  repliesSinceStart,
  tellingOf,
  toldEarlierResult,
} from "./telling.ts";
import { branchOf } from "./verdict.ts";

export interface Verified extends Listed {
  /** The replies that told it. */
  told?: Grounds;
  /** The user should have been told it in this round, and was not. */
  isOwed?: boolean;
  /** The rule that names a model's verdict, where that kept the silence from being believed. */
  doubtedBy?: string;
}

/**
 * Checks whether each listed result was told. All are checked before any fallback is sent, or one
 * result's fallback could be mistaken for a summary of a similar result.
 */
export function verifySilence(turn: TurnEnd): Verified[] {
  const { draft, round } = turn;
  const results = listedResults(draft, round);
  const among = results.length > 1 ? results.map(findingsOf) : undefined;
  const isAlone = results.length === 1 && !hasRival(draft, round, results[0]?.run.id);
  const read = results.map((result): Verified => {
    const byWording =
      result.completion.status === "ok"
        ? toldResult(turn, result, among)
        : (toldFailure(turn, result) ?? toldFailureEarlier(turn, result));
    return { ...result, told: byWording ?? (isAlone ? answeredFor(turn, result) : undefined) };
  });
  return afterAsking(turn, read)
    .map((one) => (isForModel(turn, one) ? byModel(turn, one) : one))
    .map((one) => ({ ...one, isOwed: isOwed(turn, one) }));
}

/** Whether the parent is silent on a result, and only its wording says if the user has it. */
function isForModel(turn: TurnEnd, result: Verified): boolean {
  const { draft, round, body, deliveries } = turn;
  if (!draft.hasModel || body.interrupted || deliveries.length > 0) return false;
  const { told, completion } = result;
  if (completion.status !== "ok" || !isOwed(turn, { ...result, told: undefined })) return false;
  if (!told) return true;
  const isCopied = "verdict" in told && told.verdict === "covered";
  return !isCopied && !told.replies.some((reply) => isOwn(draft, reply, round));
}

function byModel(turn: TurnEnd, result: Verified): Verified {
  // The service wrote a fallback, so it cannot be the parent's account of this result.
  const replies = repliesSinceStart(turn, result).filter(({ source }) => source !== "fallback");
  const ruling = askIfTold(turn.draft, findingsOf(result), replies);
  if (!ruling) return result;
  if (ruling.isRedundant) return { ...result, told: ruling.grounds };
  return { ...result, told: undefined, doubtedBy: ruling.grounds.rule };
}

function isOwed({ policy }: TurnEnd, result: Verified): boolean {
  const isVerified = policy.silence === "verify" && policy.bareText !== "private";
  return isVerified && !result.told && result.isDue && branchOf(result) === "completion";
}

function toldResult(
  turn: TurnEnd,
  result: Listed,
  among?: ReturnType<typeof findingsOf>[],
): Grounds | undefined {
  const told = tellingOf(turn.draft, result, repliesSinceStart(turn, result), among);
  // If the model failed in mid-turn, a reply with part of the result may be only its first half, so
  // only full coverage counts.
  const isTold = turn.body.interrupted ? told.verdict === "covered" : told.verdict !== "unrelated";
  return isTold ? told : undefined;
}

/**
 * Finds a reply of this round that names a failed run. It must come after the run ended, because a
 * promise such as "I'll start the nightly backup now" names the run too.
 */
function toldFailure(turn: TurnEnd, result: Listed): Grounds | undefined {
  const { draft, round } = turn;
  const { run, completion, isDue } = result;
  if (!run.origin) return undefined;
  const replies = repliesOfRound(turn, round, run.origin).filter((reply) => {
    if (orderOf(reply, completion) !== "after" || !namesRun(draft, reply.text, result))
      return false;
    // A send that is reported with no time may still be that promise. While the group is running,
    // it may be "Waiting for the backup". In both cases, require a real answer.
    const mayBePromise = !isDue || (reply.source === "sent" && isUndated(reply));
    return !mayBePromise || isAnswer(draft, reply);
  });
  return replies.length > 0 ? { rule: "names-the-run", replies } : undefined;
}

/**
 * Finds a reply of an earlier round that reported the failure. Naming the run is not enough there,
 * since the parent may not have known yet that it had failed.
 */
function toldFailureEarlier(turn: TurnEnd, result: Listed): Grounds | undefined {
  const { label } = result.run;
  if (label === null || turn.body.interrupted) return undefined;
  const replies = repliesSinceStart(turn, result).filter(
    (reply) =>
      orderOf(reply, result.completion) === "after" &&
      turn.draft.judge.reportsFailure(reply.text, label),
  );
  return replies.length > 0 ? { rule: "reports-the-failure", replies } : undefined;
}

/**
 * If this result was all that a round had to answer, any real answer counts as telling it. This
 * needs no shared words, so it works when the parent translates.
 */
function answeredFor(turn: TurnEnd, result: Listed): Grounds | undefined {
  const { draft, round, body } = turn;
  const { run, completion, isDue } = result;
  if (body.interrupted || !isDue || round.inbound.length > 0) return undefined;
  if (!round.origin || !run.origin || !sameRoute(round.origin, run.origin)) return undefined;
  // The run was announced twice, say for a timeout and then for its late result. A round names only
  // the run, so its answer may be about the timeout.
  if (run.latest?.overtakes) return undefined;
  // A reply of unknown order may tell a run's first successful result, which a parent can learn
  // before the completion arrives. It cannot tell a failure, or a resumed run's later result.
  const mayComeFirst = completion.status === "ok" && completion.completion === null;
  const replies = repliesOfRound(turn, round, round.origin).filter((reply) => {
    const order = orderOf(reply, completion);
    const isInTime = order === "after" || (order === "unknown" && mayComeFirst);
    return (
      isInTime && !toldEarlierResult(reply, completion) && couldReport(draft, reply, result, true)
    );
  });
  return replies.length > 0 ? { rule: "only-result-of-round", replies } : undefined;
}
