import type { RunFields } from "../../../schema/announce.ts";
import { limits } from "../../../schema/constants.ts";
import type { Completion, Records, Run } from "../../../schema/state.ts";
import type { RunDescription } from "../../../schema/tables/runs.ts";
import type { Draft } from "../draft.ts";

/** One completion, with its run as that stood when the completion came. */
export interface Result {
  run: Run;
  completion: Completion;
}

/**
 * Lays a call's fields over what was known of a run. A flag that an earlier call changed from its
 * default keeps that value, since a later call may simply have left it out.
 */
export function describe(fields: RunFields, before: Partial<RunDescription>): RunDescription {
  return {
    origin: fields.origin ?? before.origin ?? null,
    announceType: fields.announceType,
    expectsCompletionMessage:
      fields.expectsCompletionMessage && (before.expectsCompletionMessage ?? true),
    requesterIsSubagent: fields.requesterIsSubagent || (before.requesterIsSubagent ?? false),
    finalAnswerWillBeFromParent:
      fields.finalAnswerWillBeFromParent || (before.finalAnswerWillBeFromParent ?? false),
    label: openingOf(fields.label) ?? before.label ?? null,
    task: openingOf(fields.task) ?? before.task ?? null,
  };
}

/**
 * Cuts a label or a task short. Its opening is enough to name the subject, and a round may have to
 * load hundreds of them.
 */
function openingOf(text: string | undefined): string | undefined {
  return text?.slice(0, limits.subjectLength).toWellFormed() || undefined;
}

/** What is known of a run that has no record. */
export function expectedRun(draft: Draft, id: string): Records["expectedRuns"] {
  const nothing = { id, cancelled: false, children: [], erasedSpawn: null };
  return draft.find("expectedRuns", id) ?? nothing;
}

/** Adds a run, with whatever a `cancel` or a child's `spawn` has said of it in advance. */
export function addRun(draft: Draft, id: string, fields: RunDescription & Partial<Run>): Run {
  const { children, cancelled } = expectedRun(draft, id);
  const place = draft.enter();
  return draft.put("runs", {
    id,
    ...place,
    fingerprint: null,
    snapshotSeq: draft.session.lastSeq,
    completed: false,
    endedAt: null,
    unsettled: [],
    round: null,
    lastRound: null,
    group: null,
    place: place.entry,
    groupAnnounceId: null,
    parent: null,
    children,
    replaces: null,
    replacedBy: null,
    deadlineAt: null,
    lease: null,
    cancelled,
    vanished: false,
    stoppedAt: null,
    latest: null,
    lastSuccess: null,
    ...fields,
  });
}

export function wasSpawned(run: Run): boolean {
  return run.fingerprint !== null;
}

/** Whether anyone is still waiting for the run to report. */
export function isAwaited(run: Run): boolean {
  return !run.completed && !run.cancelled && run.replacedBy === null;
}

export function unsettledOf(draft: Draft, run: Run): Completion[] {
  const ids = run.unsettled.map(({ id }) => id);
  return draft.recallAll("completions", ids);
}

/**
 * Returns undefined if the run is not in memory. The call is then decided again once it has been
 * read.
 */
export function resultOf(draft: Draft, completion: Completion): Result | undefined {
  const run = draft.recall("runs", completion.run);
  return run && { run: { ...run, ...completion.description }, completion };
}

export function resultsOf(draft: Draft, completions: readonly Completion[]): Result[] {
  return completions.flatMap((completion) => resultOf(draft, completion) ?? []);
}

/** What the run was asked. A reply that only repeats these words tells nothing of its result. */
export function subjectOf({ task, label }: Run): string {
  return [task, label].filter((part) => part !== null).join("\n");
}
