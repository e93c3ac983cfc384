// Turns stored records into the timeline's entries.
import type { Records, SessionRecord } from "../../schema/state.ts";
import type { Entry, RoundEntry } from "../../schema/timeline.ts";
import { findingsId, openRoundId, rowView, timeView, withheldView } from "../../schema/views.ts";
import { maySendAgain } from "../decide/delivery/release.ts";
import { type Link, standInFor } from "../decide/delivery/stand-ins.ts";
import { isClosed } from "../decide/runs/states.ts";
import { type References, reopenedRuns } from "../store/references.ts";
import type { RoundSends } from "../store/round-sends.ts";
import type { TimelinePage } from "../store/timeline.ts";
import { cautionsForFindings, cautionsForRow, cautionsForText } from "./cautions.ts";
import { isMissing, missingFrom, outcomeOf, wasDropped } from "./outcomes.ts";

const OPENINGS = 5;

interface Present extends References {
  sends: RoundSends;
  /** Finds a row of the page, or one that it cites. */
  rowOf(id: string): Link | undefined;
  session: SessionRecord;
  /** The ids of the rounds that count as answered, given their rows' present states. */
  answered: Set<string>;
  now: number;
}

export function entriesOf(records: TimelinePage["records"], present: Present): Entry[] {
  return [
    ...records.rounds.map((round) => roundEntry(round, present)),
    ...records.messages.map((row) => messageEntry(row, present)),
    ...records.withheld.map((kept) => withheldEntry(kept, present)),
    ...records.endings.map(endingEntry),
    ...records.runs.map(runEntry),
    ...records.completions.map((completion) => completionEntry(completion, present)),
    ...records.decisions.map((decision) => decisionEntry(decision, present)),
    ...records.cancels.map(cancelEntry),
  ].sort((a, b) => a.entry - b.entry);
}

function placeOf({ entry, at }: { entry: number; at: number }): Pick<Entry, "entry" | "at"> {
  return { entry, at: timeView(at) };
}

/** A flag of the timeline is absent where it is false. */
function flag(isSet: boolean): true | undefined {
  return isSet || undefined;
}

function listingOf(
  { attentionAt, dismissal }: Pick<Records["rounds"], "attentionAt" | "dismissal">,
  now: number,
): Pick<RoundEntry, "needsAttention" | "dismissedAt"> {
  if (attentionAt !== null && attentionAt <= now) return { needsAttention: true };
  return dismissal ? { dismissedAt: timeView(dismissal.at) } : {};
}

function roundEntry(round: Records["rounds"], present: Present): Entry {
  const { session, sends, now } = present;
  const closed = round.endSeq === null ? "unfinished" : "ended";
  const state = round.id === openRoundId(session, now) ? "open" : closed;
  const standing = {
    state,
    answered: present.answered.has(round.id),
    missing: missingFrom(round, sends, now),
  } as const;
  const listing = listingOf(round, now);
  const isListed = listing.needsAttention ?? false;
  const standIns = sends.troubled
    .filter((row) => row.round === round.id)
    .flatMap((row) => standInFor(row, present.rowOf) ?? []);
  return {
    type: "round",
    ...placeOf(round),
    id: round.id,
    started: round.fingerprint !== null,
    ...standing,
    outcome: outcomeOf(round, { ...standing, isListed, standIns }, sends),
    origin: round.origin ?? undefined,
    inbound: round.inbound,
    announces: round.announces,
    snapshotSeq: round.snapshotSeq ?? undefined,
    earlier: round.earlier,
    interrupted: flag(round.outcome === "interrupted"),
    muted: flag(round.muted),
    cancelled: flag(round.cancelled),
    ...listing,
  };
}

function messageEntry(row: Records["messages"], { rowOf, withheldOn, now }: Present): Entry {
  const { parts, seq } = row;
  const missing = isMissing(row, now);
  const isOffered = missing && maySendAgain(row);
  const kept = missing ? withheldOn.get(row.id) : undefined;
  return {
    type: "message",
    ...placeOf(row),
    ...rowView(row),
    rule: row.rule ?? undefined,
    part: parts ? { number: seq - parts.firstSeq + 1, of: parts.count } : undefined,
    tells: [...new Set(row.tells.map(({ run }) => run))],
    reopened: reopenedRuns(row),
    madeGoodBy: standInFor(row, rowOf)?.id,
    releaseId: isOffered ? row.id : undefined,
    cautions: isOffered ? cautionsForRow(row) : [],
    inLine: flag(row.inLine && row.state === "pending"),
    dropped: flag(wasDropped(row)),
    missing: flag(missing),
    withheld: kept && {
      count: kept.length,
      openings: kept.slice(0, OPENINGS).map(({ text }) => text),
    },
    ...listingOf(row, now),
  };
}

