import type { Call } from "../../../schema/call.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import { type ParsedTurn, parseTurn } from "../../text/blocks.ts";
import { cleaning } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { askForUntold } from "../runs/ask.ts";
import { settle } from "../runs/settle.ts";
import { verifySilence } from "../runs/silence.ts";
import { nextRows } from "../sending/next.ts";
import { deliverBare, keepCleanedOut, owedUnlessWithheld, setAside } from "./bare.ts";
import { dispatchBlocks } from "./blocks.ts";
import { returnResults } from "./cancel.ts";
import { closeRound } from "./close.ts";
import { beginTurnEnd, conclude, replayOf } from "./endings.ts";
import { wrapNudge } from "./prompts.ts";
import { recordSent } from "./sent.ts";

export function endOfTurn(draft: Draft, call: Call<"end-of-turn">): Answer<"end-of-turn"> {
  const answer = replayOf(draft, call) ?? endTurn(draft, call);
  if (!draft.sender) return answer;
  const origin = draft.recall("rounds", call.body.round)?.origin;
  const routes = [...(origin ? [origin] : []), ...answer.deliveries.map(({ to }) => to)];
  return { ...answer, ...nextRows(draft, call.body.session, routes) };
}

function endTurn(draft: Draft, call: Call<"end-of-turn">): Answer<"end-of-turn"> {
  const parsed = parseText(call);
  // A provider's error in place of a text shows that the model failed, whatever the host says.
  const interrupted = call.body.interrupted || parsed.error !== undefined;
  const turn = beginTurnEnd(draft, { ...call, body: { ...call.body, interrupted } });
  turn.hasEcho = parsed.hasEcho;
  const { body, policy, round } = turn;
  const mayNudge = body.attempt === 1 && !body.interrupted && !round.cancelled;

  // 1. Record what the host already sent by itself.
  recordSent(turn);

  // 2. Keep what cleaning took out, and dispatch the blocks, less those that repeat a reply.
  keepCleanedOut(turn, parsed);
  const carriers = dispatchBlocks(turn, parsed.blocks);

  // 3. Withhold the bare text where there is a reason to.
  const bare = owedUnlessWithheld(turn, parsed, carriers);

  // 4. Otherwise deliver it, unless the policy says to first ask the model for a `<message>` block.
  if (bare && mayNudge && policy.bareText === "nudge" && policy.replyRule !== "never") {
    setAside(turn, bare);
    return conclude(turn, call, wrapNudge(body.destinations, bare.to, policy));
  }
  if (bare) deliverBare(turn, bare);

  // 5. See that the user has each listed result, by asking the model again or by a fallback.
  if (round.cancelled) {
    turn.handedOut.push(...returnResults(draft, round));
  } else {
    const verified = verifySilence(turn);
    const nudge = mayNudge ? askForUntold(turn, verified) : undefined;
    if (nudge) {
      // A host that sends by itself may drop this text when it runs the model again.
      if (bare && policy.sender === "host") setAside(turn, bare);
      return conclude(turn, call, nudge, verified.find((one) => one.doubtedBy)?.doubtedBy);
    }
    settle(turn, verified);
  }

  // 6. Close the round, and announce what was waiting for it.
  closeRound(turn, parsed);
  return conclude(turn, call);
}

/** A text that the host wrote, such as an alert, may quote a provider's error and mean it. */
function parseText({ body, policy }: Call<"end-of-turn">): ParsedTurn {
  const parsed = parseTurn(body.text, cleaning(policy));
  const { error } = parsed;
  return body.isFixed && error ? { ...parsed, bare: error, error: undefined } : parsed;
}
