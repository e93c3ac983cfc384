import { AsyncLocalStorage } from "node:async_hooks";
import { randomUUID } from "node:crypto";
import source from "../../../src/hosts/openclaw/index.ts";
import { announcePrompt } from "./prompts.ts";

export const idsOf = (runId) => ({ runId, childSessionKey: `agent:main:subagent:${runId}` });

/** Fires a plugin's hooks in the order, and with the ids, that the real gateway was seen to use. */
export function startGateway(pluginConfig, { stateFolder, plugin = source } = {}) {
  const warnings = [];
  // What the plugin sends by itself. No hook fires for it.
  async function sendText({ to, text }) {
    if (!platform.isUp) throw new Error("The platform is down");
    const chat = to.replace("telegram:", "");
    chats[chat] = [...(chats[chat] ?? []), text];
  }
  // The gateway finds a channel in the caller's generation of plugins, which a reload retires.
  const generations = new AsyncLocalStorage();
  let generation = 0;
  const inGeneration = (task) => generations.run(generation, task);
  const isRetired = () => (generations.getStore() ?? generation) !== generation;
  const runtime = {
    state: { resolveStateDir: () => stateFolder },
    config: { current: () => ({}) },
    channel: { outbound: { loadAdapter: async () => (isRetired() ? undefined : { sendText }) } },
  };
  // A gateway's copies of the plugin share their handlers, unless the version differs.
  let version = "";
  const load = () => {
    const hooks = {};
    const on = (name, handler) => {
      hooks[name] = (...args) => inGeneration(() => handler(...args));
    };
    const logger = { warn: (text) => warnings.push(text) };
    inGeneration(() => plugin.register({ version, pluginConfig, on, logger, runtime }));
    return hooks;
  };
  // As in the gateway, final replies go through another registration than the turn does.
  const [hooks, replyHooks] = [{}, {}];
  /** The gateway registers the plugin again, in the same process. */
  function configure(changes = {}) {
    pluginConfig = { ...pluginConfig, ...changes };
    generation++;
    for (const registration of [hooks, replyHooks]) Object.assign(registration, load());
  }
  /** The plugin forgets all that it has seen. */
  function restart() {
    version = randomUUID();
    configure();
  }
  restart();
  const sessionKey = `agent:${randomUUID()}:main`;
  const chats = {};
  const platform = { isUp: true };
  const contextOf = (chat) => ({ channelId: "telegram", conversationId: `telegram:${chat}` });

  async function deliver(through, chat, text, mediaUrls = []) {
    const [to, context] = [`telegram:${chat}`, contextOf(chat)];
    const verdict = await through.message_sending(
      { to, content: text, metadata: { mediaUrls } },
      context,
    );
    if (verdict?.cancel) return;
    const content = verdict?.content ?? text;
    if (platform.isUp) chats[chat] = [...(chats[chat] ?? []), content];
    // Not awaited, as in the gateway.
    void through.message_sent({ to, content, success: platform.isUp }, context);
  }

  async function reply(chat, payload, runId?, kind = "final") {
    replyHooks.reply_payload_sending({ payload, kind, sessionKey, runId }, contextOf(chat));
    await deliver(replyHooks, chat, payload.text);
  }

  async function turn(chat, prompt = "Hello", runId = randomUUID()) {
    const context = { runId, sessionKey, channel: "telegram", channelId: `${chat}` };
    const claim = await hooks.before_agent_reply({ cleanedBody: prompt }, context);
    const finalize = (text) => hooks.before_agent_finalize({ lastAssistantMessage: text }, context);
    const end = (success = true) => hooks.agent_end({ success }, context);
    return {
      claim,
      finalize,
      end,
      guard: hooks.before_prompt_build({}, context).appendContext,
      reply: (payload, kind?) => reply(chat, payload, runId, kind),
      async send(message, options = {}) {
        const params = { action: "send", message, ...options };
        const call = { toolName: "message", toolCallId: randomUUID(), params };
        hooks.before_tool_call(call, context);
        await deliver(hooks, params.target ?? chat, message, params.media && [params.media]);
        hooks.after_tool_call(call, context);
      },
      use: (toolName) => hooks.before_tool_call({ toolName, params: {} }, context),
      async spawn(label = "check", task = "Check the backup", options = {}) {
        const params = { label, task, ...options };
        hooks.before_tool_call({ toolName: "sessions_spawn", params }, context);
        const requester = { channel: "telegram", to: `telegram:${chat}` };
        const child = { ...idsOf(randomUUID()), agentId: "main", label, requester };
        await hooks.subagent_spawned(child, { requesterSessionKey: sessionKey });
        return child.runId;
      },
      async answer(text) {
        await finalize(text);
        await end();
        await reply(chat, { text }, runId);
      },
    };
  }

  /** A direct chat's announce. `model` gives the parent's last text. */
  async function announce(chat, run, findings, model = async (_turn) => "NO_REPLY", layout = {}) {
    await finished(run);
    const runId = `announce:v1:${idsOf(run).childSessionKey}:${run}`;
    const parent = await turn(chat, announcePrompt(findings, layout), runId);
    const before = chats[chat]?.length;
    let modelCalls = 0;
    if (!parent.claim) {
      modelCalls++;
      await parent.finalize(await model(parent));
      await parent.end();
    }
    // A negative id is a group, where OpenClaw never sends a child's own text.
    const sendsFindings = chat > 0 && findings !== "(no output)";
    if (sendsFindings && chats[chat]?.length === before) await deliver(hooks, chat, findings);
    await ended(run);
    return { modelCalls, guard: parent.guard };
  }

  const finishedRuns = new Set();
  /** The child's model has ended. The gateway says so once, before any announce. */
  async function finished(run) {
    if (finishedRuns.has(run)) return;
    finishedRuns.add(run);
    await hooks.agent_end(
      { success: true },
      { runId: run, sessionKey: idsOf(run).childSessionKey },
    );
  }
  const ended = (runId) =>
    hooks.subagent_ended({ runId, targetSessionKey: idsOf(runId).childSessionKey });
  const outsideTurn = (chat, text) => deliver(hooks, chat, text);
  return {
    hooks,
    sessionKey,
    chats,
    warnings,
    platform,
    configure,
    restart,
    turn,
    announce,
    finished,
    ended,
    reply,
    outsideTurn,
  };
}
