// OpenClaw tells a plugin of a completion only through the id and the prompt of the parent's turn.

export interface CompletionEvent {
  status: "ok" | "error" | "timeout" | "unknown";
  findings: string;
}

export interface Announced {
  childSessionKey: string;
  runId: string;
}

const ANNOUNCE = /^announce:v1:(.+):([^:]+)$/;

// The child's text cannot close its block, since OpenClaw escapes each "<" in it.
const EVENT = new RegExp(
  [
    /^\[Internal task completion event\]\n(?:\w+: .*\n){1,8}?status: (?<status>.*)\n\n/,
    /Child result.*\n(?:<prompt-data>\n(?<result>[^<]*)\n<\/prompt-data>\n)?\n/,
    /(?:Stats: .*\n\n)?Action:\n.*user-facing update\. Keep this internal context private/,
  ]
    .map((part) => part.source)
    .join(""),
  "m",
);

/** The subagent run that a turn with this id announces. */
export function announcedRun(turnId: string): string | undefined {
  return ANNOUNCE.exec(turnId)?.[2];
}

/** That run, with the session of the subagent that made it. */
export function announcedBy(turnId: string): Announced | undefined {
  const [childSessionKey, runId] = [ANNOUNCE.exec(turnId)?.[1], announcedRun(turnId)];
  return childSessionKey && runId ? { childSessionKey, runId } : undefined;
}

/**
 * Reads the completion in a prompt, if the turn's only job is to tell the user one child's text.
 * For a result that is private, has attachments or is worded in an unknown way, it returns
 * undefined, and the plugin leaves that announce alone.
 */
export function readCompletion(prompt: string): CompletionEvent | undefined {
  const event = EVENT.exec(prompt)?.groups;
  if (!event) return undefined;
  const result = (event.result ?? "").replaceAll("&lt;", "<").replaceAll("&gt;", ">");
  return {
    status: statusOf(event.status),
    findings: result.trim() === "(no output)" ? "" : result,
  };
}

function statusOf(label = ""): CompletionEvent["status"] {
  if (label.startsWith("completed")) return "ok";
  if (label.startsWith("timed out")) return "timeout";
  return label.startsWith("failed") ? "error" : "unknown";
}
