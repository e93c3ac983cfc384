import type { CronJob } from "../../schema/jobs.ts";
import { readJudge, readSettings, type Variables } from "../../schema/settings.ts";
import { prepareFolder } from "./folder.ts";
import { keptKey, keyFile } from "./keys.ts";
import { jobsOf } from "./schedule.ts";

/** The tenant of a data folder's own key. */
export const OWN_TENANT = "local";

export interface LocalSettings {
  variables: Variables;
  /** The data folder's key, where `REPLYONCE_KEYS` is not set. */
  ownKey?: string;
  jobs: CronJob[];
}

/** Checks the settings, prepares the data folder, and adds its key where none is set. */
export function settingsFor(data: string, given: Variables): LocalSettings {
  readSettings(given);
  readJudge(given);
  prepareFolder(data);
  if (given.REPLYONCE_KEYS?.trim()) return { variables: given, jobs: jobsOf(given) };
  const ownKey = keptKey(data);
  const variables = { ...given, REPLYONCE_KEYS: JSON.stringify({ [OWN_TENANT]: [ownKey] }) };
  try {
    readSettings(variables);
  } catch (cause) {
    throw new Error(`${keyFile(data)} holds no valid key. Delete it to get a new one.`, { cause });
  }
  return { variables, ownKey, jobs: jobsOf(variables) };
}
