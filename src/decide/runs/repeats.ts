// Compares a round's text with the results that the round lists, to find repeats.
import type { Route } from "../../../schema/message.ts";
import { reaches } from "../../../schema/routes.ts";
import type { Round } from "../../../schema/state.ts";
import { type EvidenceContext, repliesIn } from "../delivery/evidence.ts";
import { inOrder, type Reply } from "../delivery/replies.ts";
import { coveredBy, type Grounds } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { isOwn } from "../turns/rounds.ts";
import { latestResults, listedResults } from "./listed.ts";
import type { Result } from "./runs.ts";
import { findingsOf, repliesSinceStart, tellingOf } from "./telling.ts";
import { whyUnwanted } from "./verdict.ts";

/** The replies that told a result: those that it rests on, or else those that the judge finds. */
function repliesThatTold(draft: Draft, result: Result, replies: Reply[]): Reply[] {
  const { restsOn, status } = result.completion;
  const restedOn = replies.filter(({ id }) => restsOn.includes(id));
  if (restedOn.length > 0) return restedOn;
  if (status !== "ok") return replies.filter(({ text }) => namesRun(draft, text, result));
  const told = tellingOf(draft, result, replies);
  return told.verdict === "unrelated" ? [] : told.replies;
}

export function namesRun(draft: Draft, text: string, { run }: Result): boolean {
  return run.label !== null && draft.judge.mentions(text, run.label);
}

/**
 * Finds whether a text repeats what this route was already told of a listed result. It does not if
 * a newer reply contradicts it, since the text is then news again.
 */
export function repeatsToldResult(
  context: EvidenceContext,
  round: Round,
  to: Route,
  text: string,
): Grounds | undefined {
  const { draft } = context;
  const candidates = latestResults(draft, round)
    .filter(({ run }) => run.origin && reaches(to, run.origin))
    .map((result) => {
      const replies = repliesSinceStart(context, result).filter((reply) => reaches(reply.to, to));
      return { result, replies };
    });
  // Most texts repeat nothing, and it costs far less to learn that than to judge every result.
  const covered = coveredBy(draft, text, inOrder(candidates.flatMap(({ replies }) => replies)));
  if (!covered) return undefined;
  const holdsText = ({ seq }: Reply): boolean => covered.replies.some((one) => one.seq === seq);
  // A result may have been told twice, and the text may repeat the telling that it does not rest on.
  const told = candidates.flatMap(({ result, replies }) =>
    [replies, ...replies.filter(holdsText).map((one) => [one])].flatMap((some) =>
      repliesThatTold(draft, result, some),
    ),
  );
  const grounds = coveredBy(draft, text, inOrder(told));
  const afterSeq = grounds?.replies.at(-1)?.seq;
  if (!grounds || afterSeq === undefined) return undefined;
  const newer = repliesIn(context, { to, afterSeq, doubtful: true });
  const isTakenBack = newer.some(
    (one) => one.seq > afterSeq && draft.judge.isAgainst(one.text, text),
  );
  return isTakenBack ? undefined : { ...grounds, rule: "repeats-told-result" };
}

/** Whether a text that is about to be sent would tell a result that the round still owes. */
export function tellsListedResult({ draft }: EvidenceContext, round: Round, text: string): boolean {
  const results = listedResults(draft, round);
  const among = results.length > 1 ? results.map(findingsOf) : undefined;
  const reply = { text, order: "after", followsCompletion: true } as const;
  return results.some((result) =>
    result.completion.status === "ok"
      ? draft.judge.told(findingsOf(result), [reply], among).verdict !== "unrelated"
      : namesRun(draft, text, result),
  );
}

/**
 * Returns the replies that told the listed results before this round, or undefined unless all were
 * told.
 */
export function toldBeforeRound(context: EvidenceContext, round: Round): Reply[] | undefined {
  const { draft } = context;
  const tellings = latestResults(draft, round)
    .filter((result) => !whyUnwanted(result))
    .map((result) => {
      const earlier = repliesSinceStart(context, result).filter((one) => !isOwn(draft, one, round));
      const isFailure = result.completion.status !== "ok";
      const since = isFailure
        ? earlier.filter(({ entry }) => entry > result.completion.entry)
        : earlier;
      return repliesThatTold(draft, result, since);
    });
  const isAllTold = tellings.length > 0 && tellings.every((replies) => replies.length > 0);
  return isAllTold ? tellings.flat() : undefined;
}
