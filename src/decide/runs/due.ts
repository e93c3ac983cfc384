// Finds the held results whose wait is over.
import type { Completion } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { openRound } from "../turns/lock.ts";
import { handOut } from "./hand-out.ts";
import { batchesOf, heldCompletions, holdOn } from "./holds.ts";

function heldBatches(draft: Draft): Completion[][] {
  return batchesOf(draft, heldCompletions(draft));
}

/**
 * Whether the open round lists one of these runs. If so it will handle them, and they must not be
 * announced again meanwhile.
 */
export function isInHand(draft: Draft, batch: readonly Completion[]): boolean {
  const listed = openRound(draft)?.announces ?? [];
  return batch.some(({ run }) => listed.includes(run));
}

export function dueBatches(draft: Draft): Completion[][] {
  return heldBatches(draft).filter((batch) => !holdOn(draft, batch) && !isInHand(draft, batch));
}

export function handOutDue(draft: Draft): Completion[] {
  return dueBatches(draft).flatMap((batch) => handOut(draft, batch));
}

/** Stores when the session next has something due. A tenant's outbox finds it by that time. */
export function noteDueTime(draft: Draft): void {
  const { deadlines, lockUntil, lines } = draft.session;
  const holdEnds = heldBatches(draft).map((batch) =>
    Math.max(holdOn(draft, batch)?.until ?? 0, isInHand(draft, batch) ? lockUntil : 0),
  );
  const first = Math.min(
    deadlines?.nextAt ?? Infinity,
    ...holdEnds,
    ...lines.map(({ until }) => until),
  );
  const dueAt = first === Infinity ? null : first;
  if (dueAt !== draft.session.dueAt) draft.update({ dueAt });
}
