// When the replies do not show that a result was told, the service can ask the parent for a second
// attempt before it sends a fallback.
import { sameRoute, userAt } from "../../../schema/routes.ts";
import { repliesOfRound } from "../delivery/evidence.ts";
import { inOrder, type Reply } from "../delivery/replies.ts";
import { BESIDE_ECHO, isAnswer } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { endingId } from "../turns/rounds.ts";
import type { TurnEnd } from "../turns/turn-end.ts";
import { resultNudge } from "./prompts.ts";
import { type Result, subjectOf } from "./runs.ts";
import type { Verified } from "./silence.ts";
import { findingsOf } from "./telling.ts";

/** Returns the prompt for a second attempt, if the policy calls for one. */
export function askForUntold(turn: TurnEnd, verified: Verified[]): string | undefined {
  const { draft, policy, round } = turn;
  const untold = verified.filter(({ run, isOwed }) => isOwed && userAt(run.origin));
  const isHere = ({ run }: Result): boolean =>
    run.origin !== null && round.origin !== null && sameRoute(run.origin, round.origin);
  const here = policy.fallback === "ask" ? untold.filter(isHere) : [];
  // Under `sender: "host"` the service cannot send a fallback, so it asks the model for every
  // untold result, whichever chat it is for.
  const asked = policy.sender === "host" && policy.fallback !== "off" ? untold : here;
  if (asked.length === 0) return undefined;
  if (here.length === 0) return resultNudge(asked, round.origin);

  const completions = here.map(({ completion }) => completion.id);
  draft.change("rounds", round, { asked: { completions, afterSeq: draft.session.lastSeq } });
  return resultNudge(asked, round.origin, toldHere(turn, verified));
}

/** The replies that have told some of the round's results in its own chat, oldest first. */
function toldHere({ policy, round: { origin } }: TurnEnd, verified: Verified[]): Reply[] {
  // A host that sends by itself may drop the first attempt's text, so its user may not have it.
  if (policy.sender === "host" || !origin) return [];
  const replies = verified.flatMap(({ told }) => told?.replies ?? []);
  return inOrder(replies).filter(({ to }) => sameRoute(to, origin));
}

/**
 * Whether a reply could report a result. A promise or a sign-off, such as "Done.", could not. A
 * short verdict could, but only where there is no other result that it might be about.
 */
export function couldReport(draft: Draft, reply: Reply, result: Result, isAlone: boolean): boolean {
  const { judge } = draft;
  const subject = subjectOf(result.run);
  // What is left beside an echo is often only its introduction: "Here is what the search found:".
  if (reply.rule === BESIDE_ECHO) return false;
  const isSuccess = result.completion.status === "ok";
  if (isSuccess && judge.isErrorReport(reply.text, findingsOf(result))) return false;
  const isVerdict = isAlone && reply.role !== "progress" && judge.givesVerdict(reply.text, subject);
  if (isVerdict) return true;
  const showsMore = reply.kind !== "chat" || reply.files.length > 0;
  return isAnswer(draft, reply) && (showsMore || judge.hasSubstance(reply.text, subject));
}

/**
 * Keeps only the replies that were written after the model was asked again. A host that sends by
 * itself reports the first attempt's text late, with a later `seq`, so that text is recognised by
 * its wording.
 */
export function sinceAsking({ draft, policy, round }: TurnEnd, replies: Reply[]): Reply[] {
  const { asked } = round;
  if (!asked) return replies;
  const firstId = policy.sender === "host" ? endingId(round.id, 1) : undefined;
  const deliveries = draft.recall("endings", firstId)?.answer.deliveries ?? [];
  const advice = deliveries.filter((delivery) => !("id" in delivery));
  const wasAdvised = (reply: Reply): boolean =>
    advice.some(({ text }) => draft.judge.sameWording(text, reply.text));
  return replies.filter((reply) => reply.seq > asked.afterSeq && !wasAdvised(reply));
}

/** Reads the second attempt as the parent's answer to what it was asked. */
export function afterAsking(turn: TurnEnd, results: Verified[]): Verified[] {
  const { draft, round, body } = turn;
  const { asked, origin } = round;
  if (!asked || !origin || body.interrupted) return results;
  const isAsked = ({ completion }: Result): boolean => asked.completions.includes(completion.id);
  // A reply that is known to tell one result is not also taken as the answer about another.
  const spent = new Set(results.flatMap(({ told }) => told?.replies.map(({ seq }) => seq) ?? []));
  const answers = sinceAsking(turn, repliesOfRound(turn, round, origin)).filter(
    ({ seq }) => !spent.has(seq),
  );
  const isAlone = asked.completions.length === 1;
  return results.map((result) => {
    if (result.told || !isAsked(result)) return result;
    const replies = answers.filter((reply) => couldReport(draft, reply, result, isAlone));
    const told = { rule: "answered-when-asked", replies };
    return replies.length > 0 ? { ...result, told } : result;
  });
}
