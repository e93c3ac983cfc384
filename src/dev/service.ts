import type { CronJob } from "../../schema/jobs.ts";
import {
  readJudge,
  readRetentionDays,
  readSettings,
  readWebhooks,
  type Variables,
} from "../../schema/settings.ts";
import { prepareFolder } from "../local/folder.ts";
import { keptKey, keyFile } from "../local/keys.ts";
import { startSchedule } from "../local/schedule.ts";
import { openStorage } from "../local/storage.ts";
import { type RunningWorker, serveWorker, type WorkerOptions } from "./worker.ts";

export interface ServiceOptions extends WorkerOptions {
  /** The folder for the embedded database, and for the key where none is set. */
  data: string;
}

export interface LocalService extends RunningWorker {
  /** The data folder's key, where `REPLYONCE_KEYS` is not set. */
  ownKey?: string;
  stop(): Promise<void>;
}

function keysOf(ownKey: string, data: string): string {
  const REPLYONCE_KEYS = JSON.stringify({ local: [ownKey] });
  try {
    readSettings({ REPLYONCE_KEYS });
    return REPLYONCE_KEYS;
  } catch (cause) {
    throw new Error(`${keyFile(data)} holds no valid key. Delete it to get a new one.`, { cause });
  }
}

/** The scheduled jobs that these settings turn on. */
function jobsOf(variables: Variables): CronJob[] {
  const jobs: CronJob[] = [];
  if (readRetentionDays(variables) !== undefined) jobs.push("retention");
  if (Object.keys(readWebhooks(variables)).length > 0) jobs.push("push");
  return jobs;
}

/** The whole service on this machine: a database, migrated, and the Worker in front of it. */
export async function startLocalService(options: ServiceOptions): Promise<LocalService> {
  const { data } = options;
  const variables: Variables = { ...options.variables };
  readSettings(variables);
  readJudge(variables);
  prepareFolder(data);
  const ownKey = variables.REPLYONCE_KEYS?.trim() ? undefined : keptKey(data);
  if (ownKey !== undefined) variables.REPLYONCE_KEYS = keysOf(ownKey, data);
  const jobs = jobsOf(variables);

  const storage = await openStorage(variables, data);
  try {
    const worker = await serveWorker({
      ...options,
      variables: { ...variables, ...storage.variables },
    });
    const schedules = jobs.map((job) => startSchedule(job, worker.miniflare, options.log));
    const stop = (): Promise<void> => {
      for (const stopSchedule of schedules) stopSchedule();
      return worker.miniflare.dispose().finally(storage.close);
    };
    return { ...worker, ownKey, stop };
  } catch (error) {
    await storage.close();
    throw error;
  }
}
