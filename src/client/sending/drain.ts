import type { Sending } from "../context.ts";
import { DEFAULT_LEASE_SECONDS } from "../renewals.ts";
import { Dispatch } from "./dispatch.ts";
import type { DrainOptions, DrainResult } from "./types.ts";

const MAX_PAGES = 100;
const DEFAULT_AGE_SECONDS = 60;

/** Sends what a crash or a rate limit left behind, in order. */
export async function drainOutbox(
  sending: Sending,
  { send, leaseSeconds = DEFAULT_LEASE_SECONDS, ...query }: DrainOptions,
): Promise<DrainResult> {
  const dispatch = new Dispatch(sending, send, leaseSeconds);
  const { sender, sent } = dispatch;
  const due: DrainResult["announces"] = [];
  const pages: Promise<unknown>[] = [];
  const startedAt = performance.now();
  for (let more = true; more && pages.length < MAX_PAGES; ) {
    // A later page must skip the announces that this drain was just offered, or each would lose an offer.
    const elapsed = pages.length === 0 ? 0 : (performance.now() - startedAt) / 1000;
    const olderThanSeconds = Math.max(query.olderThanSeconds ?? DEFAULT_AGE_SECONDS, elapsed);
    const page = await sending.hooks.outbox({ ...query, olderThanSeconds, sender });
    // The next page is asked for at once, so that one slow chat holds up no other.
    pages.push(dispatch.send([], page));
    due.push(...page.announces);
    more = page.more;
  }
  await Promise.all(pages);
  for (const { session, announces } of sent) {
    due.push(...announces.map((announce) => ({ ...announce, session })));
  }
  const announces = due.filter((one) => sending.announces.take(one.session, one));
  const { retryAfterSeconds } = dispatch;
  return retryAfterSeconds === undefined
    ? { sent, announces }
    : { sent, announces, retryAfterSeconds };
}
