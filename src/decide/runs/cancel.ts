import type { Draft } from "../draft.ts";
import { dropUnwanted } from "./completions.ts";
import { clearDeadline } from "./deadlines.ts";
import { endPauseIfChildless } from "./family.ts";
import { leaveGroup } from "./groups.ts";
import { expectedRun } from "./runs.ts";

/** Cancels runs with all of their descendants. A run that is not known yet is cancelled in advance. */
export function cancelRuns(draft: Draft, ids: readonly string[]): void {
  // Iterating over a Set also visits what is added on the way, so this reaches each descendant
  // once.
  const family = new Set(ids);
  for (const id of family) {
    for (const child of cancelRun(draft, id)) family.add(child);
  }
  const parents = new Set(draft.recallAll("runs", ids).map(({ parent }) => parent));
  for (const parent of parents) endPauseIfChildless(draft, parent);
}

/** Cancels one run, and returns the ids of its children. */
function cancelRun(draft: Draft, id: string): string[] {
  const known = draft.recall("runs", id);
  if (!known) {
    return draft.put("expectedRuns", { ...expectedRun(draft, id), cancelled: true }).children;
  }
  const run = draft.change("runs", known, { cancelled: true });
  clearDeadline(draft, run);
  leaveGroup(draft, run);
  dropUnwanted(draft, run);
  return run.children;
}
