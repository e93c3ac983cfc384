import type { Caller } from "../schema/caller.ts";
import { limits } from "../schema/constants.ts";
import type { Answer, Body } from "../schema/hooks/index.ts";
import { answer, request } from "../schema/hooks/outbox.ts";
import { bytesOf } from "../schema/size.ts";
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

/** Visits the sessions that have something due, until the answer is full or its time is up. */
async function ofTenant(caller: Caller, body: Body<"outbox">): Promise<Answer<"outbox">> {
  const now = Date.now();
  const poll = { now, before: now - body.olderThanSeconds * 1000, poll: body.poll };
  const count = limits.outboxSessions + 1;
  const sessions = await sessionsWithDue(connect(caller.env), caller.tenant, {
    ...poll,
    count,
    host: body.host,
  });
  const all: Answer<"outbox"> = { deliveries: [], announces: [], more: false };
  const faults: unknown[] = [];
  let bytes = 0;
  for (const [index, session] of sessions.entries()) {
    const limit = body.limit - entriesIn(all);
    const isFull = index === limits.outboxSessions || limit <= 0 || bytes >= limits.pageBytes;
    // Stop before the client times out. Otherwise entries would use up one of their offers in an
    // answer that nobody reads.
    const isLate = index > 0 && Date.now() - now > limits.outboxMilliseconds;
    if (isFull || isLate) return { ...all, more: true };
    try {
      const own = await callSession(caller, session, "outbox", { ...body, session, limit });
      all.deliveries.push(...own.deliveries);
      all.announces.push(...own.announces);
      if (own.next) all.next = [...(all.next ?? []), ...own.next];
      all.more ||= own.more;
      bytes += bytesOf(own);
    } catch (fault) {
      faults.push(fault);
    }
  }
  // The sessions that worked have already counted their offers, so their entries must reach the
  // caller even if another session failed.
  if (faults.length > 0 && entriesIn(all) === 0) throw faults[0];
  return { ...all, more: all.more || faults.length > 0 };
}

function entriesIn({ deliveries, announces, next = [] }: Answer<"outbox">): number {
  return deliveries.length + announces.length + next.length;
}
