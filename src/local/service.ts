// The service in a Node process: the Worker's app and jobs, with no workerd.
import type { Env, Output } from "../../schema/caller.ts";
import { runJob, serviceApp } from "../app.ts";
import { problemResponse } from "../http/problems.ts";
import { platformOf } from "../session/platform.ts";
import { type DatabaseSource, unavailable } from "../store/database.ts";
import { ownLoopPass } from "./event-loop.ts";
import { JsonResponse } from "./in-memory.ts";
import { startSchedule } from "./schedule.ts";
import { Sessions } from "./sessions.ts";
import type { LocalSettings } from "./settings.ts";
import type { OpenDatabase } from "./storage.ts";

/** How long `close` waits for calls and jobs. A `round-start` may be waiting for far longer. */
const DRAIN_MS = 5_000;

/** Cloudflare's limit on a job's run does not apply here, but a run should still end. */
const TRIPS_A_RUN = 10_000;

export const SILENT: Output = { log() {}, error() {} };

export interface NodeService {
  answer(request: Request): Promise<Response>;
  /** The same, for a caller in this process. */
  answerDirectly(request: Request): Promise<Response>;
  /** Refuses new calls, lets those under way finish, and closes the database. */
  close(): Promise<void>;
}

export function startService(
  storage: OpenDatabase,
  { variables, jobs }: LocalSettings,
  bindings: Omit<Env, "SESSIONS">,
): NodeService {
  const env: Env & DatabaseSource = {
    ...variables,
    ...bindings,
    // A client for `LIBSQL_URL` opens nothing, and one that is shared would queue its requests.
    DATABASE: variables.LIBSQL_URL ? undefined : storage.db,
    SUBREQUESTS: TRIPS_A_RUN,
    SESSIONS: { getByName: () => sessions },
  };
  const platform = platformOf(env);
  const { decision, fault } = platform.log;
  let isStorageOpen = true;
  platform.log = {
    // Every call logs a decision, and its line need not be made where nobody reads it.
    decision: env.OUTPUT === SILENT ? () => {} : decision,
    // A call that outlasts `close` meets a closed database, which is nothing to alert on.
    fault: (address, error) => isStorageOpen && fault(address, error),
  };
  const sessions: Sessions = new Sessions(platform);
  const app = serviceApp();
  const underWay = new Set<unknown>();
  let closed: Promise<void> | undefined;

  async function track<T>(work: T | Promise<T>): Promise<T> {
    underWay.add(work);
    try {
      return await work;
    } finally {
      underWay.delete(work);
    }
  }
  const stopSchedule = startSchedule(jobs, (job) => track(runJob(job, env, Date.now())));

  async function drain(): Promise<void> {
    stopSchedule();
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, DRAIN_MS);
      void Promise.allSettled(underWay).then(() => resolve(clearTimeout(timer)));
    });
    isStorageOpen = false;
    storage.close();
  }

  async function accept(work: () => Response | Promise<Response>): Promise<Response> {
    if (closed) return problemResponse(unavailable("The service has been closed.").refusal);
    return track(work());
  }
  const directEnv: Env = { ...env, RESPOND: (answer) => new JsonResponse(answer) };

  return {
    answer: (request) => accept(() => app.fetch(request, env)),
    answerDirectly: (request) =>
      accept(() => ownLoopPass().then(() => app.fetch(request, directEnv))),
    close() {
      closed ??= drain();
      return closed;
    },
  };
}