function withheldEntry(kept: Records["withheld"], { rowOf, now }: Present): Entry {
  return {
    type: "withheld",
    ...placeOf(kept),
    ...withheldView(kept),
    files: kept.files,
    round: kept.round ?? undefined,
    releasedAs: kept.releasedAs ?? undefined,
    payload: kept.payload ?? undefined,
    rule: kept.rule ?? undefined,
    cautions: cautionsForText(kept, rowOf),
    ...listingOf(kept, now),
  };
}

function endingEntry(ending: Records["endings"]): Entry {
  const { round, attempt } = ending;
  const { action, answered, nudge, notice, deliveries } = ending.answer;
  const advice = deliveries.filter((delivery) => !("id" in delivery));
  return {
    type: "ending",
    ...placeOf(ending),
    round,
    attempt,
    action,
    answered,
    nudge,
    notice,
    rule: ending.rule ?? undefined,
    advice,
  };
}

function runEntry(run: Records["runs"]): Entry {
  // The end of a lease moves with each renewal, and is not the deadline that the host gave.
  const deadlineAt = run.lease && run.deadlineAt !== null ? run.lease.limit : run.deadlineAt;
  return {
    type: "run",
    ...placeOf(run),
    id: run.id,
    spawned: run.fingerprint !== null,
    origin: run.origin ?? undefined,
    label: run.label ?? undefined,
    task: run.task ?? undefined,
    announceType: run.announceType,
    group: run.group ?? undefined,
    parent: run.parent ?? undefined,
    replaces: run.replaces ?? undefined,
    replacedBy: run.replacedBy ?? undefined,
    deadlineAt: deadlineAt === null ? undefined : timeView(deadlineAt),
    cancelled: flag(run.cancelled),
  };
}

function completionEntry(record: Records["completions"], present: Present): Entry {
  const { run, status, state, findings } = record;
  const ofRun = present.runs.get(run);
  const closing = isClosed(record) ? present.lastDecisions.get(record.id) : undefined;
  // Untold findings have been sent as a fallback, or have a withheld text of their own.
  const isElsewhere = closing?.reason === "untold" && record.releasedAs === null;
  const mayBeReleased =
    findings !== "" && state !== "held" && state !== "announced" && !isElsewhere;
  return {
    type: "completion",
    ...placeOf(record),
    run,
    completion: record.completion ?? undefined,
    status,
    state,
    findings,
    origin: (record.description ?? ofRun)?.origin ?? undefined,
    endedAt: record.endedAt === null ? undefined : timeView(record.endedAt),
    overdue: flag(record.isOverdue),
    deadlineAt: record.deadlineAt === null ? undefined : timeView(record.deadlineAt),
    closedBy: closing?.entry ?? undefined,
    cautions: cautionsForFindings(record, ofRun, closing?.reason),
    releaseId: mayBeReleased ? findingsId(record.entry) : undefined,
    releasedAs: record.releasedAs ?? undefined,
    ...listingOf(record, present.now),
  };
}

function decisionEntry(decision: Records["decisions"], present: Present): Entry {
  const { announceId: id, run, action, reason, evidence } = decision;
  return {
    type: "decision",
    ...placeOf(decision),
    id,
    run,
    completionEntry: present.completionEntries.get(decision.completionId),
    round: decision.round ?? undefined,
    action,
    offer: present.offers.get(decision.entry),
    results: action === "announce" ? present.announceSizes.get(id) : undefined,
    reason,
    rule: decision.rule ?? undefined,
    evidence,
  };
}

function cancelEntry(cancel: Records["cancels"]): Entry {
  return {
    type: "cancel",
    ...placeOf(cancel),
    round: cancel.round ?? undefined,
    runs: cancel.runs,
  };
}
