// The scheduled job that pushes events. It calls no session, so a slow receiver holds up no hook.
import type { Env, Output } from "../../schema/caller.ts";
import { subrequestsOf } from "../../schema/jobs.ts";
import { readWebhooks, type Webhook } from "../../schema/settings.ts";
import { timeView } from "../../schema/views.ts";
import { connect, type Database } from "../store/database.ts";
import { recordPosts, sweepEvents, takeEvents } from "../store/pushes.ts";
import type { Receiver } from "../store/receivers.ts";
import { postEvent } from "./post.ts";
import { mayPost, standingAfter } from "./standing.ts";

/** As many connections as a Worker may have open. */
const AT_ONCE = 6;
/** A run starts no more posts after this, so that it ends before the next minute's run. */
const RUN_MS = 40_000;
/** A page of posts takes one trip to the database before it, and one after. */
const TRIPS_A_PAGE = 2;

/** One tenant's part in a run. */
interface Turn {
  receiver: Receiver;
  webhook: Webhook;
  sent: number;
  failed: number;
  /** The latest failure. */
  error?: string;
}

export async function runPush(env: Env, scheduledAt: number): Promise<void> {
  const webhooks = readWebhooks(env);
  if (Object.keys(webhooks).length === 0) return;
  const db = connect(env);
  const startedAt = Date.now();
  const clock = (): number => scheduledAt + Date.now() - startedAt;

  const withDue = await sweepEvents(db, webhooks, scheduledAt);
  let subrequests = subrequestsOf(env) - 1;
  const all = withDue.map(
    ({ receiver, webhook }): Turn => ({ receiver, webhook, sent: 0, failed: 0 }),
  );
  // Tenants take turns, from the one that has waited longest, so that no backlog starves another.
  const turns = all.toSorted((a, b) => a.receiver.triedAt - b.receiver.triedAt);
  try {
    for (const turn of turns) {
      if (subrequests <= TRIPS_A_PAGE || clock() > scheduledAt + RUN_MS) break;
      if (!mayPost(turn.receiver, scheduledAt)) continue;
      const isRecovering = turn.receiver.pausedUntil !== null;
      const limit = Math.min(isRecovering ? 1 : AT_ONCE, subrequests - TRIPS_A_PAGE);
      const posted = await postPage(db, turn, limit, scheduledAt, clock);
      subrequests -= TRIPS_A_PAGE + posted;
      if (posted === limit) turns.push(turn);
    }
  } finally {
    for (const turn of all) log(env.OUTPUT ?? console, turn, scheduledAt);
  }
}

/** Returns how many events it posted. */
async function postPage(
  db: Database,
  turn: Turn,
  limit: number,
  dueBy: number,
  clock: () => number,
): Promise<number> {
  const { receiver, webhook } = turn;
  const taken = await takeEvents(db, receiver.tenant, dueBy, limit);
  if (taken.length === 0) return 0;
  const outcomes = await Promise.all(taken.map((push) => postEvent(webhook, push)));
  const delivered = taken.filter((_push, index) => outcomes[index] === undefined);
  turn.receiver = { ...receiver, ...standingAfter(receiver, outcomes, clock(), Math.random()) };
  turn.sent += delivered.length;
  turn.failed += taken.length - delivered.length;
  turn.error = turn.receiver.error ?? turn.error;
  await recordPosts(db, turn.receiver, delivered);
  return taken.length;
}

function log(output: Output, { receiver, sent, failed, error }: Turn, now: number): void {
  if (sent + failed === 0) return;
  const { tenant, stoppedAt } = receiver;
  const line = { job: "push", tenant, sent, failed, error, stopped: stoppedAt ? true : undefined };
  output.log(JSON.stringify({ time: timeView(now), ...line }));
}
