import type { Call } from "../../schema/call.ts";
import { parseTurn } from "../text/blocks.ts";
import { cleaning } from "./delivery/wording.ts";
import type { Draft } from "./draft.ts";
import { roundNamed } from "./turns/rounds.ts";
import { readBareText } from "./turns/scratchpad.ts";
import { keepBack, repeatedBy, type TurnEnd } from "./turns/turn-end.ts";

export function runEvent(draft: Draft, { body }: Call<"run-event">): null {
  const run = draft.recall("runs", body.run);
  const changes = {
    // A run can stop more than once, as when it waits for a task. The latest time counts.
    stopped: { stoppedAt: draft.now },
    vanished: { vanished: true },
    returned: { vanished: false, cancelled: false },
  };
  if (run) draft.change("runs", run, changes[body.event]);
  return null;
}

export function roundStep(draft: Draft, { body }: Call<"round-step">): null {
  draft.change("rounds", roundNamed(draft, body.round), { lastStep: body.step });
  return null;
}

/** Applies the rules that `end-of-turn` has for a bare text after a reply. */
export function screenText(draft: Draft, call: Call<"screen-text">): { isWithheld: boolean } {
  const round = roundNamed(draft, call.body.round);
  const to = round.origin;
  const policy = { ...call.policy, evidence: "delivered" } as const;
  const { bare: text, blocks } = parseTurn(call.body.text, cleaning(policy));
  const turn: TurnEnd = {
    draft,
    policy,
    round,
    deliveries: [],
    withheld: [],
    handedOut: [],
    notices: [],
    body: {
      session: "",
      round: round.id,
      text,
      destinations: {},
      sent: [],
      announces: [],
      attempt: 1,
      sendWasLast: round.lastStep === "send",
    },
  };
  if (to && text !== "" && blocks.length === 0) {
    const { isScratchpad, grounds } = readBareText(turn, to, text);
    const repeated = isScratchpad ? undefined : repeatedBy(turn, to, text);
    if (isScratchpad) keepBack(turn, "scratchpad", to, text, grounds);
    if (repeated) keepBack(turn, "duplicate", to, text, repeated);
  }
  const isWithheld = turn.withheld.length > 0;
  draft.change("rounds", round, { lastStep: isWithheld ? "withheld-text" : "work" });
  return { isWithheld };
}
