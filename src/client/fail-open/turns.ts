import { limits } from "../../../schema/constants.ts";
import type { Answer, Input } from "../../../schema/hooks/index.ts";
import type { Plan } from "../connection.ts";
import type { ClientContext } from "../context.ts";
import { decideTurn } from "../degraded/end-of-turn.ts";
import { expectReplyonceError, isRefusal, type ReplyonceError } from "../error.ts";
import type { Transport } from "../transport.ts";
import type { Decision } from "../types.ts";
import { nextForHost } from "./next.ts";

export async function roundStart(
  { transport, connection, journal }: ClientContext,
  call: Input<"round-start">,
): Promise<Decision<"round-start">> {
  let failure: ReplyonceError | undefined;
  const decision = await connection.call({
    hook: "round-start",
    call,
    ask: (deadline) => startOrWait(transport, call, deadline),
    decide: (error) => {
      failure = error;
      const inboundState = error?.inboundState ?? "new";
      const cancelled = journal.isCancelled(call.session, call.round) || undefined;
      return { snapshotSeq: 0, alreadyAnswered: false, inboundState, cancelled, replayed: false };
    },
    catchUp: (_, deadline) => transport.post("round-start", { ...call, waitSeconds: 0 }, deadline),
  });
  const wasRefused = failure !== undefined && isRefusal(failure);
  journal.started(call, { wasMissed: decision.degraded ?? false, wasRefused });
  return decision;
}

/**
 * Asks first without waiting for the lock. A service that hangs looks like one that is waiting, so
 * one call for both would cost every turn of an outage its whole `waitSeconds`. A wait that is
 * longer than one call may last is made of several.
 */
async function startOrWait(
  transport: Transport,
  call: Input<"round-start">,
  deadline: number,
): Promise<Answer<"round-start">> {
  let left = Number(call.waitSeconds ?? 0);
  for (let waitSeconds = 0; ; ) {
    try {
      const until = waitSeconds === 0 ? deadline : undefined;
      return await transport.post("round-start", { ...call, waitSeconds }, until);
    } catch (error) {
      if (expectReplyonceError(error).code !== "round-in-progress" || !(left > 0)) throw error;
    }
    waitSeconds = Math.min(left, limits.waitSeconds);
    left -= waitSeconds;
  }
}

export async function endOfTurn(
  context: ClientContext,
  input: Input<"end-of-turn">,
): Promise<Decision<"end-of-turn">> {
  const { transport, connection, journal, aliases } = context;
  const { session, round } = input;
  const { missedStart, ended } = journal.round(session, round);
  const call = missedStart ? withStart(input, missedStart) : input;
  const isRepeat = ended?.attempt === (call.attempt ?? 1) && ended.text === (call.text ?? "");

  const plan: Plan<"end-of-turn"> = {
    hook: "end-of-turn",
    call,
    ask: async (deadline) => {
      const answer = await transport.post("end-of-turn", call, deadline);
      const deliveries = answer.deliveries.map((one) => aliases.forHost(session, one));
      const announces = answer.announces.map((one) => aliases.forHost(session, one));
      return { ...answer, deliveries, announces };
    },
    decide: () =>
      isRepeat
        ? { ...ended.answer, replayed: true }
        : decideTurn(journal.withoutSecondApology(call), journal.round(session, round)),
    catchUp: async (told, deadline) => {
      let answer = await transport.post("end-of-turn", call, deadline);
      const { deliveries } = answer;
      if (answer.action === "nudge" && told.action !== "nudge") {
        answer = await transport.post("end-of-turn", afterNudge(call), deadline);
        deliveries.push(...answer.deliveries);
      }
      aliases.linkDeliveries(session, told.deliveries, deliveries);
    },
    // The service refused the call, so end the round without its text, or it would keep the lock.
    // To the service that looks like silence. If the text was delivered, tell it to trust the
    // silence, so that it sends no fallback for a result that the text may have told.
    afterRefusal: (told, deadline) => {
      const policy = told.action === "deliver" ? ({ silence: "trust" } as const) : undefined;
      return transport.post(
        "end-of-turn",
        { session, round, attempt: call.attempt, interrupted: call.interrupted, policy },
        deadline,
      );
    },
  };
  const decision = await journal.whileEnding(session, round, () => connection.call(plan));
  journal.ended(call, decision);
  return nextForHost(context, decision);
}

/**
 * Adds what the round's start would have told the service. Without the origin, the reply would be
 * withheld as `no-origin`. Without `inbound`, each redelivery would be answered afresh.
 */
function withStart(call: Input<"end-of-turn">, start: Input<"round-start">): Input<"end-of-turn"> {
  const announces = [...new Set([...(start.announces ?? []), ...(call.announces ?? [])])];
  const inbound = call.inbound ?? start.inbound;
  return { ...call, origin: call.origin ?? start.origin, inbound, announces };
}

/** Closes a round whose nudge no model will see. */
export function afterNudge(call: Input<"end-of-turn">): Input<"end-of-turn"> {
  return { ...call, text: "", attempt: 2 };
}
