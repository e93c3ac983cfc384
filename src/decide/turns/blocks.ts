import type { Route } from "../../../schema/message.ts";
import { type Block, findDestination } from "../../text/blocks.ts";
import type { Reply } from "../delivery/replies.ts";
import { unknownDestinationNotice } from "./prompts.ts";
import { deliver, keepBack, repeatedBy, type TurnEnd } from "./turn-end.ts";
import { answeredByTwin } from "./twins.ts";

/** Sends each `<message>` block to its destination. Returns the replies that carry their texts. */
export function dispatchBlocks(turn: TurnEnd, blocks: Block[]): Reply[] {
  const { destinations } = turn.body;
  const unknownNames: string[] = [];
  const carriers = blocks.flatMap((block) => {
    const to = findDestination(destinations, block.name);
    if (to) return dispatch(turn, block, to);
    unknownNames.push(block.name);
    keepBack(turn, turn.round.cancelled ? "cancelled" : "unknown-destination", null, block.text);
    return [];
  });
  if (unknownNames.length > 0 && !turn.round.cancelled) {
    turn.notices.push(unknownDestinationNotice(unknownNames, destinations));
  }
  return carriers;
}

function dispatch(turn: TurnEnd, { text, hasToken }: Block, to: Route): Reply[] {
  const { round, policy } = turn;
  if (round.cancelled || (hasToken && policy.tokenWithText === "withhold")) {
    keepBack(turn, round.cancelled ? "cancelled" : "private", to, text);
    return [];
  }
  const repeated = answeredByTwin(turn, round, to, text) ?? repeatedBy(turn, to, text);
  if (!repeated) return deliver(turn, { source: "block", to, text });
  keepBack(turn, "duplicate", to, text, repeated);
  return repeated.replies;
}
