// What a user has, and what they may be missing, as the timeline states it.
import type { Round } from "../../schema/state.ts";
import type { RoundEntry, RoundOutcome } from "../../schema/timeline.ts";
import type { RoundSends, TroubledRow } from "../store/round-sends.ts";

/** What is known of a round besides its own record. */
interface Standing extends Pick<RoundEntry, "state" | "answered" | "missing"> {
  isListed: boolean;
  /** One of its rows failed, and a standing row has made that good. */
  wasMadeGood: boolean;
}

/**
 * A pending row counts once it has waited long enough to be listed. A dismissal takes a row off the
 * list, but it gives the user nothing.
 */
export function isMissing({ state, attentionAt, dismissal }: TroubledRow, now: number): boolean {
  if (state === "delivered") return false;
  if (attentionAt !== null) return attentionAt <= now;
  return dismissal !== null && state !== "pending";
}

export function missingFrom(
  { id }: Round,
  { troubled, kept }: RoundSends,
  now: number,
): RoundEntry["missing"] {
  const rows = troubled.filter((row) => row.round === id && isMissing(row, now));
  const texts = kept.filter((text) => text.round === id);
  return [
    ...rows.map(
      (row) => ({ kind: row.state === "failed" ? row.state : "unknown", id: row.id }) as const,
    ),
    ...texts.map((text) => ({ kind: "withheld", id: text.id }) as const),
  ];
}

export function outcomeOf(round: Round, standing: Standing, sends: RoundSends): RoundOutcome {
  const { state, answered, missing, isListed } = standing;
  if (round.cancelled) return round.muted ? "muted" : "cancelled";
  if (round.outcome === "interrupted") return "interrupted";
  if (state !== "ended") return state;

  if (missing.length > 0) {
    if (missing.every(({ kind }) => kind === "unknown")) return "in-doubt";
    if (answered) return "incomplete";
    return missing.some(({ kind }) => kind === "failed") ? "undelivered" : "withheld";
  }
  const troubled = sends.troubled.filter((row) => row.round === round.id);
  if (troubled.some((row) => row.state === "pending")) return "sending";
  if (answered) return "answered";
  if (standing.wasMadeGood) return "made-good";
  if (isListed) return "unanswered";
  if (sends.spawned.has(round.id)) return "delegated";
  if (sends.spoke.has(round.id)) return "progress-only";
  return round.outcome === "silent" ? "silent" : "no-answer";
}
