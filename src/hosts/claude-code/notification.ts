// Claude Code reports a background task's end to its parent as a prompt, in this envelope.
import type { Body } from "../../../schema/hooks/index.ts";

const OPENER = "<task-notification>";
const CLOSER = "</task-notification>";

const STOPPED_ON_PURPOSE = /was stopped by (user|Claude)$/;
const INTERIM = /the result below may be interim/;

type Status = Body<"completion-announce">["status"];

const STATUSES = new Map<string, Status>([
  ["completed", "ok"],
  ["failed", "error"],
  ["killed", "killed"],
  ["stopped", "killed"],
]);

export interface TaskNotification {
  agentId: string;
  /** The call that launched the subagent, or the one that resumed it. */
  toolUseId?: string;
  status: Status;
  findings: string;
  /** Someone chose to stop it. Claude Code also kills subagents by itself, which is a failure. */
  wasStopped: boolean;
}

/** One envelope and nothing else. A prompt with any words around it is the user's own. */
export function isNotification(prompt: string): boolean {
  const text = prompt.trim();
  return text.lastIndexOf(OPENER) === 0 && text.endsWith(CLOSER);
}

/**
 * Reads the completion in a notification. Returns undefined if the task is not a subagent (a shell
 * command, say), or if the subagent has only paused and will notify again.
 */
export function completionIn(notification: string): TaskNotification | undefined {
  const agentId = field(notification, "task-id");
  const status = field(notification, "status");
  const findings = field(notification, "result");
  const summary = field(notification, "summary") ?? "";
  const isAgent = findings !== undefined || summary.startsWith("Agent ");
  if (!agentId || !status || !isAgent) return undefined;
  if (INTERIM.test(field(notification, "note") ?? "")) return undefined;
  return {
    agentId,
    toolUseId: field(notification, "tool-use-id"),
    status: STATUSES.get(status) ?? "unknown",
    findings: findings ?? "",
    wasStopped: STOPPED_ON_PURPOSE.test(summary),
  };
}

function field(notification: string, name: string): string | undefined {
  const escaped = new RegExp(`<${name}>([^<]*)</${name}>`).exec(notification)?.[1];
  return escaped?.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}
