// The hooks as calls that never fail. Each says how it is asked, how it is decided without the
// service, and how the service is told afterwards.
import type { ClientContext } from "../context.ts";
import type { OpenHooks } from "../types.ts";
import { messages, outbox, receipts } from "./delivery.ts";
import { cancel, completionAnnounce, spawn } from "./runs.ts";
import { endOfTurn, roundStart } from "./turns.ts";

export function failOpenHooks(context: ClientContext): OpenHooks {
  return {
    roundStart: (call) => roundStart(context, call),
    messages: (call) => messages(context, call),
    endOfTurn: (call) => endOfTurn(context, call),
    spawn: (call) => spawn(context, call),
    completionAnnounce: (call) => completionAnnounce(context, call),
    cancel: (call) => cancel(context, call),
    receipts: (call) => receipts(context, call),
    outbox: (call = {}) => outbox(context, call),
  };
}
