// Without the service, the client runs the service's own rules on a scratch session. That session
// holds one round, with what this process has seen of it, and is thrown away after the call.
import type { Message, Route, Row } from "../../../schema/message.ts";
import type { Policy } from "../../../schema/policy.ts";
import { recordMessage } from "../../decide/delivery/edits.ts";
import { withhold } from "../../decide/delivery/rows.ts";
import { setState } from "../../decide/delivery/states.ts";
import { cleaning } from "../../decide/delivery/wording.ts";
import { Draft } from "../../decide/draft.ts";
import { blankSession } from "../../decide/state.ts";
import { roundNamed } from "../../decide/turns/rounds.ts";
import type { Judge } from "../../judge/judge.ts";
import { parseTurn } from "../../text/blocks.ts";

/** A message that was given to the host to send, with the text that it was given. */
export type KnownMessage = Message & Pick<Row, "state">;

/** What the client knows of a round, apart from the call in hand. */
export interface KnownRound {
  origin?: Route;
  messages: readonly KnownMessage[];
  cancelled?: boolean;
  /** The text of an attempt that the service answered with a nudge. */
  nudged?: string;
}

export const SCRATCH_ROUND = "round";

export function scratchDraft(known: KnownRound, policy: Policy, judge: Judge): Draft {
  const given = { now: Date.now(), judge };
  const blank = { session: blankSession("", "", 0), records: {} };
  const past = new Draft(blank, { ...given, nonce: "past" });
  const round = roundNamed(past, SCRATCH_ROUND);
  const origin = known.origin ?? null;

  for (const { state, ...message } of known.messages) {
    past.find("messages", message.id);
    const { row } = recordMessage(past, message, { source: "message", round: round.id, state });
    setState(past, row, state);
  }
  const text = parseTurn(known.nudged ?? "", cleaning(policy)).bare;
  const kept = text && withhold(past, { to: origin, text, reason: "nudged", round: round.id });
  const nudged = kept ? kept.id : null;
  past.change("rounds", round, { origin, cancelled: known.cancelled ?? false, nudged });

  // The rules tell a call's own rows from earlier ones, so the call gets a draft of its own.
  return new Draft(past.changes, { ...given, nonce: "call" });
}
