import type { Caller } from "../schema/caller.ts";
import { limits } from "../schema/constants.ts";
import type { Answer, Body } from "../schema/hooks/index.ts";
import { answer, request } from "../schema/hooks/outbox.ts";
import { endpoint } from "../src/http/endpoint.ts";
import { callSession } from "../src/session/stub.ts";
import { connect } from "../src/store/database.ts";
import { sessionsWithDue } from "../src/store/due.ts";

export const outbox = endpoint({
  method: "post",
  path: "/v1/outbox",
  summary: "Offer again the deliveries and announces that a crash left behind",
  body: request,
  answer,
  access: { session: ({ body }) => body.session },
  handle: (caller, { body }) =>
    body.session === undefined
      ? ofTenant(caller, body)
      : callSession(caller, body.session, "outbox", body),
});

async function ofTenant(caller: Caller, body: Body<"outbox">): Promise<Answer<"outbox">> {
  const now = Date.now();
  const due = { now, before: now - body.olderThanSeconds * 1000, count: limits.outboxSessions + 1 };
  const sessions = await sessionsWithDue(connect(caller.env), caller.tenant, due);
  const all: Answer<"outbox"> = { deliveries: [], announces: [], more: false };
  let length = 0;
  for (const [index, session] of sessions.entries()) {
    const limit = body.limit - all.deliveries.length - all.announces.length;
    if (index === limits.outboxSessions || limit === 0 || length >= limits.pageLength) {
      return { ...all, more: true };
    }
    try {
      const own = await callSession(caller, session, "outbox", { ...body, session, limit });
      all.deliveries.push(...own.deliveries);
      all.announces.push(...own.announces);
      all.more ||= own.more;
      length += JSON.stringify(own).length;
    } catch (error) {
      // What earlier sessions offered is already spent, so it must reach the caller.
      if (limit === body.limit) throw error;
      return { ...all, more: true };
    }
  }
  return all;
}
