// Runs of one group and origin are announced together. A group's record lists who is still running.
import type { Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";

/** Null for a run in no group, and for one with a parent, whose result never waits for others. */
export function groupIdOf({ group, origin, parent }: Run): string | null {
  if (group === null || parent !== null) return null;
  return JSON.stringify([group, origin?.channelType, origin?.platformId, origin?.threadId]);
}

export function unfinishedIn(draft: Draft, groupId: string | null): string[] {
  return draft.recall("groups", groupId)?.unfinished ?? [];
}

export function joinGroup(draft: Draft, run: Run): void {
  const id = groupIdOf(run);
  if (id === null) return;
  const unfinished = draft.find("groups", id)?.unfinished ?? [];
  draft.put("groups", { id, unfinished: [...unfinished, run.id] });
}

export function leaveGroup(draft: Draft, run: Run): void {
  const group = draft.recall("groups", groupIdOf(run));
  if (!group?.unfinished.includes(run.id)) return;
  draft.change("groups", group, { unfinished: group.unfinished.filter((id) => id !== run.id) });
}
