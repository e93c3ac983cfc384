// Gives up on an announce that was offered as often as it may be.
import { userAt } from "../../../schema/routes.ts";
import type { Completion } from "../../../schema/state.ts";
import { asReply } from "../delivery/replies.ts";
import { record, withhold } from "../delivery/rows.ts";
import type { Draft } from "../draft.ts";
import { resultsOf } from "./runs.ts";
import { move } from "./states.ts";

/**
 * A result whose round was interrupted gets its line, in a row that is due at once. The others are
 * listed as abandoned.
 */
export function abandon(draft: Draft, batch: Completion[]): void {
  // One announce is one item on the attention list, however many results it has.
  let attentionAt: number | null = draft.now;
  for (const { run, completion } of resultsOf(draft, batch)) {
    const { lastResort: text, status, findings } = completion;
    const to = userAt(run.origin);
    if (text === null || !to) {
      move(draft, completion, { action: "abandon", reason: "abandoned" }, { attentionAt });
      attentionAt = null;
      continue;
    }
    const row = record(draft, { to, text, source: "fallback", round: null, retryAt: draft.now });
    draft.note("deliver", "fallback");
    if (status === "ok") withhold(draft, { to, text: findings, reason: "untold", round: null });
    // The line tells a failure, but not a success.
    const grounds = status === "ok" ? undefined : { rule: "fallback", replies: [asReply(row)] };
    move(draft, completion, { action: "settle", reason: "untold", grounds });
  }
}
