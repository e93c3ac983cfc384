// Follows `madeGoodBy` to the row that the user really has. Release and the timeline both ask this.
import type { MessageRecord } from "../../../schema/state.ts";
import { STANDING } from "./evidence.ts";

export type Link = Pick<MessageRecord, "id" | "state" | "madeGoodBy">;

/** A longer chain counts as not made good, which errs towards delivering. */
const LONGEST_CHAIN = 8;

/**
 * Finds the standing row that made a failed one good. The row that did so first may have failed
 * too, and been made good in its turn.
 */
export function standInFor<T extends Link>(
  failed: Link,
  rowOf: (id: string) => T | undefined,
): T | undefined {
  let id = failed.madeGoodBy;
  for (let step = 0; id !== null && step < LONGEST_CHAIN; step++) {
    const row = rowOf(id);
    if (!row || STANDING.includes(row.state)) return row;
    id = row.madeGoodBy;
  }
  return undefined;
}

/** Where some of these rows failed, and all of those were made good: the last row that did so. */
export function standInForAll<T extends Link>(
  ids: readonly string[],
  rowOf: (id: string) => T | undefined,
): T | undefined {
  const failed = ids
    .flatMap((id) => rowOf(id) ?? [])
    .filter((row) => !STANDING.includes(row.state));
  const standIns = failed.map((row) => standInFor(row, rowOf));
  return standIns.includes(undefined) ? undefined : standIns.at(-1);
}
