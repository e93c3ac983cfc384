// Whether a turn's bare text is the agent's note to itself.
import type { Route } from "../../../schema/message.ts";
import { failedRowsOfRound, repliesOfRound, standingRowsOfRound } from "../delivery/evidence.ts";
import { repeatedReplies } from "../delivery/repeated.ts";
import { inOrder, type Reply } from "../delivery/replies.ts";
import { asSentText, type Grounds, groundsOf } from "../delivery/wording.ts";
import { modelOnText } from "../model/needed.ts";
import { sinceAsking } from "../runs/ask.ts";
import { toldBeforeRound } from "../runs/repeats.ts";
import { repeatedBy, type TurnEnd } from "./turn-end.ts";

/**
 * `grounds` names the rule that decided, for scratchpad or against it. It is absent if no rule ran.
 */
export interface BareTextReading {
  isScratchpad: boolean;
  grounds?: Grounds;
}

/** These rest on a fact or a plain copy, so a model has nothing to add. */
const CERTAIN_RULES: (string | undefined)[] = ["any-reply", "declared-final", "repeats-answer"];

export function readBareText(turn: TurnEnd, origin: Route, text: string): BareTextReading {
  const { draft, body, policy, round } = turn;
  const reading = byBuiltInRules(turn, origin, text);
  const isOpen =
    draft.hasModel &&
    policy.replyRule !== "never" &&
    policy.bareText !== "private" &&
    body.sendWasLast !== false &&
    !CERTAIN_RULES.includes(reading.grounds?.rule) &&
    !repeatedBy(turn, origin, text);
  const ruling = isOpen ? modelOnText(turn, round, origin, text) : undefined;
  return ruling ? { isScratchpad: ruling.isRedundant, grounds: ruling.grounds } : reading;
}

function byBuiltInRules(turn: TurnEnd, origin: Route, text: string): BareTextReading {
  const { draft, policy, round } = turn;
  if (policy.replyRule === "never") return { isScratchpad: false };
  const reading = afterReplies(turn, origin, text);
  if (reading.isScratchpad || round.inbound.length > 0 || round.announces.length === 0) {
    return reading;
  }
  const told = draft.judge.saysNothingIsNew(text) ? toldBeforeRound(turn, round) : undefined;
  return told ? scratchpad("nothing-new", told) : reading;
}

function afterReplies(turn: TurnEnd, origin: Route, text: string): BareTextReading {
  if (turn.policy.replyRule === "any-reply") {
    const chats = repliesBefore(turn, origin, text, true).filter(({ kind }) => kind === "chat");
    return chats.length > 0 ? scratchpad("any-reply", chats) : { isScratchpad: false };
  }
  const replies = repliesBefore(turn, origin, text, false);
  const finals = replies.filter(({ role }) => role === "final");
  if (finals.length > 0) return scratchpad("declared-final", finals);
  const undeclared = replies.filter(({ role }) => role === null);
  if (undeclared.length === 0) return { isScratchpad: false };
  const sendWasLast = sendWasLastOf(turn, origin, undeclared);
  const ending = turn.draft.judge.ending(text, undeclared.map(asSentText), sendWasLast);
  return { isScratchpad: ending.isScratchpad, grounds: groundsOf(ending, undeclared) };
}

/**
 * The host's `true` is about the round's last send. If that one failed or was a progress note, it
 * says nothing of these replies.
 */
function sendWasLastOf(turn: TurnEnd, origin: Route, replies: Reply[]): boolean | undefined {
  const { draft, body, round } = turn;
  if (!body.sendWasLast) return body.sendWasLast;
  const sends = [...standingRowsOfRound(draft, round, origin), ...failedRowsOfRound(draft, round)];
  const newest = replies.at(-1)?.seq ?? 0;
  return sends.every(({ seq }) => seq <= newest) || undefined;
}

/** The round's replies that may have given the answer already. */
function repliesBefore(turn: TurnEnd, origin: Route, text: string, anyThread: boolean): Reply[] {
  const { draft, round } = turn;
  const own = repliesOfRound(turn, round, origin, { anyThread });
  const repeated = repeatedReplies(turn, round, origin);
  // A text that repeats another round's reply itself is withheld as a duplicate, like the message.
  const isRecapPossible = repeated.length > 0 && !repeatedBy(turn, origin, text);
  const replies = isRecapPossible ? inOrder([...repeated, ...own]) : own;
  // After `fallback: "ask"` has asked the model for more, a text of substance is not scratchpad
  // just because the first attempt replied. Count only the replies since the question.
  const { judge } = draft;
  const mayTell = round.asked && (judge.hasSubstance(text, "") || judge.givesVerdict(text, ""));
  return mayTell ? sinceAsking(turn, replies) : replies;
}

function scratchpad(rule: string, replies: Reply[]): BareTextReading {
  return { isScratchpad: true, grounds: { rule, replies } };
}
