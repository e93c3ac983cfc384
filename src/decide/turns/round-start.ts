import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { Refused } from "../../../schema/refused.ts";
import type { Round } from "../../../schema/state.ts";
import { openRoundId } from "../../../schema/views.ts";
import type { Draft } from "../draft.ts";
import { requireReplay } from "../refusals.ts";
import { endRoundHolds } from "../runs/holds.ts";
import { latestAnnounces } from "../runs/listed.ts";
import { joinRound } from "./inbound.ts";
import { lock } from "./lock.ts";
import { roundNamed, snapshotOf } from "./rounds.ts";
import { inboundStateOf, isAlreadyAnswered } from "./standing.ts";

export function roundStart(draft: Draft, call: Call<"round-start">): Answer<"round-start"> {
  const known = roundNamed(draft, call.body.round);
  const replayed = known.fingerprint !== null;
  if (replayed) requireReplay(known, call, "round");
  const round = replayed ? known : begin(draft, known, call);
  // A start that arrives after its round's end would hold a lock that nothing releases.
  if (round.endSeq === null) takeLock(draft, round, call.body, replayed);

  const inboundState = inboundStateOf(draft, round);
  const alreadyAnswered = isAlreadyAnswered(draft, round);
  if (!replayed) {
    const awaitsReply =
      round.inbound.length > 0 && round.endSeq === null && inboundState !== "handled";
    const hasReplied = draft.rows.some((row) => row.round === round.id);
    draft.change("rounds", round, {
      toldAlreadyAnswered: alreadyAnswered,
      attentionAt: awaitsReply && !hasReplied ? draft.session.lockUntil : null,
    });
  }
  return {
    snapshotSeq: snapshotOf(round, draft.session),
    alreadyAnswered,
    inboundState,
    cancelled: round.cancelled || undefined,
    replayed,
  };
}

function begin(draft: Draft, known: Round, { body, fingerprint }: Call<"round-start">): Round {
  const snapshotSeq = known.snapshotSeq ?? draft.session.lastSeq;
  // If the round is the session's newest entry, no row can name it yet, so its rows begin at the
  // snapshot.
  const isNew = known.entry === draft.session.lastEntry;
  const announces = [...new Set([...known.announces, ...body.announces])];
  return draft.change("rounds", joinRound(draft, known.id, body), {
    fingerprint,
    origin: body.origin ?? known.origin,
    announces,
    startedFor: latestAnnounces(draft, announces),
    afterSeq: isNew ? snapshotSeq : known.afterSeq,
    snapshotSeq,
  });
}

function takeLock(draft: Draft, round: Round, body: Body<"round-start">, replayed: boolean): void {
  const holder = openRoundId(draft.session, draft.now);
  if (holder !== round.id) {
    // A repeated `round-start` never takes over. Otherwise a round that has lost the lock could
    // take it back with a delayed retry.
    if (holder !== undefined && (replayed || !body.takeover)) {
      const detail = `Round ${JSON.stringify(holder)} is open in this session.`;
      const inboundState = inboundStateOf(draft, round);
      throw new Refused("round-in-progress", detail, { retryAfterSeconds: 1, inboundState });
    }
    endRoundHolds(draft);
  }
  lock(draft, round, body.leaseSeconds);
}
