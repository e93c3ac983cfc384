import type { Input } from "../../../schema/hooks/index.ts";
import type { ClientContext } from "../context.ts";
import { decideAnnounce } from "../degraded/completion-announce.ts";
import type { Decision } from "../types.ts";

export function spawn(
  { transport, connection, journal }: ClientContext,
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

export function completionAnnounce(
  { transport, connection, journal, aliases }: ClientContext,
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

export async function cancel(
  { transport, connection, journal }: ClientContext,
  call: Input<"cancel">,
): Promise<Decision<"cancel">> {
  const isNew = journal.isNewCancel(call);
  if ((call.id ?? undefined) === undefined) journal.cancelled(call);
  const decision = await connection.call({
    hook: "cancel",
    call,
    ask: (deadline) => transport.post("cancel", call, deadline),
    decide: () => ({ announces: [], replayed: !isNew }),
    // By then `all` could stop another replica's answer to a later question.
    catchUp: (_, deadline) => transport.post("cancel", { ...call, all: undefined }, deadline),
  });
  if (!decision.replayed) journal.cancelled(call);
  return decision;
}
