import { limits } from "../../../schema/constants.ts";
import type { Route } from "../../../schema/message.ts";
import { type Block, findDestination } from "../../text/blocks.ts";
import type { Reply } from "../delivery/replies.ts";
import type { Grounds } from "../delivery/wording.ts";
import { modelOnText } from "../model/needed.ts";
import { unknownDestinationNotice } from "./prompts.ts";
import { deliver, keepBack, repeatedBy, type TurnEnd } from "./turn-end.ts";
import { answeredByTwin } from "./twins.ts";

/** Sends each `<message>` block to its destination. Returns the replies that carry their texts. */
export function dispatchBlocks(turn: TurnEnd, blocks: Block[]): Reply[] {
  const { destinations } = turn.body;
  const unknownNames: string[] = [];
  const asWhole = repeatedAsWhole(turn, blocks);
  const latest = new Map<Route, { text: string; replies: Reply[] }>();
  const carriers = blocks.flatMap((block, index) => {
    const to = findDestination(destinations, block.name);
    if (to) {
      // Each judgement walks the round's rows. So past the limit, only a model that loops is caught.
      const isJudged = index < limits.judgedBlocks;
      const before = isJudged ? undefined : latest.get(to);
      const isLoop = before?.text === block.text && before.replies.length > 0;
      const known = isLoop ? { rule: "same-as-latest", replies: before.replies } : asWhole;
      const replies = dispatch(turn, block, to, known, isJudged);
      latest.set(to, { text: block.text, replies });
      return replies;
    }
    unknownNames.push(block.name);
    keepBack(turn, turn.round.cancelled ? "cancelled" : "unknown-destination", null, block.text);
    return [];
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

/** `known` shows that the block is a repeat, where that is known without judging it. */
function dispatch(
  turn: TurnEnd,
  { text, hasToken }: Block,
  to: Route,
  known: Grounds | undefined,
  isJudged: boolean,
): Reply[] {
  const { round, policy } = turn;
  if (round.cancelled || (hasToken && policy.tokenWithText === "withhold")) {
    keepBack(turn, round.cancelled ? "cancelled" : "private", to, text);
    return [];
  }
  if (!isJudged && !known)
    return deliver(turn, { source: "block", to, text, rule: "not-judged" }, false);
  const twin = isJudged ? answeredByTwin(turn, round, to, text) : undefined;
  const repeated = twin ?? known ?? repeatedBy(turn, to, text);
  const isDecided = repeated !== undefined || turn.body.sendWasLast === false;
  const ruling = isDecided ? undefined : modelOnText(turn, round, to, text);
  const grounds = ruling?.isRedundant ? ruling.grounds : repeated;
  const rule = ruling?.grounds.rule ?? null;
  if (!grounds) return deliver(turn, { source: "block", to, text, rule });
  keepBack(turn, "duplicate", to, text, grounds);
  return grounds.replies;
}
