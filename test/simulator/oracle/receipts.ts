// A row's state must follow from its receipts, in whatever order their copies arrived.
import type { Entry } from "../../../schema/timeline.ts";
import type { Exchange } from "../world/network.ts";
import type { Place, World } from "../world/world.ts";
import { only } from "./records.ts";

export function checkReceipts(
  world: World,
  place: Place,
  exchanges: Exchange[],
  entries: Entry[],
): void {
  const receipts = exchanges.flatMap((one) => (one.hook === "receipts" ? [one.input] : []));
  for (const { id, state } of only("message", entries)) {
    const reported = new Set(receipts.filter((one) => one.id === id).map((one) => one.state));
    if (statesAfter(reported)?.includes(state) !== false) continue;
    const detail = `${id} is ${state}, after receipts that said ${[...reported].join(", ")}.`;
    world.fail("a row follows its receipts", detail, place);
  }
}

/** Undefined where no receipt says how the send ended. */
function statesAfter(reported: Set<unknown>): string[] | undefined {
  // A late copy of `unknown` or `retry` may follow a `failed`, but never undoes a `delivered`.
  const isInDoubt = reported.has("unknown") || reported.has("retry");
  if (reported.has("failed")) return isInDoubt ? ["failed", "unknown"] : ["failed"];
  if (reported.has("delivered")) return ["delivered"];
  return reported.has("unknown") ? ["unknown"] : undefined;
}
