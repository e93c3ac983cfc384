// Closes the results that a round has handled, and sends those that its parent did not tell.
import { userAt } from "../../../schema/routes.ts";
import type { Reply } from "../delivery/replies.ts";
import { withhold } from "../delivery/rows.ts";
import { deliver, keepBack, type TurnEnd } from "../turns/turn-end.ts";
import type { Verified } from "./silence.ts";
import { type Move, move, moveWithVerdict } from "./states.ts";

/** The fallbacks that this call has sent, by route and text. */
type Fallbacks = Map<string, Reply[]>;

export function settle(turn: TurnEnd, verified: Verified[]): void {
  const { draft, round } = turn;
  const fallbacks: Fallbacks = new Map();
  for (const result of verified) {
    const { completion, told, isDue } = result;
    if (told || isDue) {
      const outcome = makeGood(turn, result, fallbacks);
      move(draft, completion, { action: "settle", round: round.id, ...outcome });
    } else if (completion.state === "held" && completion.verdict.action === "announce") {
      // The parent was woken early and chose to wait, so the result goes back to waiting too.
      const reason = completion.isPause ? "children-running" : "group-open";
      moveWithVerdict(draft, completion, { action: "hold", reason });
    }
  }
}

function makeGood(
  turn: TurnEnd,
  { run, completion, told, owed, declined }: Verified,
  fallbacks: Fallbacks,
): Pick<Move, "reason" | "grounds"> {
  const { draft, policy, round } = turn;
  if (told) return { reason: "told", grounds: told };
  if (owed === undefined) return { reason: "unverified" };
  const to = userAt(run.origin);
  if (!to) {
    // There is nowhere safe to send it, but an operator who knows the chat can release it.
    withhold(draft, { to: run.origin, text: owed, reason: "no-origin", round: round.id });
    return { reason: "untold" };
  }
  if (declined) {
    keepBack(turn, "declined", to, owed, declined);
    return { reason: "told", grounds: declined };
  }
  if (policy.fallback === "off" || policy.sender === "host") {
    keepBack(turn, policy.fallback === "off" ? "untold" : "undeliverable", to, owed);
    return { reason: "untold" };
  }
  // Identical findings from two runs are sent once. Two failures are both sent, even in the same
  // words.
  const key = completion.status === "ok" ? JSON.stringify([to, owed]) : completion.id;
  const replies = fallbacks.get(key) ?? deliver(turn, { source: "fallback", to, text: owed });
  fallbacks.set(key, replies);
  return { reason: "untold", grounds: { rule: "fallback", replies } };
}
