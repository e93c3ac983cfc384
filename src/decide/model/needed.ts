// Chooses the replies against which a model judges whether a text is needed.
import type { Call } from "../../../schema/call.ts";
import type { Route } from "../../../schema/message.ts";
import { reaches } from "../../../schema/routes.ts";
import type { Round } from "../../../schema/state.ts";
import { type EvidenceContext, repliesIn, repliesOfRound } from "../delivery/evidence.ts";
import { inOrder, isOnlyText, type Reply } from "../delivery/replies.ts";
import type { Draft } from "../draft.ts";
import { toldBeforeRound } from "../runs/repeats.ts";
import { askIfNeeded, type ModelRuling } from "./verdicts.ts";

/**
 * Asks about a text that follows an answer of its round, or whose round has only results that were
 * already told. Call it once facts and plain copies have not decided.
 */
export function modelOnText(
  context: EvidenceContext,
  round: Round,
  to: Route,
  text: string,
): ModelRuling | undefined {
  // What the service itself asked for is needed, whatever came before it.
  if (!context.draft.hasModel || round.asked) return undefined;
  const replies = inOrder([
    ...sinceTold(context, round, to),
    ...repliesOfRound(context, round, to),
  ]);
  const afterSeq = replies.at(-1)?.seq;
  if (afterSeq === undefined) return undefined;
  // The user may have read something since that the model would not see, such as an `unknown` send.
  const later = repliesIn(context, { to, afterSeq, doubtful: true });
  if (later.some(({ seq }) => seq > afterSeq)) return undefined;
  return askIfNeeded(context.draft, text, replies);
}

/** A model sees only text, so it is not asked about a message that has more, or is unfinished. */
export function modelOnMessage(
  draft: Draft,
  { body, policy }: Call<"messages">,
  round: Round | undefined,
  text: string,
): ModelRuling | undefined {
  const { to, operation, role } = body;
  if (!round || operation || !isOnlyText(body) || body.draft || role === "progress")
    return undefined;
  return modelOnText({ draft, policy }, round, to, text);
}

/** The replies that told the round's results, and all since, which may have taken them back. */
function sinceTold(context: EvidenceContext, round: Round, to: Route): Reply[] {
  // A user who asks for a result again is owed it again.
  if (round.inbound.length > 0) return [];
  const told = toldBeforeRound(context, round)?.filter((reply) => reaches(reply.to, to));
  const [first] = inOrder(told ?? []);
  return first ? repliesIn(context, { to, afterSeq: first.rows[0].seq - 1 }) : [];
}
