// What a user has, and what they may be missing, as the timeline states it.
import type { MessageRecord, Round } from "../../schema/state.ts";
import type { RoundEntry, RoundOutcome } from "../../schema/timeline.ts";
import type { Link } from "../decide/delivery/stand-ins.ts";
import type { RoundSends, TroubledRow } from "../store/round-sends.ts";

/** What is known of a round besides its own record. */
interface Standing extends Pick<RoundEntry, "state" | "answered" | "missing"> {
  isListed: boolean;
  /** The rows that stand in for those of its own that failed. */
  standIns: Link[];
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

/**
 * Whether a row is `unknown` only because it was out of date before any host had it. Only a release
 * and a row in line wait for a host: any other went to one with the call that recorded it.
 */
export function wasDropped(row: MessageRecord): boolean {
  const { state, receipt, tries, offers, source, inLine } = row;
  const wasKept = (source === "release" || inLine) && tries === 0 && offers === 0;
  return wasKept && receipt === null && state === "unknown";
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
  const { state, answered, missing, isListed, standIns } = standing;
  if (round.cancelled) return round.muted ? "muted" : "cancelled";
  if (round.outcome === "interrupted") return "interrupted";
  if (state !== "ended") return state;

  const troubled = sends.troubled.filter((row) => row.round === round.id);
  if (missing.length > 0) {
    if (missing.every(({ kind }) => kind === "unknown")) return "in-doubt";
    // A split text that lacks a part is no answer, but the user has its other parts.
    const hasParts = sends.spoke.has(round.id) && troubled.some((row) => row.parts !== null);
    if (answered || hasParts) return "incomplete";
    return missing.some(({ kind }) => kind === "failed") ? "undelivered" : "withheld";
  }
  if (troubled.some((row) => row.state === "pending")) return "sending";
  if (answered) return "answered";
  if (standIns.some((row) => row.state === "pending")) return "sending";
  if (standIns.length > 0) return "made-good";
  // Its copy failed too, and is listed in its place.
  if (troubled.some((row) => row.madeGoodBy !== null)) return "undelivered";
  if (isListed) return "unanswered";
  if (sends.spawned.has(round.id)) return "delegated";
  if (sends.spoke.has(round.id)) return "progress-only";
  return round.outcome === "silent" ? "silent" : "no-answer";
}
