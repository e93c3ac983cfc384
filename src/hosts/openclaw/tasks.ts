// What a `sessions_spawn` call asks for. The `subagent_spawned` event that follows has none of it.
import { limits } from "../../../schema/constants.ts";

/**
 * The time to add to a run's limit for its deadline. OpenClaw announces a timeout by itself, and
 * starts counting only when the run leaves its queue.
 */
const DEADLINE_MARGIN_SECONDS = 300;

export interface Task {
  label: string;
  text: string;
  /** Zero where the run has no time limit. */
  timeoutSeconds: number;
  /** Whether its result is meant for the chat that asked, in an announce of its own. */
  isAnnounced: boolean;
}

export function taskOf(params: Record<string, unknown>, defaultTimeoutSeconds = 0): Task {
  const isElsewhere = params.completionTarget === "parent" || params.collect || params.thread;
  return {
    label: String(params.label ?? "").trim(),
    text: String(params.task ?? ""),
    timeoutSeconds: Number(params.runTimeoutSeconds ?? defaultTimeoutSeconds) || 0,
    isAnnounced: params.expectsCompletionMessage !== false && !isElsewhere,
  };
}

/** `tasks` are the calls that may have made one run. Undefined unless all have a time limit. */
export function deadlineOf(tasks: readonly Task[]): number | undefined {
  const timeouts = tasks.map(({ timeoutSeconds }) => timeoutSeconds);
  if (timeouts.length === 0 || timeouts.some((seconds) => seconds <= 0)) return undefined;
  return Math.min(Math.max(...timeouts) + DEADLINE_MARGIN_SECONDS, limits.deadlineSeconds);
}
