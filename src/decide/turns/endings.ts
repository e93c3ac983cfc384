// The bookkeeping around the steps of `end-of-turn`: its replays, its round and its answer.
import type { Call } from "../../../schema/call.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Advice, Delivery } from "../../../schema/message.ts";
import type { MessageRecord } from "../../../schema/state.ts";
import { deliveryView, withheldView } from "../../../schema/views.ts";
import { isAdvice } from "../delivery/rows.ts";
import type { Draft } from "../draft.ts";
import { requireReplay } from "../refusals.ts";
import { announcesOf } from "../runs/announces.ts";
import { joinRound } from "./inbound.ts";
import { endingId, snapshotOf } from "./rounds.ts";
import { hasAnswer } from "./standing.ts";
import type { TurnEnd } from "./turn-end.ts";

type EndCall = Call<"end-of-turn">;

/** The first answer, with each delivery in its present state. */
export function replayOf(draft: Draft, call: EndCall): Answer<"end-of-turn"> | undefined {
  const ending = draft.find("endings", endingId(call.body.round, call.body.attempt));
  if (!ending) return undefined;
  requireReplay(ending, call, "round and attempt");
  const { answer } = ending;
  const deliveries = answer.deliveries.flatMap((first): (Delivery | Advice)[] =>
    "id" in first ? draft.recallAll("messages", [first.id]).map(deliveryView) : [first],
  );
  const announces = answer.announces.map((announce) => ({
    ...announce,
    // Endings that were stored before migration 0002 have announces without `runs`.
    runs: announce.runs ?? [announce.run],
    replayed: true,
  }));
  return { ...answer, deliveries, announces, replayed: true };
}

export function beginTurnEnd(draft: Draft, { body, policy }: EndCall): TurnEnd {
  const known = joinRound(draft, body.round, body);
  const isAlreadyListed = body.announces.every((run) => known.announces.includes(run));
  const round = draft.change("rounds", known, {
    origin: body.origin ?? known.origin,
    announces: isAlreadyListed
      ? known.announces
      : [...new Set([...known.announces, ...body.announces])],
    snapshotSeq: snapshotOf(known, draft.session),
    needsReceipts: policy.evidence === "delivered",
  });
  return { draft, policy, body, round, deliveries: [], withheld: [], handedOut: [], notices: [] };
}

/** Makes the answer, and stores it for replays. */
export function conclude(
  turn: TurnEnd,
  call: EndCall,
  nudge?: string,
  rule: string | null = null,
): Answer<"end-of-turn"> {
  const { draft, body, round, deliveries, withheld, handedOut, notices } = turn;
  if (nudge) draft.note("nudge", "nudge");
  if (draft.notes.length === 0) draft.note("silent", "silent");
  const unnudged = deliveries.length > 0 ? "deliver" : "silent";
  const answer: Answer<"end-of-turn"> = {
    action: nudge ? "nudge" : unnudged,
    deliveries: deliveries.map(deliveryOrAdvice),
    withheld: withheld.map(withheldView),
    answered: !body.interrupted && hasAnswer(draft, round),
    nudge,
    notice: notices.join("\n\n") || undefined,
    announces: announcesOf(draft, handedOut, false),
    interrupted: body.interrupted || undefined,
    snapshotSeq: draft.session.lastSeq,
    replayed: false,
  };
  // A replay reads each delivery from its row, so the text need not be stored twice.
  const stored = answer.deliveries.map((one) => ("id" in one ? { ...one, text: "" } : one));
  draft.put("endings", {
    id: endingId(round.id, body.attempt),
    ...draft.enter(),
    round: round.id,
    attempt: body.attempt,
    fingerprint: call.fingerprint,
    rule,
    answer: { ...answer, deliveries: stored },
  });
  return answer;
}

function deliveryOrAdvice(row: MessageRecord): Delivery | Advice {
  return isAdvice(row) ? { to: row.to, text: row.text, source: row.source } : deliveryView(row);
}
