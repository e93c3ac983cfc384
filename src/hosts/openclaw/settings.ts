import { type Client, createClient, type PolicyInput } from "../../client/index.ts";
import { HOST_SENDS } from "../policy.ts";
import type { Spawned } from "./api.ts";
import type { OwnService, OwnServiceSettings } from "./own-service.ts";

/** OpenClaw has checked these against the schema in `openclaw.plugin.json`. */
export interface PluginSettings extends OwnServiceSettings {
  /** Without it the plugin runs its own service. */
  url?: string;
  key?: string;
  mode?: "enforce" | "observe";
  timeoutMs?: number;
  finalAnswerWillBeFromParent?: { agents?: string[]; labels?: string[] };
  policy?: Pick<PolicyInput, "matcher" | "silence" | "silentTokens">;
}

export function connect(
  settings: PluginSettings,
  own: OwnService,
  warn: (message: string) => void,
): Client {
  const { url, key, mode, timeoutMs = 5_000, policy } = settings;
  return createClient({
    ...(url && key ? { url, key } : own.connection),
    name: "openclaw",
    mode,
    timeoutMs,
    policy: { ...policy, ...HOST_SENDS },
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
