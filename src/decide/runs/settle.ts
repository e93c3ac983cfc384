// Closes the results that a round has handled, with a fallback for each that it did not tell.
import { limits } from "../../../schema/constants.ts";
import { userAt } from "../../../schema/routes.ts";
import { withhold } from "../delivery/rows.ts";
import { deliver, keepBack, type TurnEnd } from "../turns/turn-end.ts";
import { Fallbacks } from "./fallbacks.ts";
import { lineFor } from "./lines.ts";
import type { Verified } from "./silence.ts";
import { type Move, move, moveWithVerdict } from "./states.ts";

const BACKOFF_FACTOR = 4;

export function settle(turn: TurnEnd, verified: Verified[]): void {
  const { draft, round } = turn;
  const fallbacks = new Fallbacks(turn, verified.filter(({ isOwed }) => isOwed).length);
  for (const result of verified) {
    const { completion, told, isDue, doubtedBy } = result;
    if (!told && turn.body.interrupted) {
      leaveOwed(turn, result);
    } else if (told || isDue) {
      const outcome = makeGood(turn, result, fallbacks);
      const grounds = doubtedBy ? { rule: doubtedBy, replies: [] } : undefined;
      move(draft, completion, { action: "settle", round: round.id, grounds, ...outcome });
    } else if (completion.state === "held" && completion.verdict.action === "announce") {
      // The parent was woken early and chose to wait, so the result goes back to waiting too.
      const reason = completion.isPause ? "children-running" : "group-open";
      moveWithVerdict(draft, completion, { action: "hold", reason });
    }
  }
  fallbacks.sendGathered();
}

/** A model that failed has not chosen silence, so its result is offered again. */
function leaveOwed({ draft, policy }: TurnEnd, result: Verified): void {
  const { state, offers, offeredAt } = result.completion;
  const canSend = policy.sender === "adapter" && policy.fallback !== "off";
  // The outbox waits in case a host is still at work on an announce, and now none is. So the offer
  // is dated back, to leave only a backoff of the usual wait.
  const backoff = limits.interruptedSeconds * BACKOFF_FACTOR ** offers;
  const datedBack = draft.now - (limits.olderThanSeconds - backoff) * 1000;
  draft.change("completions", result.completion, {
    ...(state === "announced" && { offeredAt: Math.min(offeredAt, datedBack) }),
    ...(result.isOwed && canSend && { lastResort: lineFor(result, policy) }),
  });
}

function makeGood(
  turn: TurnEnd,
  result: Verified,
  fallbacks: Fallbacks,
): Pick<Move, "reason" | "grounds"> {
  const { draft, policy, round } = turn;
  const { run, completion, told, isOwed } = result;
  if (told) return { reason: "told", grounds: told };
  if (!isOwed) return { reason: "unverified" };
  const isSuccess = completion.status === "ok";
  // A failed run's findings are half-done work, so all that its user is owed is the line.
  const owed = isSuccess ? completion.findings : lineFor(result, policy);
  const to = userAt(run.origin);
  if (!to) {
    // There is nowhere safe to send it, but an operator who knows the chat can release it.
    withhold(draft, { to: run.origin, text: owed, reason: "no-origin", round: round.id });
    return { reason: "untold" };
  }
  if (policy.fallback === "off" || policy.sender === "host") {
    keepBack(turn, policy.fallback === "off" ? "untold" : "undeliverable", to, owed);
    return { reason: "untold" };
  }
  if (isSuccess && policy.fallback === "ask" && !turn.body.showFindings?.includes(run.id)) {
    // The line does not tell the result, so it is no evidence that the user has it.
    fallbacks.sendLine(to, lineFor(result, policy));
    keepBack(turn, "untold", to, owed);
    return { reason: "untold" };
  }
  // Equal findings of two runs are sent once. Two failures are both sent, even in the same words.
  const replies = isSuccess
    ? fallbacks.sendOnce(to, owed)
    : deliver(turn, { source: "fallback", to, text: owed });
  return { reason: "untold", grounds: { rule: "fallback", replies } };
}
