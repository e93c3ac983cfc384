// Why a completion waits before it is announced, and until when.
import { limits } from "../../../schema/constants.ts";
import type { Completion } from "../../../schema/state.ts";
import { openRoundId } from "../../../schema/views.ts";
import type { Draft } from "../draft.ts";
import { unfinishedIn } from "./groups.ts";

export interface Hold {
  reason: "children-running" | "group-open" | "round-open";
  until: number;
}

/** This needs no lookup, because held completions are always in memory. */
export function heldCompletions(draft: Draft): Completion[] {
  return draft.all("completions").filter(({ state }) => state === "held");
}

/** No hold lasts beyond this moment, whatever it waits for. */
function latestEndOf({ at }: Completion): number {
  return at + limits.holdSeconds * 1000;
}

export function waitsForChildren(draft: Draft, completion: Completion): boolean {
  return completion.isPause && draft.now < latestEndOf(completion);
}

/**
 * Sorts completions into batches that each make one announce: a group's members, or a single
 * result.
 */
export function batchesOf(draft: Draft, completions: readonly Completion[]): Completion[][] {
  const alone: Completion[][] = [];
  const byGroup = new Map<string, Completion[]>();
  for (const completion of completions) {
    const groupId = waitsForChildren(draft, completion) ? null : completion.groupId;
    if (groupId === null) alone.push([completion]);
    else if (byGroup.has(groupId)) byGroup.get(groupId)?.push(completion);
    else byGroup.set(groupId, [completion]);
  }
  return [...alone, ...byGroup.values()].sort((a, b) => (a[0]?.entry ?? 0) - (b[0]?.entry ?? 0));
}

/** What a batch is waiting for. Undefined where it is due. */
export function holdOn(draft: Draft, batch: readonly Completion[]): Hold | undefined {
  const until = batch.reduce((first, one) => Math.min(first, latestEndOf(one)), Infinity);
  const [first] = batch;
  if (!first || until <= draft.now) return undefined;
  if (first.isPause) return { reason: "children-running", until };
  if (unfinishedIn(draft, first.groupId).length > 0) return { reason: "group-open", until };
  const open = openRoundId(draft.session, draft.now);
  if (!batch.some(({ heldBy }) => heldBy === open)) return undefined;
  return { reason: "round-open", until: Math.min(until, draft.session.lockUntil) };
}

/**
 * Whether this much may be on hold. A single `end-of-turn` may have to announce all of it, so it
 * must fit in one answer.
 */
export function fitsOnHold(held: readonly Completion[]): boolean {
  const bytes = held.reduce((sum, completion) => sum + completion.bytes, 0);
  return held.length <= limits.listLength && bytes <= limits.heldBytes;
}

/**
 * Releases the results that were held for a round. It is called when the lock passes to another
 * round, so that they are not held again if the first round regains the lock.
 */
export function endRoundHolds(draft: Draft): void {
  for (const completion of heldCompletions(draft)) {
    if (completion.heldBy !== null) draft.change("completions", completion, { heldBy: null });
  }
}
