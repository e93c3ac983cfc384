// Links the rounds that answer the same inbound messages.
import type { Route } from "../../../schema/message.ts";
import { sameChat } from "../../../schema/routes.ts";
import type { Round } from "../../../schema/state.ts";
import type { InboundUse } from "../../../schema/tables/rounds.ts";
import type { Draft } from "../draft.ts";
import { roundNamed } from "./rounds.ts";
import { isHandled } from "./standing.ts";

/** How many rounds are remembered for one message. */
const ROUNDS_A_MESSAGE = 20;
/**
 * How many rounds are remembered for one inbound id. It is more than for one message, because many
 * chats of a session may each have a message with that id.
 */
const ROUNDS_AN_ID = 500;

interface Inbound {
  inbound?: string[];
  origin?: Route;
}

/** The round that a call names. Where it was never started, the call may say what it answers. */
export function joinRound(draft: Draft, id: string, { inbound = [], origin }: Inbound): Round {
  const round = roundNamed(draft, id);
  if (inbound.length === 0 || round.inbound.length > 0) return round;
  return takeInbound(draft, round, inbound, origin ?? round.origin);
}

/** Files a round under its inbound messages, and links it with the rounds that had them before. */
function takeInbound(draft: Draft, round: Round, inbound: string[], origin: Route | null): Round {
  const uses = inbound.map((id) => fileUnder(draft, id, { round: round.id, origin }));
  const ids = new Set(uses.flatMap(({ rounds }) => rounds));
  const ours = new Set(inbound);
  const shared = (other: Round): number => other.inbound.filter((id) => ours.has(id)).length;
  const others = draft.recallAll("rounds", [...ids].slice(0, ROUNDS_AN_ID));

  const earlier = others.filter((other) => shared(other) === inbound.length);
  const reruns = others.filter((other) => shared(other) === other.inbound.length);
  for (const other of reruns) {
    draft.change("rounds", other, { later: withRoom(draft, other.later).concat(round.id) });
  }
  const handlers = others.filter((other) => isHandled(draft, other));
  const isDoneBy = (rounds: Round[], id: string): boolean =>
    rounds.some((other) => other.inbound.includes(id));
  // Whether `earlier` rounds have handled it is asked afresh each time, as a receipt can change that.
  const apart = handlers.filter((other) => !earlier.includes(other));
  const handled = inbound.filter((id, at) => uses[at]?.isCancelled || isDoneBy(apart, id));
  const owed = inbound.filter((id) => !handled.includes(id) && !isDoneBy(handlers, id));
  const tries = others.filter((other) => owed.some((id) => other.inbound.includes(id)));
  return draft.change("rounds", round, {
    handled,
    tries: tries.map(({ id }) => id).slice(-ROUNDS_A_MESSAGE),
    origin,
    inbound,
    earlier: earlier.map(({ id }) => id),
    reruns: reruns.map(({ id }) => id),
  });
}

/** Marks messages as needing no answer, so that a redelivery of them is `handled`. */
export function cancelInbound(draft: Draft, inbound: string[], origin: Route | null): void {
  for (const id of inbound) fileUnder(draft, id, { round: null, origin });
}

/** Records a use of an inbound id. Returns what had become of the same message before. */
function fileUnder(
  draft: Draft,
  id: string,
  use: InboundUse,
): { rounds: string[]; isCancelled: boolean } {
  const all = draft.find("inbounds", id)?.rounds ?? [];
  const same = all.filter((other) => isSameMessage(other, use));
  const rounds = withRoom(
    draft,
    same.flatMap(({ round }) => round ?? []),
  );
  const kept = all.filter(
    (other) => !same.includes(other) || other.round === null || rounds.includes(other.round),
  );
  draft.put("inbounds", { id, rounds: [...kept, use].slice(-ROUNDS_AN_ID) });
  return { rounds, isCancelled: same.some(({ round }) => round === null) };
}

/** Platforms number messages by chat, so message 5 of two chats is two messages. */
function isSameMessage(a: InboundUse, b: InboundUse): boolean {
  return !a.origin || !b.origin || sameChat(a.origin, b.origin);
}

/**
 * Makes room for one more round in a list, by dropping the oldest. The first round that handled the
 * message is always kept, or enough redeliveries would make the message look unanswered again.
 */
function withRoom(draft: Draft, ids: string[]): string[] {
  if (ids.length < ROUNDS_A_MESSAGE) return ids;
  const handled = draft.recallAll("rounds", ids).find((round) => isHandled(draft, round));
  const newest = ids.slice(2 - ROUNDS_A_MESSAGE);
  return ids.filter((id) => id === handled?.id || newest.includes(id));
}
