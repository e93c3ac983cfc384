import type { Miniflare } from "miniflare";
import { type CronJob, crons } from "../../schema/jobs.ts";
import { databaseFile } from "../local/folder.ts";
import { startSchedule } from "../local/schedule.ts";
import { settingsFor } from "../local/settings.ts";
import { openStorage } from "../local/storage.ts";
import { serveDatabase } from "./database.ts";
import { type RunningWorker, serveWorker, type WorkerOptions } from "./worker.ts";

export interface ServiceOptions extends WorkerOptions {
  /** The folder for the database, and for the key where none is set. */
  data: string;
}

export interface LocalService extends RunningWorker {
  /** The data folder's key, where `REPLYONCE_KEYS` is not set. */
  ownKey?: string;
  stop(): Promise<void>;
}

/** Miniflare types this with a package that it does not install. */
interface Schedulable {
  scheduled(options: { cron: string }): Promise<{ outcome: string }>;
}

async function fire(job: CronJob, miniflare: Miniflare): Promise<string> {
  const worker = (await miniflare.getWorker()) as unknown as Schedulable;
  return (await worker.scheduled({ cron: crons[job] })).outcome;
}

/** The deployed form on this machine: a database, migrated, and the Worker in front of it. */
export async function startLocalService(options: ServiceOptions): Promise<LocalService> {
  const { data, log } = options;
  const { variables, ownKey, jobs } = settingsFor(data, options.variables);
  (await openStorage(variables, data)).close();
  const database = variables.LIBSQL_URL ? undefined : await serveDatabase(databaseFile(data));
  try {
    const worker = await serveWorker({
      ...options,
      variables: { ...variables, ...database?.variables },
    });
    let isStopped = false;
    const stopSchedule = startSchedule(jobs, async (job) => {
      const outcome = await fire(job, worker.miniflare).catch(() => "unreachable");
      if (outcome === "ok" || isStopped) return;
      log.write(`${JSON.stringify({ time: new Date().toISOString(), job, error: outcome })}\n`);
    });
    const stop = (): Promise<void> => {
      isStopped = true;
      stopSchedule();
      return worker.miniflare.dispose().finally(database?.close);
    };
    return { ...worker, ownKey, stop };
  } catch (error) {
    await database?.close();
    throw error;
  }
}
