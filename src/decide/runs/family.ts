// Runs that spawn runs. A child reports to its parent, and no user hears from it.
import { limits } from "../../../schema/constants.ts";
import type { Completion, Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { invalidField } from "../refusals.ts";
import { dropResult } from "./completions.ts";
import { leaveGroup } from "./groups.ts";
import { heldCompletions } from "./holds.ts";
import { expectedRun, isAwaited, unsettledOf } from "./runs.ts";
import { move } from "./states.ts";
import { isAtOrAfter } from "./telling.ts";

/** Adds a run to its parent's children. The parent's own `spawn` may not have arrived yet. */
export function adopt(draft: Draft, parentId: string, child: Run): void {
  requireSoundChain(draft, parentId, child);
  const parent = draft.recall("runs", parentId);
  if (parent) {
    draft.change("runs", parent, { children: [...parent.children, child.id] });
    return;
  }
  const expected = expectedRun(draft, parentId);
  draft.put("expectedRuns", { ...expected, children: [...expected.children, child.id] });
}

function requireSoundChain(draft: Draft, parentId: string, child: Run): void {
  let length = 1;
  for (let id: string | null | undefined = parentId; id; id = draft.recall("runs", id)?.parent) {
    if (id === child.id) throw invalidField("/parent", "would make this run its own ancestor");
    if (++length > limits.runDepth) throw tooDeep();
  }
  for (let ids = child.children; ids.length > 0; ids = childrenOf(draft, ids)) {
    if (++length > limits.runDepth) throw tooDeep();
  }
}

function tooDeep(): Error {
  return invalidField("/parent", `would make a chain of more than ${limits.runDepth} runs`);
}

function childrenOf(draft: Draft, ids: string[]): string[] {
  return draft.recallAll("runs", ids).flatMap(({ children }) => children);
}

export function isCancelled(draft: Draft, id: string): boolean {
  return (draft.recall("runs", id) ?? draft.find("expectedRuns", id))?.cancelled ?? false;
}

/** A child that has only paused for children of its own has not finished either. */
export function hasUnfinishedChildren(draft: Draft, run: Run): boolean {
  if (run.children.length === 0) return false;
  const paused = new Set(heldCompletions(draft).flatMap((one) => (one.isPause ? [one.run] : [])));
  return draft.recallAll("runs", run.children).some((one) => isAwaited(one) || paused.has(one.id));
}

/**
 * A pause is a completion that came while the run's children were still running, and is often only
 * "Waiting for my subagents". If the run's next completion brings a result, the pause is dropped.
 * If not, the pause may have been the result, so it stops waiting.
 */
export function endPauses(draft: Draft, run: Run, next: Completion): void {
  const bringsResult = next.status === "ok" && next.findings !== "";
  for (const pause of unsettledOf(draft, run)) {
    if (!pause.isPause || pause.id === next.id) continue;
    if (bringsResult) dropResult(draft, pause, "superseded");
    else draft.change("completions", pause, { isPause: false });
  }
}

/**
 * Ends a parent's pause when a cancel has left it no child to wait for. Only a child's result would
 * resume that parent, so what it said when it paused is its final result.
 */
export function endPauseIfChildless(draft: Draft, parentId: string | null): void {
  const parent = draft.recall("runs", parentId);
  if (!parent || hasUnfinishedChildren(draft, parent)) return;
  const pause = unsettledOf(draft, parent).find(({ isPause }) => isPause);
  const children = draft.recallAll("runs", parent.children);
  if (!pause || children.some(({ unsettled }) => unsettled.length > 0)) return;
  draft.change("completions", pause, { isPause: false });
  leaveGroup(draft, parent);
}

/** Settles the children's results that were announced to a parent before it ended with `ok`. */
export function settleChildren(draft: Draft, parent: Run, { endedAt }: Completion): void {
  const reported = draft
    .recallAll("runs", parent.children)
    .flatMap((run) => unsettledOf(draft, run));
  for (const completion of reported) {
    const { state, announcedAt } = completion;
    if (state === "held" || announcedAt === null) continue;
    if (endedAt !== null && !isAtOrAfter(endedAt, announcedAt)) continue;
    move(draft, completion, { action: "settle", reason: "parent-completed" });
  }
}
