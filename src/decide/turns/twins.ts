// Twins are rounds that answer the same inbound messages without knowing of each other: a slow
// round and its re-run, or two that went ahead without the lock. Only one answer may go out.
import type { Route } from "../../../schema/message.ts";
import { reaches } from "../../../schema/routes.ts";
import type { Round } from "../../../schema/state.ts";
import { type EvidenceContext, failedRowsOfRound } from "../delivery/evidence.ts";
import type { Reply } from "../delivery/replies.ts";
import { type Grounds, isAnswer } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { tellsListedResult } from "../runs/repeats.ts";
import { isOwn } from "./rounds.ts";
import { endedUninterrupted, standingReplies } from "./standing.ts";

/** The answer that a twin has given, which makes this round's text a duplicate whatever its words. */
export function answeredByTwin(
  context: EvidenceContext,
  round: Round,
  to: Route,
  text: string,
): Grounds | undefined {
  const { draft } = context;
  const { origin } = round;
  // A host that was told of the earlier answer, and ran its model anyway, has something to add.
  if (round.toldAlreadyAnswered || !origin || !reaches(to, origin)) return undefined;
  for (const twin of draft.recallAll("rounds", [...round.earlier, ...round.later])) {
    const replies = answerOf(draft, twin, round, origin);
    if (replies.length === 0) continue;
    return tellsListedResult(context, round, text) ? undefined : { rule: "twin", replies };
  }
  return undefined;
}

function answerOf(draft: Draft, twin: Round, round: Round, origin: Route): Reply[] {
  if (!endedUninterrupted(twin)) return [];
  const failed = failedRowsOfRound(draft, twin);
  if (failed.some((row) => isOwn(draft, row, twin))) return [];
  // A twin's replies include this round's. Leave those out, or this round's first message would
  // make the rest of its answer a duplicate.
  return standingReplies(draft, twin, origin).filter(
    (reply) => !isOwn(draft, reply, round) && isAnswer(draft, reply),
  );
}
