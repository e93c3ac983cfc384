import { recordMessage } from "../delivery/edits.ts";
import { failedSendNotice } from "../delivery/notices.ts";
import { applyReceipt, isReplay } from "../delivery/receipts.ts";
import { setState } from "../delivery/states.ts";
import type { TurnEnd } from "./turn-end.ts";

/** Records what the host sent by itself. For a row that is known, a given state is its receipt. */
export function recordSent(turn: TurnEnd): void {
  const { draft, round } = turn;
  for (const message of turn.body.sent) {
    const { state } = message;
    const known = draft.find("messages", message.id);
    if (!known) {
      const fields = { source: "sent", round: round.id, state: state ?? "delivered" } as const;
      const { row, reopened } = recordMessage(draft, message, fields);
      turn.handedOut.push(...reopened);
      if (row.state === "delivered") continue;
      setState(draft, row, row.state, { receipt: state });
      draft.note("receipt", `receipt-${state}`);
    } else if (state && !isReplay(known, { state })) {
      const row = applyReceipt(draft, known, { state });
      if (row.state === "failed") turn.notices.push(failedSendNotice(row));
      if (row.reopened === known.reopened) continue;
      turn.handedOut.push(...draft.recallAll("completions", row.reopened));
    }
  }
}
