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

/** Held completions are always in memory. */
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

/** Sorts completions into batches, each of which makes one announce: a group's, or one alone. */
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

/** One `end-of-turn` answers for all that is held, so it has to fit in one answer. */
export function fitsOnHold(held: readonly Completion[]): boolean {
  const bytes = held.reduce((sum, completion) => sum + completion.bytes, 0);
  return held.length <= limits.listLength && bytes <= limits.heldBytes;
}

/** Runs as the lock changes hands: a round that gets it back must not get its holds back too. */
export function endRoundHolds(draft: Draft): void {
  for (const completion of heldCompletions(draft)) {
    if (completion.heldBy !== null) draft.change("completions", completion, { heldBy: null });
  }
}
