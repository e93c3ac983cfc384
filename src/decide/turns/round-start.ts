import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { Refused } from "../../../schema/refused.ts";
import type { Round } from "../../../schema/state.ts";
import { openRoundId } from "../../../schema/views.ts";
import { assignNotices, noticesFor } from "../delivery/notices.ts";
import type { Draft } from "../draft.ts";
import { requireReplay } from "../refusals.ts";
import { endRoundHolds } from "../runs/holds.ts";
import { latestAnnounces } from "../runs/listed.ts";
import { cancelRound } from "./cancel.ts";
import { isBotLoop } from "./floods.ts";
import { joinRound } from "./inbound.ts";
import { adoptDrafts, leftoversOf, owesResults, triesAtResults } from "./leftovers.ts";
import { lock } from "./lock.ts";
import { roundNamed, snapshotOf } from "./rounds.ts";
import { hasAnswer, inboundStateOf, isAlreadyAnswered } from "./standing.ts";

export function roundStart(draft: Draft, call: Call<"round-start">): Answer<"round-start"> {
  const known = roundNamed(draft, call.body.round);
  const replayed = known.fingerprint !== null;
  if (replayed) requireReplay(known, call, "round");
  const round = replayed ? known : begin(draft, known, call);
  // A start that arrives after its round's end would hold a lock that nothing releases.
  if (round.endSeq === null) takeLock(draft, round, call.body, replayed);

  const inboundState = inboundStateOf(draft, round);
  const alreadyAnswered = isAlreadyAnswered(draft, round);
  if (!replayed) draft.change("rounds", round, { toldAlreadyAnswered: alreadyAnswered });
  const isAdmitted = !replayed && round.endSeq === null && inboundState !== "handled";
  if (isAdmitted) admit(draft, round, call.body);

  const now = draft.recall("rounds", round.id) ?? round;
  const handled = inboundState === "handled" ? now.inbound : now.handled;
  const isOwed = now.announces.length > 0 ? owesResults(draft, now) : undefined;
  // A notification may be a fixed text, for which no model runs.
  const runsModel = !now.cancelled && isOwed !== false && call.body.cause !== "notification";
  if (isAdmitted && runsModel) assignNotices(draft, now);
  return {
    snapshotSeq: snapshotOf(now, draft.session),
    alreadyAnswered,
    inboundState,
    cancelled: now.cancelled || undefined,
    handled: handled.length > 0 ? handled : undefined,
    isOwed,
    ...leftoversOf(draft, now),
    notices: noticesFor(draft, now),
    replayed,
  };
}

/** Sets up a new round whose model is about to run. */
function admit(draft: Draft, known: Round, body: Body<"round-start">): void {
  if (known.inbound.length === 0) {
    draft.change("rounds", known, { tries: triesAtResults(draft, known) });
  } else if (isBotLoop(draft, known, body)) {
    draft.note("silent", "bot-loop");
    cancelRound(draft, draft.change("rounds", known, { muted: true }).id);
  } else {
    adoptDrafts(draft, known);
    const hasReplied = draft.rows.some((row) => row.round === known.id) && hasAnswer(draft, known);
    if (!hasReplied) draft.change("rounds", known, { attentionAt: draft.session.lockUntil });
  }
}

function begin(draft: Draft, known: Round, { body, fingerprint }: Call<"round-start">): Round {
  const snapshotSeq = known.snapshotSeq ?? draft.session.lastSeq;
  // If the round is the session's newest entry, no row can name it yet, so its rows begin at the
  // snapshot.
  const isNew = known.entry === draft.session.lastEntry;
  const announces = [...new Set([...known.announces, ...body.announces])];
  return draft.change("rounds", joinRound(draft, known.id, body), {
    ...(body.continues && { tries: [] }),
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
