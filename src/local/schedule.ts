import type { Miniflare } from "miniflare";

/** Miniflare types this with a package that it does not install. */
interface Schedulable {
  scheduled(): Promise<{ outcome: string }>;
}

/** The interval of the cron trigger in `wrangler.toml`. */
export const SCHEDULE_MINUTES = 15;

/**
 * Miniflare fires no cron by itself. This runs the Worker's scheduled job now, since a laptop's
 * service may never last a whole interval, and then at intervals. The returned function stops it.
 */
export function startSchedule(miniflare: Miniflare, log: NodeJS.WritableStream): () => void {
  let isStopped = false;
  async function run(): Promise<void> {
    const outcome = await miniflare
      .getWorker()
      .then(async (worker) => (await (worker as unknown as Schedulable).scheduled()).outcome)
      .catch(() => "unreachable");
    if (outcome === "ok" || isStopped) return;
    const line = { time: new Date().toISOString(), job: "retention", error: outcome };
    log.write(`${JSON.stringify(line)}\n`);
  }
  void run();
  const timer = setInterval(run, SCHEDULE_MINUTES * 60_000);
  return () => {
    isStopped = true;
    clearInterval(timer);
  };
}
