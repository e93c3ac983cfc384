import type { Answer, Input } from "../../schema/hooks/index.ts";
import type { Aliases } from "./aliases.ts";
import type { Connection } from "./connection.ts";
import { decideAnnounce } from "./degraded/completion-announce.ts";
import { decideTurn } from "./degraded/end-of-turn.ts";
import { decideMessage } from "./degraded/messages.ts";
import type { Journal } from "./journal.ts";
import type { Transport } from "./transport.ts";
import type { Decision, OpenHooks } from "./types.ts";

export interface Context {
  transport: Transport;
  connection: Connection;
  journal: Journal;
  aliases: Aliases;
}

export function failOpenHooks(context: Context): OpenHooks {
  return {
    roundStart: (call) => roundStart(context, call),
    messages: (call) => messages(context, call),
    endOfTurn: (call) => endOfTurn(context, call),
    spawn: (call) => spawn(context, call),
    completionAnnounce: (call) => completionAnnounce(context, call),
    receipts: (call) => receipts(context, call),
    outbox: (call = {}) => outbox(context, call),
  };
}

async function roundStart(
  { transport, connection, journal }: Context,
  call: Input<"round-start">,
): Promise<Decision<"round-start">> {
  const decision = await connection.call({
    hook: "round-start",
    call,
    ask: (deadline) => transport.post("round-start", call, deadline),
    decide: () => ({
      snapshotSeq: 0,
      alreadyAnswered: false,
      inboundState: "new",
      replayed: false,
    }),
    catchUp: (_, deadline) => transport.post("round-start", { ...call, waitSeconds: 0 }, deadline),
  });
  journal.started(call, decision.degraded ?? false);
  return decision;
}

async function messages(
  { transport, connection, journal }: Context,
  call: Input<"messages">,
): Promise<Decision<"messages">> {
  const decision = await connection.call({
    hook: "messages",
    call,
    ask: (deadline) => transport.post("messages", call, deadline),
    decide: () => decideMessage(call, journal.round(call.session, call.round).replies),
    // A withheld message gets no receipt, so recording it late could leave a row for the outbox.
    catchUp: async (told, deadline) =>
      told.action === "send" && transport.post("messages", call, deadline),
  });
  if (decision.action === "send") journal.sent({ ...call, text: decision.text });
  return decision;
}

async function endOfTurn(
  context: Context,
  input: Input<"end-of-turn">,
): Promise<Decision<"end-of-turn">> {
  const { transport, connection, journal, aliases } = context;
  const { session, round } = input;
  const known = journal.round(session, round);
  const call = known.missedStart ? withStart(input, known.missedStart) : input;
  const { ended } = known;
  const isRepeat = ended?.attempt === (call.attempt ?? 1) && ended.text === (call.text ?? "");

  const decision = await connection.call({
    hook: "end-of-turn",
    call,
    ask: async (deadline) => {
      const answer = await transport.post("end-of-turn", call, deadline);
      const deliveries = answer.deliveries.map((one) => aliases.forHost(session, one));
      const announces = answer.announces.map((one) => aliases.forHost(session, one));
      return { ...answer, deliveries, announces };
    },
    decide: () => (isRepeat ? { ...ended.answer, replayed: true } : decideTurn(call, known, true)),
    catchUp: async (told, deadline) => {
      let answer = await transport.post("end-of-turn", call, deadline);
      if (answer.action === "nudge" && told.action !== "nudge") {
        answer = await transport.post("end-of-turn", afterNudge(call), deadline);
      }
      aliases.linkDeliveries(session, told.deliveries, answer.deliveries);
    },
    // The round would otherwise keep its lock. Its text is unknown there, so silence proves nothing.
    afterRefusal: (told, deadline) => {
      const policy = told.action === "deliver" ? ({ silence: "trust" } as const) : undefined;
      return transport.post(
        "end-of-turn",
        { session, round, attempt: call.attempt, interrupted: call.interrupted, policy },
        deadline,
      );
    },
  });
  journal.ended(call, decision);
  return decision;
}

/** Without its origin, the service would withhold the round's reply as `no-origin`. */
function withStart(call: Input<"end-of-turn">, start: Input<"round-start">): Input<"end-of-turn"> {
  const announces = [...new Set([...(start.announces ?? []), ...(call.announces ?? [])])];
  return { ...call, origin: call.origin ?? start.origin, announces };
}

/** Closes a round whose nudge no model will see. */
export function afterNudge(call: Input<"end-of-turn">): Input<"end-of-turn"> {
  return { ...call, text: "", attempt: 2 };
}

function spawn(
  { transport, connection, journal }: Context,
  call: Input<"spawn">,
): Promise<Decision<"spawn">> {
  journal.spawned(call);
  return connection.call({
    hook: "spawn",
    call,
    ask: (deadline) => transport.post("spawn", call, deadline),
    decide: () => ({ snapshotSeq: 0, replayed: false }),
    catchUp: (_, deadline) => transport.post("spawn", call, deadline),
  });
}

function completionAnnounce(
  { transport, connection, journal, aliases }: Context,
  call: Input<"completion-announce">,
): Promise<Decision<"completion-announce">> {
  const hook = "completion-announce";
  return connection.call({
    hook,
    call,
    ask: async (deadline) =>
      aliases.forHost(call.session, await transport.post(hook, call, deadline)),
    decide: () => decideAnnounce(call, journal.run(call.session, call.run)),
    catchUp: async (told, deadline) => {
      const answer = await transport.post(hook, { ...call, canHold: false }, deadline);
      aliases.link(call.session, told.id, answer.id);
    },
  });
}

function receipts(
  { transport, connection, journal, aliases }: Context,
  call: Input<"receipts">,
): Promise<Decision<"receipts">> {
  const { session, id, state } = call;
  journal.receipted(call);
  // The service's id is known only once the backlog has been replayed, so look it up late.
  const post = (receipt: typeof call, deadline: number): Promise<Answer<"receipts">> =>
    transport.post("receipts", { ...receipt, id: aliases.forService(session, id) }, deadline);
  return connection.call({
    hook: "receipts",
    call,
    ask: (deadline) => post(call, deadline),
    decide: () => ({
      state: state === "retry" ? "pending" : state,
      withheld: [],
      announces: [],
      replayed: false,
    }),
    catchUp: (_, deadline) => post(call, deadline),
    // A platform's id that the service will not take must not leave the row for the outbox.
    afterRefusal: call.platformMessageId
      ? (_, deadline) => post({ session, id, state }, deadline)
      : undefined,
  });
}

function outbox(
  { transport, connection, aliases }: Context,
  call: Input<"outbox">,
): Promise<Decision<"outbox">> {
  return connection.call({
    hook: "outbox",
    call,
    ask: async (deadline) => {
      const answer = await transport.post("outbox", call, deadline);
      const deliveries = answer.deliveries.map((one) => aliases.forHost(one.session, one));
      const announces = answer.announces.map((one) => aliases.forHost(one.session, one));
      return { ...answer, deliveries, announces };
    },
    decide: () => ({ deliveries: [], announces: [], more: false }),
  });
}
