// Outside Cloudflare nothing fires the Worker's crons, so timers run its jobs.
import type { CronJob } from "../../schema/jobs.ts";
import { readRetentionDays, readWebhooks, type Variables } from "../../schema/settings.ts";

/** The pause between two runs. A cron cannot fire more than once a minute, but a timer can. */
const PAUSE_MS: Record<CronJob, number> = { push: 2_000, retention: 15 * 60_000 };

/** The scheduled jobs that these settings turn on. It throws if their settings are wrong. */
export function jobsOf(variables: Variables): CronJob[] {
  const jobs: CronJob[] = [];
  if (readRetentionDays(variables) !== undefined) jobs.push("retention");
  if (Object.keys(readWebhooks(variables)).length > 0) jobs.push("push");
  return jobs;
}

/**
 * Runs each job now, since a laptop's service may never last a whole interval, and then again after
 * each pause. `run` reports its own faults. The returned function stops the schedule.
 */
export function startSchedule(jobs: CronJob[], run: (job: CronJob) => Promise<void>): () => void {
  const timers = new Map<CronJob, NodeJS.Timeout>();
  let isStopped = false;
  async function repeat(job: CronJob): Promise<void> {
    await Promise.allSettled([run(job)]);
    if (!isStopped) timers.set(job, setTimeout(repeat, PAUSE_MS[job], job).unref());
  }
  for (const job of jobs) void repeat(job);
  return () => {
    isStopped = true;
    for (const timer of timers.values()) clearTimeout(timer);
  };
}
