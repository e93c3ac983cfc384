// The endpoints and the scheduled jobs, which are the same in the Worker and in a Node process.
import { attention } from "../functions/attention.ts";
import { cancel } from "../functions/cancel.ts";
import { claudeCode } from "../functions/claude-code.ts";
import { completionAnnounce } from "../functions/completion-announce.ts";
import { dismiss } from "../functions/dismiss.ts";
import { endOfTurn } from "../functions/end-of-turn.ts";
import { chatErase, erase } from "../functions/erase.ts";
import { health } from "../functions/health.ts";
import { inspector } from "../functions/inspector.ts";
import { judge } from "../functions/judge.ts";
import { messageList } from "../functions/message-list.ts";
import { messages } from "../functions/messages.ts";
import { metrics } from "../functions/metrics.ts";
import { outbox } from "../functions/outbox.ts";
import { receipts } from "../functions/receipts.ts";
import { receiver, receiverResume } from "../functions/receiver.ts";
import { release } from "../functions/release.ts";
import { roundStart } from "../functions/round-start.ts";
import { sessionKeys } from "../functions/session-keys.ts";
import { sessions } from "../functions/sessions.ts";
import { spawn } from "../functions/spawn.ts";
import { stats } from "../functions/stats.ts";
import { timeline } from "../functions/timeline.ts";
import type { Env } from "../schema/caller.ts";
import type { CronJob } from "../schema/jobs.ts";
import { type App, createApp } from "./http/app.ts";
import { runPush } from "./push/run.ts";
import { logOf } from "./session/log.ts";
import { runRetention } from "./session/retention.ts";
import { connect } from "./store/database.ts";
import { claimSignature } from "./store/signatures.ts";

/** An app keeps the settings of its first request, so each service needs its own. */
export function serviceApp(): App {
  const app = createApp({
    keyed: [
      roundStart,
      messages,
      endOfTurn,
      spawn,
      completionAnnounce,
      receipts,
      outbox,
      release,
      cancel,
      dismiss,
      claudeCode,
      messageList,
      timeline,
      sessions,
      stats,
      attention,
      metrics,
      receiver,
      receiverResume,
      erase,
      chatErase,
      sessionKeys,
      judge,
    ],
    open: [health],
    async rememberSignature(env, signature) {
      try {
        await claimSignature(connect(env), signature);
      } catch (error) {
        logOf(env).fault(undefined, error);
      }
    },
    onFault: (env, error) => logOf(env).fault(undefined, error),
  });
  app.get("/", inspector);

  return app;
}

const jobs: Record<CronJob, (env: Env, now: number) => Promise<void>> = {
  push: runPush,
  retention: runRetention,
};

export async function runJob(job: CronJob, env: Env, now: number): Promise<void> {
  try {
    await jobs[job](env, now);
  } catch (error) {
    // A local runtime reports only that a job threw, so its cause is logged here.
    logOf(env).fault(undefined, error);
    throw error;
  }
}
