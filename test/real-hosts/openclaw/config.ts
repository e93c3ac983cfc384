/** An `openclaw.json` that reaches nothing but the scripted model and the mock Bot API. */
export function configFor(port: number, modelUrl: string, telegramUrl: string): object {
  const model = (id: string) => ({ id, name: id, contextWindow: 1_000_000, maxTokens: 4096 });
  return {
    gateway: { mode: "local", bind: "loopback", port, auth: { mode: "token", token: "made-up" } },
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    cron: { enabled: false },
    discovery: { mdns: { mode: "off" } },
    tools: {
      toolSearch: false,
      allow: ["message", "sessions_spawn", "sessions_yield", "session_status"],
    },
    models: {
      catalogRefresh: { enabled: false },
      providers: {
        scripted: {
          api: "openai-completions",
          baseUrl: `${modelUrl}/v1`,
          apiKey: "made-up",
          models: [model("parent"), model("child")],
        },
      },
    },
    agents: {
      defaults: {
        model: { primary: "scripted/parent" },
        subagents: { model: "scripted/child" },
        heartbeat: { every: "0m" },
        skipBootstrap: true,
      },
    },
    channels: {
      telegram: {
        enabled: true,
        botToken: "4242:made-up",
        apiRoot: telegramUrl,
        dmPolicy: "open",
        allowFrom: ["*"],
        groupPolicy: "open",
        groups: { "*": { requireMention: false } },
      },
    },
    plugins: { allow: ["telegram"], slots: { memory: "none" } },
  };
}
