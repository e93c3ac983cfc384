import type { Answer, Input } from "../../../schema/hooks/index.ts";
import type { ClientContext } from "../context.ts";
import { decideMessage } from "../degraded/messages.ts";
import type { Decision, Id } from "../types.ts";
import { nextForHost } from "./next.ts";

export async function messages(
  context: ClientContext,
  input: Input<"messages">,
): Promise<Decision<"messages">> {
  const { transport, connection, journal } = context;
  const { session, round } = input;
  // A round that the service never started can find its twins only by what it answers.
  const { inbound, origin } = journal.round(session, round).missedStart ?? {};
  const call = inbound === undefined ? input : { inbound, origin, ...input };
  const decision = await connection.call({
    hook: "messages",
    call,
    ask: async (deadline) => nextForHost(context, await transport.post("messages", call, deadline)),
    decide: () => decideMessage(call, journal.round(session, round)),
    // A withheld message gets no receipt, so recording it late could leave a row for the outbox.
    catchUp: async (told, deadline) =>
      told.action === "send" && transport.post("messages", call, deadline),
  });
  if (decision.action === "send" && !call.draft) journal.sent(call, decision);
  return decision;
}

export function receipts(
  context: ClientContext,
  call: Input<"receipts">,
): Promise<Decision<"receipts">> {
  const { transport, connection, journal, aliases } = context;
  const { session, id } = call;
  const rowState = journal.receipted(call);
  // The service's id is known only once the backlog has been replayed, so look it up late.
  const post = (receipt: typeof call, deadline: number): Promise<Answer<"receipts">> =>
    transport.post("receipts", { ...receipt, id: aliases.forService(session, id) }, deadline);
  return connection.call({
    hook: "receipts",
    call,
    ask: async (deadline) => nextForHost(context, await post(call, deadline)),
    decide: () => ({ state: rowState, withheld: [], announces: [], replayed: false }),
    catchUp: (_, deadline) => post(call, deadline),
    // If the service refuses the platform's id, report without it, or the outbox would send again.
    afterRefusal: call.platformMessageId
      ? (_, deadline) => post({ ...call, platformMessageId: undefined }, deadline)
      : undefined,
  });
}

/** Takes a row that was left unsent on purpose off the attention list. */
export async function dismissRow(
  { transport, connection, aliases }: ClientContext,
  session: Id,
  id: Id,
): Promise<void> {
  const post = (deadline: number): Promise<Answer<"dismiss">> =>
    transport.post("dismiss", { session, id: aliases.forService(session, id) }, deadline);
  await connection.call({
    hook: "dismiss",
    call: { session, id },
    ask: post,
    decide: () => ({ dismissed: false }),
    catchUp: (_, deadline) => post(deadline),
  });
}

/** A call that got no answer is repeated under the same `poll` id, and so spends no second offer. */
export async function outbox(
  context: ClientContext,
  input: Input<"outbox">,
): Promise<Decision<"outbox">> {
  const { transport, connection, journal, aliases } = context;
  // A call for one line spends no offer, and must not use up the id of one that did.
  const isPolling = !input.to && (input.poll ?? undefined) === undefined;
  const poll = isPolling
    ? (journal.takeUnansweredPoll(input.session) ?? crypto.randomUUID())
    : input.poll;
  const call = { ...input, poll };
  const decision = await connection.call({
    hook: "outbox",
    call,
    ask: async (deadline) => {
      const answer = await transport.post("outbox", call, deadline);
      const deliveries = answer.deliveries.map((one) => aliases.forHost(one.session, one));
      const announces = answer.announces.map((one) => aliases.forHost(one.session, one));
      return { ...nextForHost(context, answer), deliveries, announces };
    },
    decide: () => ({ deliveries: [], announces: [], more: false }),
  });
  if (decision.degraded && isPolling && poll) journal.pollUnanswered(input.session, poll);
  return decision;
}
