import type { Body } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import type { Policy } from "../../../schema/policy.ts";
import type { Completion, MessageRecord, Round, WithheldRecord } from "../../../schema/state.ts";
import { partsOf, recordParts } from "../delivery/parts.ts";
import { coveredInRound } from "../delivery/repeats.ts";
import { asReply, type Reply } from "../delivery/replies.ts";
import { advise, type NewRow, nextRow, withhold } from "../delivery/rows.ts";
import { noteTopic, repeatsTopic } from "../delivery/topics.ts";
import { BESIDE_ECHO, type Grounds } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { repeatsToldResult } from "../runs/repeats.ts";
import { sentBefore } from "./reruns.ts";

/** An `end-of-turn` call on its way through the steps, with what it has decided so far. */
export interface TurnEnd {
  draft: Draft;
  policy: Policy;
  body: Body<"end-of-turn">;
  round: Round;
  deliveries: MessageRecord[];
  withheld: WithheldRecord[];
  /** Results that this call has announced, which the host must be told of. */
  handedOut: Completion[];
  /** Prompts for the agent's next turn. */
  notices: string[];
  /** Cleaning took an echo of the service's prompt out of the turn's text. */
  hasEcho?: boolean;
}

type OutgoingText = Pick<NewRow, "to" | "text" | "rule"> & {
  source: "block" | "bare" | "fallback";
};

/** The replies that a text would repeat: this round's, its topic's latest, or those that told a listed result. */
export function repeatedBy(turn: TurnEnd, to: Route, text: string): Grounds | undefined {
  return (
    repeatsTopic(turn.draft, turn.body, { to, text, files: [], payload: null }) ??
    coveredInRound(turn, turn.round, to, text) ??
    repeatsToldResult(turn, turn.round, to, text)
  );
}

/**
 * Gives a text to the host to send, in parts if it is too long. Returns the replies that hold it.
 */
export function deliver(turn: TurnEnd, outgoing: OutgoingText, { isJudged = true } = {}): Reply[] {
  const { draft, policy, round } = turn;
  const { source, to, text } = outgoing;
  const parts = partsOf(text, policy, turn.deliveries.length);
  const { unsent, arrived } = isJudged
    ? dropSentBefore(turn, to, parts)
    : { unsent: parts, arrived: [] };
  if (unsent.length === 0) return arrived;

  // Where no block can be addressed, bare text is the ordinary reply. Count it as "reply", because
  // "bare" means a text that would have been lost without the service.
  const hasBlocks = policy.replyRule !== "never" && Object.keys(turn.body.destinations).length > 0;
  const isOrdinary = source === "bare" && !hasBlocks;
  draft.note("deliver", isOrdinary ? "reply" : source);
  const whole = arrived.length === 0 ? text : unsent.join("\n");
  const rule = turn.hasEcho && source !== "fallback" ? BESIDE_ECHO : (outgoing.rule ?? null);
  const fields = { ...outgoing, rule, round: round.id, text: whole };
  if (policy.sender === "host") {
    turn.deliveries.push(...unsent.map((part) => nextRow(draft, { ...fields, text: part })));
    return [...arrived, asReply(advise(draft, fields))];
  }
  const rows = recordParts(draft, fields, unsent);
  noteTopic(draft, turn.body, rows);
  turn.deliveries.push(...rows);
  return [...arrived, ...rows.map(asReply)];
}

/** Withholds the parts that had arrived before the turn started over. */
function dropSentBefore(
  turn: TurnEnd,
  to: Route,
  parts: string[],
): { unsent: string[]; arrived: Reply[] } {
  const unsent: string[] = [];
  const arrived: Reply[] = [];
  for (const [index, text] of parts.entries()) {
    const part = { to, text, files: [], payload: null };
    const grounds = sentBefore(turn, turn.round, part, parts.slice(index + 1));
    if (grounds) {
      keepBack(turn, "duplicate", to, text, grounds);
      arrived.push(...grounds.replies);
    } else {
      unsent.push(text);
    }
  }
  return { unsent, arrived };
}

export function keepBack(
  turn: TurnEnd,
  reason: WithheldRecord["reason"],
  to: Route | null,
  text: string,
  grounds?: Grounds,
): void {
  turn.withheld.push(withhold(turn.draft, { to, text, reason, round: turn.round.id }, grounds));
}
