import type { Miniflare } from "miniflare";
import { type CronJob, crons } from "../../schema/jobs.ts";

/** Miniflare types this with a package that it does not install. */
interface Schedulable {
  scheduled(options: { cron: string }): Promise<{ outcome: string }>;
}

/** The pause between two runs. A cron cannot fire more than once a minute, but a timer can. */
const PAUSE_MS: Record<CronJob, number> = { push: 2_000, retention: 15 * 60_000 };

/**
 * Miniflare fires no cron by itself. This runs one of the Worker's scheduled jobs now, since a
 * laptop's service may never last a whole interval, and then again after each pause. The returned
 * function stops it.
 */
export function startSchedule(
  job: CronJob,
  miniflare: Miniflare,
  log: NodeJS.WritableStream,
): () => void {
  const worker = miniflare.getWorker() as unknown as Promise<Schedulable>;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  async function run(): Promise<void> {
    const outcome = await worker
      .then(async (ready) => (await ready.scheduled({ cron: crons[job] })).outcome)
      .catch(() => "unreachable");
    if (isStopped) return;
    timer = setTimeout(run, PAUSE_MS[job]);
    if (outcome === "ok") return;
    log.write(`${JSON.stringify({ time: new Date().toISOString(), job, error: outcome })}\n`);
  }
  void run();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
