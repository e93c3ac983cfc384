// Turns stored records into the timeline's entries.
import type { Records, SessionRecord } from "../../schema/state.ts";
import type { Entry } from "../../schema/timeline.ts";
import { findingsId, openRoundId, rowView, timeView, withheldView } from "../../schema/views.ts";
import type { References } from "../store/references.ts";
import type { TimelinePage } from "../store/timeline.ts";

interface Present extends Omit<References, "cited"> {
  session: SessionRecord;
  /** The ids of the rounds that count as answered, given their rows' present states. */
  answered: Set<string>;
  now: number;
}

export function entriesOf(records: TimelinePage["records"], present: Present): Entry[] {
  return [
    ...records.rounds.map((round) => roundEntry(round, present)),
    ...records.messages.map(messageEntry),
    ...records.withheld.map(withheldEntry),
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

function roundEntry(round: Records["rounds"], { session, answered, now }: Present): Entry {
  const closed = round.endSeq === null ? "unfinished" : "ended";
  return {
    type: "round",
    ...placeOf(round),
    id: round.id,
    started: round.fingerprint !== null,
    state: round.id === openRoundId(session, now) ? "open" : closed,
    origin: round.origin ?? undefined,
    inbound: round.inbound,
    announces: round.announces,
    snapshotSeq: round.snapshotSeq ?? undefined,
    answered: answered.has(round.id),
    earlier: round.earlier,
    interrupted: flag(round.outcome === "interrupted"),
    cancelled: flag(round.cancelled),
    needsAttention: flag(round.attentionAt !== null && round.attentionAt <= now),
  };
}

function messageEntry(row: Records["messages"]): Entry {
  const { parts, seq } = row;
  // A completion's id is a JSON list that begins with its run.
  const reopened = row.reopened.map((id): string => JSON.parse(id)[0]);
  return {
    type: "message",
    ...placeOf(row),
    ...rowView(row),
    rule: row.rule ?? undefined,
    part: parts ? { number: seq - parts.firstSeq + 1, of: parts.count } : undefined,
    tells: [...new Set(row.tells.map(({ run }) => run))],
    reopened: [...new Set(reopened)],
    needsAttention: flag(row.attentionAt !== null),
  };
}

function withheldEntry(kept: Records["withheld"]): Entry {
  return {
    type: "withheld",
    ...placeOf(kept),
    ...withheldView(kept),
    files: kept.files,
    round: kept.round ?? undefined,
    releasedAs: kept.releasedAs ?? undefined,
    payload: kept.payload ?? undefined,
    rule: kept.rule ?? undefined,
    needsAttention: flag(kept.attentionAt !== null),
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
    advice,
  };
}

function runEntry(run: Records["runs"]): Entry {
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
    deadlineAt: run.deadlineAt === null ? undefined : timeView(run.deadlineAt),
    cancelled: flag(run.cancelled),
  };
}

function completionEntry(record: Records["completions"], { origins }: Present): Entry {
  const { run, status, state, findings } = record;
  const mayBeReleased = findings !== "" && state !== "held" && state !== "announced";
  return {
    type: "completion",
    ...placeOf(record),
    run,
    completion: record.completion ?? undefined,
    status,
    state,
    findings,
    origin: (record.description ? record.description.origin : origins.get(run)) ?? undefined,
    endedAt: record.endedAt === null ? undefined : timeView(record.endedAt),
    overdue: flag(record.isOverdue),
    releaseId: mayBeReleased ? findingsId(record.entry) : undefined,
    releasedAs: record.releasedAs ?? undefined,
    needsAttention: flag(record.attentionAt !== null),
  };
}

function decisionEntry(decision: Records["decisions"], { completionEntries }: Present): Entry {
  const { announceId: id, run, action, reason, evidence } = decision;
  return {
    type: "decision",
    ...placeOf(decision),
    id,
    run,
    completionEntry: completionEntries.get(decision.completionId),
    round: decision.round ?? undefined,
    action,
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
