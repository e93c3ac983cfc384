// The scheduled job that pushes events. It calls no session, so a slow receiver holds up no hook.
import type { Env, Output } from "../../schema/caller.ts";
import { readWebhooks, type Webhook } from "../../schema/settings.ts";
import { timeView } from "../../schema/views.ts";
import { connect, type Database } from "../store/database.ts";
import { markDelivered, sweepEvents, takeEvents } from "../store/pushes.ts";
import { postEvent } from "./post.ts";

/** As many connections as a Worker may have open. */
const AT_ONCE = 6;
/** A run starts no more posts after this, so that it ends before the next minute's run. */
const RUN_MS = 45_000;

interface Receiver {
  tenant: string;
  webhook: Webhook;
  sent: number;
  failed: number;
  /** The latest failure. */
  error?: string;
}

export async function runPush(env: Env, now: number): Promise<void> {
  const receivers = Object.entries(readWebhooks(env)).map(
    ([tenant, webhook]): Receiver => ({ tenant, webhook, sent: 0, failed: 0 }),
  );
  if (receivers.length === 0) return;
  const db = connect(env);
  const deadline = Date.now() + RUN_MS;
  try {
    for (const { tenant, webhook } of receivers) await sweepEvents(db, tenant, webhook.events, now);
    // Tenants take turns, so that one's backlog cannot use up the whole run.
    const turns = [...receivers];
    for (let next = turns.shift(); next && Date.now() < deadline; next = turns.shift()) {
      if (await postSome(db, next, now)) turns.push(next);
    }
  } finally {
    for (const receiver of receivers) log(env.OUTPUT ?? console, receiver, now);
  }
}

/** Returns whether this run should post more to the receiver. */
async function postSome(db: Database, receiver: Receiver, now: number): Promise<boolean> {
  const taken = await takeEvents(db, receiver.tenant, now, AT_ONCE);
  const outcomes = await Promise.all(taken.map((push) => postEvent(receiver.webhook, push)));
  const delivered = taken.filter((_push, index) => outcomes[index] === undefined);
  const failures = outcomes.filter((failure) => failure !== undefined);
  receiver.sent += delivered.length;
  receiver.failed += failures.length;
  receiver.error = failures.at(-1)?.message ?? receiver.error;
  await markDelivered(db, delivered);
  return taken.length === AT_ONCE && failures.every(({ isReachable }) => isReachable);
}

function log(output: Output, { tenant, sent, failed, error }: Receiver, now: number): void {
  if (sent + failed === 0) return;
  output.log(JSON.stringify({ time: timeView(now), job: "push", tenant, sent, failed, error }));
}
