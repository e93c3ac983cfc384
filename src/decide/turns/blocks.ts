import { limits } from "../../../schema/constants.ts";
import type { Route } from "../../../schema/message.ts";
import { type Block, findDestination } from "../../text/blocks.ts";
import type { Reply } from "../delivery/replies.ts";
import type { Grounds } from "../delivery/wording.ts";
import { modelOnText } from "../model/needed.ts";
import { unknownDestinationNotice } from "./prompts.ts";
import { deliver, keepBack, repeatedBy, type TurnEnd } from "./turn-end.ts";
import { answeredByTwin } from "./twins.ts";

/** A block's text, and the replies that carry it. */
interface Dispatched {
  text: string;
  replies: Reply[];
}

/** Sends each `<message>` block to its destination. Returns the replies that carry their texts. */
export function dispatchBlocks(turn: TurnEnd, blocks: Block[]): Reply[] {
  const { destinations } = turn.body;
  const unknownNames: string[] = [];
  const asWhole = repeatedAsWhole(turn, blocks);
  const latest = new Map<Route, Dispatched>();
  const carriers = blocks.flatMap((block, index) => {
    const to = findDestination(destinations, block.name);
    if (!to) {
      unknownNames.push(block.name);
      keepBack(turn, turn.round.cancelled ? "cancelled" : "unknown-destination", null, block.text);
      return [];
    }
    if (keepIfUnwanted(turn, block, to)) return [];
    const { text } = block;
    const replies =
      index < limits.judgedBlocks
        ? dispatch(turn, text, to, asWhole)
        : dispatchUnjudged(turn, text, to, asWhole ?? repeatOf(latest.get(to), text));
    latest.set(to, { text, replies });
    return replies;
  });
  if (unknownNames.length > 0 && !turn.round.cancelled) {
    turn.notices.push(unknownDestinationNotice(unknownNames, destinations));
  }
  return carriers;
}

/** An agent may repeat one message as several blocks, each too short to count as a repeat alone. */
function repeatedAsWhole(turn: TurnEnd, blocks: Block[]): Grounds | undefined {
  const [first, second] = blocks;
  if (!first || !second || blocks.some(({ name }) => name !== first.name)) return undefined;
  const to = findDestination(turn.body.destinations, first.name);
  return to ? repeatedBy(turn, to, blocks.map(({ text }) => text).join("\n")) : undefined;
}

function keepIfUnwanted(turn: TurnEnd, { text, hasToken }: Block, to: Route): boolean {
  const { cancelled } = turn.round;
  const isUnwanted = cancelled || (hasToken && turn.policy.tokenWithText === "withhold");
  if (isUnwanted) keepBack(turn, cancelled ? "cancelled" : "private", to, text);
  return isUnwanted;
}

function dispatch(turn: TurnEnd, text: string, to: Route, asWhole?: Grounds): Reply[] {
  const { round } = turn;
  const repeated = answeredByTwin(turn, round, to, text) ?? asWhole ?? repeatedBy(turn, to, text);
  const isDecided = repeated !== undefined || turn.body.sendWasLast === false;
  const ruling = isDecided ? undefined : modelOnText(turn, round, to, text);
  const grounds = ruling?.isRedundant ? ruling.grounds : repeated;
  const rule = ruling?.grounds.rule ?? null;
  if (!grounds) return deliver(turn, { source: "block", to, text, rule });
  keepBack(turn, "duplicate", to, text, grounds);
  return grounds.replies;
}

/** Each judgement walks the round's rows. So past the limit, only a plain repeat is caught. */
function dispatchUnjudged(turn: TurnEnd, text: string, to: Route, repeated?: Grounds): Reply[] {
  const unjudged = { source: "block", to, text, rule: "not-judged" } as const;
  if (!repeated) return deliver(turn, unjudged, { isJudged: false });
  keepBack(turn, "duplicate", to, text, repeated);
  return repeated.replies;
}

function repeatOf(before: Dispatched | undefined, text: string): Grounds | undefined {
  const isRepeat = before?.text === text && before.replies.length > 0;
  return isRepeat ? { rule: "same-as-latest", replies: before.replies } : undefined;
}
