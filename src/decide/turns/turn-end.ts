import { limits } from "../../../schema/constants.ts";
import type { Body } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import type { Policy } from "../../../schema/policy.ts";
import type { Completion, MessageRecord, Round, WithheldRecord } from "../../../schema/state.ts";
import { split } from "../../text/split.ts";
import { coveredInRound, sentBeforeFailure } from "../delivery/repeats.ts";
import { asReply, type Reply } from "../delivery/replies.ts";
import { advise, type NewRow, nextRow, record, withhold } from "../delivery/rows.ts";
import type { Grounds } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { invalidField } from "../refusals.ts";
import { repeatsToldResult } from "../runs/repeats.ts";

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
}

type OutgoingText = Pick<NewRow, "to" | "text" | "rule"> & {
  source: "block" | "bare" | "fallback";
};

/** The replies that a text would repeat: this round's, or those that told a listed result. */
export function repeatedBy(turn: TurnEnd, to: Route, text: string): Grounds | undefined {
  return (
    coveredInRound(turn, turn.round, to, text) ?? repeatsToldResult(turn, turn.round, to, text)
  );
}

/**
 * Gives a text to the host to send, in parts if it is too long. Returns the replies that hold it.
 */
export function deliver(turn: TurnEnd, outgoing: OutgoingText): Reply[] {
  const { draft, policy, round } = turn;
  const { source, to, text } = outgoing;
  const parts = partsOf(turn, text);
  const sentBefore = dropSentBefore(turn, to, parts);
  const unsent = parts.slice(sentBefore.length);
  if (unsent.length === 0) return sentBefore;

  // Under `replyRule: "never"` bare text is the ordinary reply. Count it as "reply", because "bare"
  // means a text that would have been lost without the service.
  const isOrdinary = source === "bare" && policy.replyRule === "never";
  draft.note("deliver", isOrdinary ? "reply" : source);
  const whole = sentBefore.length === 0 ? text : unsent.join("\n");
  const fields = { ...outgoing, round: round.id, text: whole };
  if (policy.sender === "host") {
    turn.deliveries.push(...unsent.map((part) => nextRow(draft, { ...fields, text: part })));
    return [...sentBefore, asReply(advise(draft, fields))];
  }
  const rows = recordParts(draft, fields, unsent);
  turn.deliveries.push(...rows);
  return [...sentBefore, ...rows.map(asReply)];
}

function partsOf({ policy, deliveries }: TurnEnd, text: string): string[] {
  const { maxLength = Infinity } = policy;
  if (text.length <= maxLength) return [text];
  const parts = split(text, maxLength);
  if (deliveries.length + parts.length <= limits.parts) return parts;
  throw invalidField("/policy/maxLength", `would make more than ${limits.parts} deliveries`);
}

/**
 * Withholds the leading parts that had already arrived before a send failed. Returns the earlier
 * replies that they repeat.
 */
function dropSentBefore(turn: TurnEnd, to: Route, parts: string[]): Reply[] {
  const arrived: Reply[] = [];
  for (const text of parts) {
    const grounds = sentBeforeFailure(turn, turn.round, { to, text, files: [], payload: null });
    if (!grounds) break;
    keepBack(turn, "duplicate", to, text, grounds);
    arrived.push(...grounds.replies);
  }
  return arrived;
}

function recordParts(draft: Draft, whole: NewRow, texts: string[]): MessageRecord[] {
  if (texts.length === 1) return texts.map((text) => record(draft, { ...whole, text }));
  const parts = { firstSeq: draft.session.lastSeq + 1, count: texts.length };
  return texts.map((text, index) =>
    record(draft, { ...whole, text, parts, whole: index === 0 ? whole.text : null }),
  );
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
