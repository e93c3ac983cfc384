// A run that has not reported by its deadline, or whose lease lapses, is completed by the service.

import { limits } from "../../../schema/constants.ts";
import type { Policy } from "../../../schema/policy.ts";
import type { Completion, Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { addCompletion } from "./completions.ts";
import { leaveGroup } from "./groups.ts";
import { heldCompletions, holdOn } from "./holds.ts";
import { moveWithVerdict } from "./states.ts";

/** One call completes at most this many overdue runs. The rest wait for the next call. */
const RUNS_A_CALL = 100;

export function setDeadline(draft: Draft, run: Run, seconds: number): Run {
  return expireAt(draft, run, after(draft, seconds));
}

/** Takes or renews a run's lease, which is a deadline that the host keeps putting off. */
export function renewLease(draft: Draft, run: Run, seconds: number): Run {
  const lease = run.lease ?? { limit: run.deadlineAt };
  draft.change("runs", run, { lease });
  clearDeadline(draft, run);
  return expireAt(draft, run, Math.min(after(draft, seconds), lease.limit ?? Infinity));
}

function after(draft: Draft, seconds: number): number {
  return draft.now + Math.ceil(seconds * 1000);
}

function expireAt(draft: Draft, run: Run, deadlineAt: number): Run {
  const { count = 0, nextAt = Infinity } = draft.session.deadlines ?? {};
  draft.update({ deadlines: { count: count + 1, nextAt: Math.min(nextAt, deadlineAt) } });
  return draft.change("runs", run, { deadlineAt });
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
 * Gives each overdue run a completion that says it failed. These start out held, so the caller must
 * go on to hand out what is due.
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
  for (const run of overdue) addFailure(draft, run, policy);

  const { deadlines } = draft.session;
  const nextAt = runs[overdue.length]?.deadlineAt;
  if (deadlines && nextAt) draft.update({ deadlines: { ...deadlines, nextAt } });
}

/** The third part keeps this id apart from any that the run's own completion can have. */
export function overdueId(run: Run): string {
  return JSON.stringify([run.id, null, "overdue"]);
}

function addFailure(draft: Draft, run: Run, policy: Policy): void {
  const id = overdueId(run);
  if (draft.find("completions", id)) return;
  const hasLapsed = run.lease !== null && run.deadlineAt !== run.lease.limit;
  const cause: Pick<Completion, "status" | "deadlineAt"> = hasLapsed
    ? { status: "error", deadlineAt: null }
    : { status: "timeout", deadlineAt: run.deadlineAt };
  const fields = { id, findings: "", isOverdue: true, ...cause };
  const completion = addCompletion(draft, run, policy, fields);
  const hold = holdOn(draft, [completion]);
  if (hold) moveWithVerdict(draft, completion, { action: "hold", reason: hold.reason });
}
