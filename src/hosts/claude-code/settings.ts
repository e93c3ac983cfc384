// The entries of a Claude Code settings file that post its events to the service.

export const ROUTE = "/v1/hosts/claude-code";

/** One entry of a `hooks` list. Other programs' entries have other fields. */
export interface Handler {
  url?: unknown;
  [field: string]: unknown;
}

/** The handlers of one event, for the tools that `matcher` names. */
interface HandlerGroup {
  matcher?: string;
  hooks?: Handler[];
}

export type Hooks = Record<string, HandlerGroup[]>;

/** The key stays in the environment, because settings files are often shared or committed. */
const DEFAULT_HANDLER = {
  type: "http",
  url: "",
  headers: { Authorization: "Bearer $REPLYONCE_KEY" },
  allowedEnvVars: ["REPLYONCE_KEY"],
  timeout: 5,
};

const TURN_EVENTS = ["UserPromptSubmit", "Stop", "StopFailure", "Interrupt", "SubagentStop"];
const SEND_FAILURES = ["PostToolUseFailure", "PermissionDenied"];
const SUBAGENT_TOOLS = ["Agent", "SendMessage", "TaskStop"];

function isOurs(handler: Handler | null): boolean {
  return typeof handler?.url === "string" && handler.url.split("?")[0]?.endsWith(ROUTE) === true;
}

/** The first handler that already posts to the service, whether it was pasted or written here. */
export function installedHandler(hooks: Hooks): Handler | undefined {
  return Object.values(hooks)
    .flat()
    .flatMap((group) => group.hooks ?? [])
    .find(isOurs);
}

/** The service's own entries. They keep what was changed in `earlier`, such as its timeout. */
export function serviceHooks(url: URL, earlier: Handler = {}): Hooks {
  const hooks = [{ ...DEFAULT_HANDLER, ...earlier, url: url.href }];
  const sendTool = url.searchParams.get("sendTool");
  const tools = sendTool ? [sendTool, ...SUBAGENT_TOOLS] : SUBAGENT_TOOLS;
  // To tell a recap from a report of later work, the service must hear of every tool call.
  const hidesRecaps = Boolean(sendTool) && mayShowFinalText(url.searchParams);
  return Object.fromEntries([
    ...(hidesRecaps ? [["MessageDisplay", [{ hooks }]]] : []),
    ...(sendTool ? [["PreToolUse", [hidesRecaps ? { hooks } : { matcher: sendTool, hooks }]]] : []),
    ...TURN_EVENTS.map((event) => [event, [{ hooks }]]),
    ...(sendTool ? SEND_FAILURES.map((event) => [event, [{ matcher: sendTool, hooks }]]) : []),
    ["PostToolUse", [{ matcher: tools.join("|"), hooks }]],
  ]);
}

function mayShowFinalText(query: URLSearchParams): boolean {
  return query.has("finalText") ? query.get("finalText") === "shown" : !query.has("chatField");
}

/** Replaces the service's earlier entries with `ours`, and keeps every other entry in its order. */
export function mergeHooks(present: Hooks, ours: Hooks): Hooks {
  const events = Object.keys({ ...present, ...ours });
  return Object.fromEntries(
    events.flatMap((event) => {
      const before = present[event] ?? [];
      const after = before.flatMap(withoutOurs);
      const place = before.findIndex((group) => group.hooks?.some(isOurs));
      after.splice(place < 0 ? after.length : place, 0, ...(ours[event] ?? []));
      return after.length === 0 && before.length > 0 ? [] : [[event, after]];
    }),
  );
}

function withoutOurs(group: HandlerGroup): HandlerGroup[] {
  if (!group.hooks?.some(isOurs)) return [group];
  const hooks = group.hooks.filter((handler) => !isOurs(handler));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}
