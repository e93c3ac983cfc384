// A turn that is run again often starts its reply from the top.
import { sameRoute } from "../../../schema/routes.ts";
import type { MessageRecord, Round } from "../../../schema/state.ts";
import {
  type EvidenceContext,
  failedRowsOfRound,
  standingRowsOfRound,
} from "../delivery/evidence.ts";
import { type MessageContent, sameContent, sentBeforeFailure } from "../delivery/repeats.ts";
import { asReply } from "../delivery/replies.ts";
import type { Grounds } from "../delivery/wording.ts";

/**
 * Finds the row that a message repeats, where its turn has started over. `laterParts` is the rest of
 * the text that the message is a part of.
 */
export function sentBefore(
  context: EvidenceContext,
  round: Round,
  message: MessageContent,
  laterParts: readonly string[] = [],
): Grounds | undefined {
  return (
    sentBeforeFailure(context, round, message) ??
    sentByEarlierTry(context, round, message, laterParts)
  );
}

/** The repeats must come in their first order, so each earlier row excuses only one of them. */
function sentByEarlierTry(
  { draft, policy }: EvidenceContext,
  known: Round,
  message: MessageContent,
  laterParts: readonly string[],
): Grounds | undefined {
  if (known.tries.length === 0) return undefined;
  const round = draft.recall("rounds", known.id) ?? known;
  const tries = draft.recallAll("rounds", round.tries);
  const rows = [...tries, round]
    .flatMap((one) => standingRowsOfRound(draft, one, message.to))
    .sort((a, b) => a.seq - b.seq);
  const mayBeRepeated = (row: MessageRecord): boolean =>
    row.round !== round.id &&
    row.seq > round.repeatedSeq &&
    sameRoute(row.to, message.to) &&
    (row.state === "delivered" || policy.evidence === "recorded") &&
    row.rewrites === null &&
    row.editedBy.length === 0;
  const first = rows.find((row) => mayBeRepeated(row) && sameContent(draft, row, message));
  if (!first) return undefined;
  // After "The site is up" and "It is down", a re-run's "The site is up" may be news. The
  // apology for a failed try contradicts nothing, and nor does what this text goes on to say.
  const goesOnTo = new Set(laterParts);
  const later = rows.filter(
    ({ seq, source, text }) => seq > first.seq && source !== "fallback" && !goesOnTo.has(text),
  );
  if (later.some(({ text }) => draft.judge.isAgainst(text, message.text))) return undefined;
  // A row that made up for a failed one has that one's place in the order.
  const failed = tries.flatMap((one) => failedRowsOfRound(draft, one, message.to));
  const { seq } = failed.find(({ madeGoodBy }) => madeGoodBy === first.id) ?? first;
  draft.change("rounds", round, { repeatedSeq: Math.max(seq, round.repeatedSeq) });
  return { rule: "sent-by-earlier-try", replies: [asReply(first)] };
}
