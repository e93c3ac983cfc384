// A parent's silence is believed only where the user has the result.
import { sameRoute, userAt } from "../../../schema/routes.ts";
import type { Run } from "../../../schema/state.ts";
import type { ParsedTurn } from "../../text/blocks.ts";
import { parseText } from "../../text/clean.ts";
import { repliesOfRound } from "../delivery/evidence.ts";
import { cleaning, type Grounds, isAnswer } from "../delivery/wording.ts";
import type { TurnEnd } from "../turns/turn-end.ts";
import { afterAsking, isOfSubstance } from "./ask.ts";
import { handledRuns, type Listed, listedResults } from "./listed.ts";
import { failureLine } from "./prompts.ts";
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
  /** What the user is still owed, where the policy and the branch say that they are. */
  owed?: string;
  /** The reply that lets the parent decline to say more, under `fallback: "ask"`. */
  declined?: Grounds;
}

/** Judges every result before any fallback goes out, or one could pass for its sibling's summary. */
export function verifySilence(turn: TurnEnd, parsed: ParsedTurn): Verified[] {
  const { draft, round, body, policy } = turn;
  const results = listedResults(draft, round);
  const among = results.length > 1 ? results.map(findingsOf) : undefined;
  const isAlone = results.length === 1 && !hasRival(turn, results[0]?.run.id);
  const read = results.map((result): Verified => {
    const byWording =
      result.completion.status === "ok"
        ? toldResult(turn, result, among)
        : (toldFailure(turn, result) ?? toldFailureEarlier(turn, result));
    return { ...result, told: byWording ?? (isAlone ? answeredFor(turn, result) : undefined) };
  });
  const verified = afterAsking(turn, parsed, read).map((one) =>
    one.told || !one.isDue ? one : { ...one, owed: owedFor(turn, one) },
  );
  if (!body.interrupted) return verified;
  // A model that failed has not chosen silence, so whatever gets no fallback stays owed.
  const canSend = policy.sender === "adapter" && policy.fallback !== "off";
  return verified.filter((one) => one.told || (canSend && needsFallback(one)));
}

export function needsFallback({ run, owed }: Verified): boolean {
  return owed !== undefined && userAt(run.origin) !== undefined;
}

function toldResult(
  turn: TurnEnd,
  result: Listed,
  among?: ReturnType<typeof findingsOf>[],
): Grounds | undefined {
  const told = tellingOf(turn.draft, result, repliesSinceStart(turn, result), among);
  // Part of a result is a summary only where the model had finished its turn.
  const isTold = turn.body.interrupted ? told.verdict === "covered" : told.verdict !== "unrelated";
  return isTold ? told : undefined;
}

/** "I'll start the nightly backup now" names the run too, so only later replies can tell its failure. */
function toldFailure(turn: TurnEnd, result: Listed): Grounds | undefined {
  const { draft, round } = turn;
  const { run, completion, isDue } = result;
  if (!run.origin) return undefined;
  const replies = repliesOfRound(turn, round, run.origin).filter((reply) => {
    if (orderOf(reply, completion) !== "after" || !namesRun(draft, reply.text, result))
      return false;
    // A send that is reported with no time may be that promise, and so may "Waiting for the rest".
    const mayBePromise = !isDue || (reply.source === "sent" && isUndated(reply));
    return !mayBePromise || isAnswer(draft, reply);
  });
  return replies.length > 0 ? { rule: "names-the-run", replies } : undefined;
}

/** In an earlier round the parent may not have known, so naming the run is not enough there. */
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
 * Whether the round had another result to speak of. One that is closed counts too, since this
 * round's answer may have closed it, and so does one that was dropped after its parent heard of it.
 */
function hasRival({ draft, round }: TurnEnd, runId: string | undefined): boolean {
  const isWanted = (run: Run): boolean =>
    round.announces.includes(run.id) && !run.cancelled && run.replacedBy === null;
  // A run that is completed, and has no completion from its host, was overdue.
  const wasAnnounced = ({ latest }: Run): boolean =>
    draft.recall("completions", latest?.id)?.announcedAt !== null;
  return handledRuns(draft, round).some(
    (run) => run.id !== runId && run.completed && (isWanted(run) || wasAnnounced(run)),
  );
}

/** A round that had nothing else to answer spoke of this result, perhaps in another language. */
function answeredFor(turn: TurnEnd, result: Listed): Grounds | undefined {
  const { draft, round, body } = turn;
  const { run, completion, isDue } = result;
  if (body.interrupted || !isDue || round.inbound.length > 0) return undefined;
  if (!round.origin || !run.origin || !sameRoute(round.origin, run.origin)) return undefined;
  // A round lists runs and not announces, so this one may have spoken of a timeout that came first.
  if (run.latest?.overtakes) return undefined;
  // A first result may be told before its completion arrives. A failure or a later result may not.
  const mayComeFirst = completion.status === "ok" && completion.completion === null;
  const replies = repliesOfRound(turn, round, round.origin).filter((reply) => {
    const order = orderOf(reply, completion);
    const isInTime = order === "after" || (order === "unknown" && mayComeFirst);
    return isInTime && !toldEarlierResult(reply, completion) && isOfSubstance(draft, reply, result);
  });
  return replies.length > 0 ? { rule: "only-result-of-round", replies } : undefined;
}

function owedFor({ policy }: TurnEnd, result: Listed): string | undefined {
  const { run, completion } = result;
  const isVerified = policy.silence === "verify" && policy.bareText !== "private";
  if (!isVerified || branchOf(result) !== "completion") return undefined;
  if (completion.status === "ok") return completion.findings;
  const cleaned = (text: string | null): string => parseText(text ?? "", cleaning(policy)).text;
  const failure = {
    kind: cleaned(run.announceType),
    label: cleaned(run.label),
    status: completion.status,
  };
  return failureLine(failure, policy.failureText);
}
