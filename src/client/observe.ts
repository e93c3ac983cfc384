import type { Answer, Input } from "../../schema/hooks/index.ts";
import type { ClientContext } from "./context.ts";
import { decideTurn } from "./degraded/end-of-turn.ts";
import { exactJudge } from "./degraded/judge.ts";
import { dismissRow } from "./fail-open/delivery.ts";
import { afterNudge } from "./fail-open/turns.ts";
import type { Decision, OpenHook, OpenHooks } from "./types.ts";

/** Makes the same calls, then answers so that nothing is suppressed, held, nudged or added. */
export function observingHooks(hooks: OpenHooks, context: ClientContext): OpenHooks {
  return {
    roundStart: async (call) => {
      const decision = await hooks.roundStart({ ...call, waitSeconds: 0 });
      const { snapshotSeq, replayed } = decision;
      const start = { snapshotSeq, alreadyAnswered: false, inboundState: "new", replayed } as const;
      return overrule<"round-start">(decision, start);
    },
    messages: async (call) => {
      const decision = await hooks.messages(call);
      const { seq, replayed } = decision;
      const text = call.text ?? "";
      return overrule<"messages">(decision, { action: "send", seq, text, evidence: [], replayed });
    },
    endOfTurn: (call) => endOfTurn(hooks, context, call),
    spawn: hooks.spawn,
    completionAnnounce: async (call) => {
      const decision = await hooks.completionAnnounce({ ...call, canHold: false });
      const { id, run, completion, origin, parent, replayed } = decision;
      const announce = { id, run, runs: [run], completion, origin, parent, evidence: [], replayed };
      return overrule<"completion-announce">(decision, {
        ...announce,
        action: "announce",
        reason: "not-delivered",
      });
    },
    cancel: async (call) => {
      const decision = await hooks.cancel(call);
      return overrule<"cancel">(decision, { announces: [], replayed: decision.replayed });
    },
    receipts: async (call) => {
      const decision = await hooks.receipts(call);
      const { state, replayed } = decision;
      return overrule<"receipts">(decision, { state, withheld: [], announces: [], replayed });
    },
    // Asking would use up each entry's three offers.
    outbox: async () => ({ deliveries: [], announces: [], more: false }),
  };
}

async function endOfTurn(
  hooks: OpenHooks,
  context: ClientContext,
  call: Input<"end-of-turn">,
): Promise<Decision<"end-of-turn">> {
  const { journal, aliases } = context;
  const { session } = call;
  const { origin } = journal.round(session, call.round);
  const seesNoRepeat = { ...exactJudge, covers: () => undefined };
  const unjudged = await decideTurn({ ...call, sent: [] }, { origin, messages: [] }, seesNoRepeat);
  const decision = await hooks.endOfTurn(call);
  const closing = decision.action === "nudge" ? await hooks.endOfTurn(afterNudge(call)) : undefined;
  const rows = [...decision.deliveries, ...(closing?.deliveries ?? [])];
  // A row that the host is not shown must not wait in the outbox for the day it starts enforcing.
  for (const { id } of aliases.linkDeliveries(session, unjudged.deliveries, rows)) {
    await hooks.receipts({ session, id, state: "unknown", error: "Not sent: observe mode" });
    await dismissRow(context, session, id);
  }
  // No model saw the nudge, so the result may well have been told by the host's own means.
  for (const { id, reason } of [...decision.withheld, ...(closing?.withheld ?? [])]) {
    if (reason === "untold") await dismissRow(context, session, id);
  }
  return overrule<"end-of-turn">(decision, { ...unjudged, notice: undefined });
}

function overrule<H extends OpenHook>(decision: Decision<H>, answer: Answer<H>): Decision<H> {
  return decision.degraded ? { ...answer, degraded: true } : { ...answer, observed: decision };
}
