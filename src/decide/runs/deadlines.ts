// A run that has not reported by its deadline is completed by the service.

import { limits } from "../../../schema/constants.ts";
import type { Policy } from "../../../schema/policy.ts";
import type { Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { addCompletion } from "./completions.ts";
import { leaveGroup } from "./groups.ts";
import { heldCompletions, holdOn } from "./holds.ts";
import { moveWithVerdict } from "./states.ts";

/** One call completes at most this many overdue runs. The rest wait for the next call. */
const RUNS_A_CALL = 100;

export function setDeadline(draft: Draft, run: Run, seconds: number): void {
  const deadlineAt = draft.now + Math.ceil(seconds * 1000);
  const { count = 0, nextAt = Infinity } = draft.session.deadlines ?? {};
  draft.change("runs", run, { deadlineAt });
  draft.update({ deadlines: { count: count + 1, nextAt: Math.min(nextAt, deadlineAt) } });
}

export function clearDeadline(draft: Draft, { id }: Run): void {
  const run = draft.recall("runs", id);
  const { deadlines } = draft.session;
  if (!run || run.deadlineAt === null || !deadlines) return;
  draft.change("runs", run, { deadlineAt: null });
  // `nextAt` may now be earlier than any deadline. That is harmless: `completeOverdue` corrects it
  // when that time comes.
  draft.update({
    deadlines: deadlines.count > 1 ? { ...deadlines, count: deadlines.count - 1 } : null,
  });
}

export function hasOverdue(draft: Draft): boolean {
  return (draft.session.deadlines?.nextAt ?? Infinity) <= draft.now;
}

/**
 * Gives each overdue run a `timeout` completion. These start out held, so the caller must go on to
 * hand out what is due.
 */
export function completeOverdue(draft: Draft, policy: Policy): void {
  if (!hasOverdue(draft)) return;
  const runs = draft
    .all("runs")
    .filter(({ deadlineAt }) => deadlineAt !== null)
    .sort((a, b) => Number(a.deadlineAt) - Number(b.deadlineAt));
  if (runs.length < (draft.session.deadlines?.count ?? 0)) {
    draft.search({ kind: "deadlines", limit: RUNS_A_CALL + 1 });
  }
  const room = Math.min(
    RUNS_A_CALL,
    Math.max(1, limits.listLength - heldCompletions(draft).length),
  );
  const overdue = runs.filter(({ deadlineAt }) => Number(deadlineAt) <= draft.now).slice(0, room);
  // All of them leave their groups first, so that none is recorded as waiting for another.
  for (const run of overdue) {
    clearDeadline(draft, run);
    leaveGroup(draft, draft.change("runs", run, { completed: true }));
  }
  for (const run of overdue) addTimeout(draft, run, policy);

  const { deadlines } = draft.session;
  const nextAt = runs[overdue.length]?.deadlineAt;
  if (deadlines && nextAt) draft.update({ deadlines: { ...deadlines, nextAt } });
}

function addTimeout(draft: Draft, run: Run, policy: Policy): void {
  // The third part keeps this id apart from any that the run's own completion can have.
  const id = JSON.stringify([run.id, null, "overdue"]);
  if (draft.find("completions", id)) return;
  const fields = { id, status: "timeout", findings: "", isOverdue: true } as const;
  const completion = addCompletion(draft, run, policy, { ...fields, deadlineAt: run.deadlineAt });
  const hold = holdOn(draft, [completion]);
  if (hold) moveWithVerdict(draft, completion, { action: "hold", reason: hold.reason });
}
