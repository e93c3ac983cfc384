import { type Client, createClient, type PolicyInput } from "../../client/index.ts";
import type { Spawned } from "./api.ts";

/** OpenClaw has checked these against the schema in `openclaw.plugin.json`. */
export interface PluginSettings {
  url: string;
  key: string;
  mode?: "enforce" | "observe";
  timeoutMs?: number;
  finalAnswerWillBeFromParent?: { agents?: string[]; labels?: string[] };
  policy?: Pick<PolicyInput, "matcher" | "silence" | "silentTokens">;
}

const HOST_POLICY: PolicyInput = {
  replyRule: "never",
  sender: "host",
  bareText: "deliver",
  // A send can still fail, or be cancelled by another plugin, and this one cannot send it again.
  evidence: "delivered",
};

export function connect(settings: PluginSettings, warn: (message: string) => void): Client {
  const { url, key, mode, timeoutMs = 5_000, policy } = settings;
  return createClient({
    url,
    key,
    mode,
    timeoutMs,
    policy: { ...policy, ...HOST_POLICY },
    onWarning: ({ message }) => warn(message),
  });
}

/** OpenClaw's spawn has no such hint, so the settings give it by the subagent's agent or label. */
export function parentWillAnswer(settings: PluginSettings, { agentId, label }: Spawned): boolean {
  const { agents = [], labels = [] } = settings.finalAnswerWillBeFromParent ?? {};
  return isListed(agents, agentId) || isListed(labels, label);
}

function isListed(names: string[], name = ""): boolean {
  const plain = (text: string): string => text.trim().toLowerCase();
  return names.some((listed) => listed === "*" || plain(listed) === plain(name));
}
