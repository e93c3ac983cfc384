import type { Handlers, PluginApi } from "./api.ts";
import { createHandlers } from "./handlers.ts";
import { Registration } from "./registration.ts";
import type { PluginSettings } from "./settings.ts";

const SHARED = Symbol.for("replyonce.openclaw");

const FILTERS: Record<string, Parameters<PluginApi["on"]>[2]> = {
  // Scheduled runs and heartbeats are left alone.
  before_agent_reply: { eligibleTriggers: ["user"] },
  after_tool_call: { matcher: ["message"] },
};

interface Shared {
  identity: string;
  registration: Registration;
  handlers: Handlers;
}

/**
 * One gateway loads this module several times, and gives a turn's start to one copy and its final
 * send to another. So all copies with the same version and service share one set of handlers.
 * A change of any other setting keeps them too, since they may hold results that are still owed.
 */
function sharedHandlers(api: PluginApi, settings: PluginSettings): Handlers {
  const scope = globalThis as { [SHARED]?: Shared };
  const identity = JSON.stringify([api.version, settings.url]);
  if (scope[SHARED]?.identity !== identity) {
    const registration = new Registration(api, settings);
    scope[SHARED] = { identity, registration, handlers: createHandlers(registration) };
  }
  scope[SHARED].registration.update(api, settings);
  return scope[SHARED].handlers;
}

function register(api: PluginApi): void {
  const settings = (api.pluginConfig ?? {}) as PluginSettings;
  const { url, key, port, judge, retentionDays } = settings;
  if (url && !key) {
    api.logger.warn("replyonce: idle, since its config has a url and no key.");
    return;
  }
  if (key && !url)
    api.logger.warn("replyonce: with no url, it ignores the key and runs its own service.");
  if (url && (port ?? judge ?? retentionDays) !== undefined) {
    api.logger.warn(
      "replyonce: with a url, it ignores port, judge and retentionDays. Set them at the service.",
    );
  }
  for (const [hook, handler] of Object.entries(sharedHandlers(api, settings))) {
    api.on(hook, handler, FILTERS[hook]);
  }
}

export default { id: "replyonce", name: "replyonce", register };
