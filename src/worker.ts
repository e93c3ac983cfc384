import type { Env } from "../schema/caller.ts";
import { crons } from "../schema/jobs.ts";
import { runJob, serviceApp } from "./app.ts";

export { SessionObject } from "./session/object.ts";

interface Trigger {
  cron: string;
  scheduledTime: number;
}

function scheduled({ cron, scheduledTime }: Trigger, env: Env): Promise<void> {
  return runJob(cron === crons.push ? "push" : "retention", env, scheduledTime);
}

export default { fetch: serviceApp().fetch, scheduled };
