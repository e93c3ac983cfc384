import type { Answer } from "../../../schema/hooks/index.ts";
import type { Parts } from "../context.ts";
import { Dispatch } from "./dispatch.ts";
import type { DrainOptions, DrainResult, Outgoing } from "./types.ts";

const MAX_PAGES = 100;
const DEFAULT_AGE_SECONDS = 60;

/** Sends what a crash or a rate limit left behind, in order. */
export async function drainOutbox(
  parts: Parts,
  { send, ...query }: DrainOptions,
): Promise<DrainResult> {
  const result: DrainResult = { sent: [], announces: [] };
  const pages: Dispatch[] = [];
  const startedAt = performance.now();
  for (let more = true; more && pages.length < MAX_PAGES; ) {
    // A later page must skip the rows that this drain was just offered, or each would lose an offer.
    const elapsed = pages.length === 0 ? 0 : (performance.now() - startedAt) / 1000;
    const olderThanSeconds = Math.max(query.olderThanSeconds ?? DEFAULT_AGE_SECONDS, elapsed);
    const page = await parts.hooks.outbox({ ...query, olderThanSeconds });
    const dispatch = new Dispatch(parts, send);
    pages.push(dispatch);
    const sent = await dispatch.send(page.deliveries.map(toOutgoing));
    const reopened = sent.flatMap(({ session, announces }) =>
      announces.map((announce) => ({ ...announce, session })),
    );
    const due = [...page.announces, ...reopened];
    result.sent.push(...sent);
    result.announces.push(...due.filter((one) => parts.announces.take(one.session, one)));
    more = page.more;
  }
  const waits = pages.flatMap((page) => page.retryAfterSeconds ?? []);
  return waits.length > 0 ? { ...result, retryAfterSeconds: Math.max(...waits) } : result;
}

function toOutgoing(row: Answer<"outbox">["deliveries"][number]): Outgoing & { round?: string } {
  const { session, round, id, to, text, kind, files, payload } = row;
  const { operation, edits, editsPlatformMessageId } = row;
  const content = { text, kind, files, payload };
  return { session, round, id, to, ...content, operation, edits, editsPlatformMessageId };
}
