import { problemResponse } from "../http/problems.ts";
import { unavailable } from "../store/database.ts";
import { fetchOf } from "./fetch.ts";
import { SILENT, startService } from "./service.ts";
import { settingsFor } from "./settings.ts";
import { openFolder } from "./storage.ts";
import type { Service } from "./types.ts";

/**
 * Opens a data folder for one command, until the process ends. A bot may be using it, with another
 * version or other settings, so this neither migrates nor runs a job.
 */
export async function visitFolder(data: string): Promise<Service["fetch"]> {
  try {
    const settings = { ...settingsFor(data, {}), jobs: [] };
    const storage = await openFolder(data);
    process.once("exit", storage.close);
    return fetchOf(startService(storage, settings, { OUTPUT: SILENT }));
  } catch (error) {
    // The client reports whatever `fetch` throws as "cannot be reached", which would hide the cause.
    return async () => problemResponse(unavailable((error as Error).message).refusal);
  }
}
