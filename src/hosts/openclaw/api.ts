// The part of OpenClaw's plugin API that is used here. Importing its SDK would add a dependency.

export interface AgentContext {
  runId?: string;
  sessionKey?: string;
  channel?: string;
  accountId?: string;
  /** The chat, not the channel. */
  channelId?: string;
}

export interface MessageContext {
  /** The channel, such as "telegram". */
  channelId: string;
  accountId?: string;
  conversationId?: string;
}

export interface ToolCall {
  toolName: string;
  toolCallId?: string;
  params: Record<string, unknown>;
}

export interface Spawned {
  runId: string;
  childSessionKey: string;
  agentId: string;
  label?: string;
  requester?: { channel?: string; accountId?: string; to?: string; threadId?: string | number };
}

export interface SubagentEnded {
  runId?: string;
  targetSessionKey: string;
}

export interface ReplyPayload {
  payload: { text?: string } & Record<string, unknown>;
  kind: "tool" | "block" | "final";
  sessionKey?: string;
  runId?: string;
}

export interface Sending {
  to: string;
  content: string;
  threadId?: string | number;
  metadata?: { mediaUrls?: string[] };
}

export interface MessageSent {
  to: string;
  content: string;
  success: boolean;
  messageId?: string;
}

export type Claim = { handled: true; reply: { text: string } };
export type SendVerdict = { content: string } | { cancel: true; cancelReason: string };

export interface Handlers {
  gateway_start(): Promise<void>;
  gateway_stop(): Promise<void>;
  before_agent_reply(
    event: { cleanedBody: string },
    context: AgentContext,
  ): Promise<Claim | undefined>;
  before_prompt_build(event: object, context: AgentContext): { appendContext?: string };
  before_tool_call(event: ToolCall, context: AgentContext): void;
  after_tool_call(event: ToolCall, context: AgentContext): void;
  subagent_spawned(event: Spawned, context: { requesterSessionKey?: string }): Promise<void>;
  subagent_ended(event: SubagentEnded): Promise<void>;
  before_agent_finalize(
    event: { lastAssistantMessage?: string },
    context: AgentContext,
  ): Promise<void>;
  agent_end(event: { success?: boolean }, context: AgentContext): Promise<void>;
  reply_payload_sending(event: ReplyPayload, context: MessageContext): void;
  message_sending(event: Sending, context: MessageContext): Promise<SendVerdict | undefined>;
  message_sent(event: MessageSent, context: MessageContext): Promise<void>;
}

interface Config {
  agents?: { defaults?: { subagents?: { runTimeoutSeconds?: number } } };
}

interface OutboundAdapter {
  sendText?(message: { cfg: Config; text: string; to?: string }): Promise<unknown>;
}

export interface PluginApi {
  version?: string;
  config?: Config;
  runtime: {
    config: { current(): Config };
    state: { resolveStateDir(environment: NodeJS.ProcessEnv): string };
    channel: { outbound: { loadAdapter(channel: string): Promise<OutboundAdapter | undefined> } };
  };
  pluginConfig?: unknown;
  logger: { warn(message: string): void };
  on(
    hook: string,
    handler: Handlers[keyof Handlers],
    options?: { matcher?: string[]; eligibleTriggers?: string[] },
  ): void;
}
