// Only compiled: each adapter's types must fit its library's own.
import { Agent, run } from "@openai/agents";
import type { Adapter, Chat } from "chat";
import { createAgent } from "langchain";
import type { BotTurn, Client, Reply, Send } from "replyonce-client";
import { createChatBot } from "replyonce-client/chat-sdk";
import * as langchain from "replyonce-client/langchain";
import * as agents from "replyonce-client/openai-agents";

export async function withMiddleware(client: Client, send: Send): Promise<void> {
  const agent = createAgent({ model: "any", middleware: [langchain.replyonceMiddleware()] });
  await agent.invoke({ messages: ["Hello"] }, langchain.inRound(client, { session: 1, send }));
  // @ts-expect-error: a round needs its `send`
  langchain.inRound(client, { session: 1 });
}

export async function withLangchain(turn: BotTurn): Promise<Reply> {
  const tools = langchain.turnTools(turn);
  const agent = createAgent({ model: "any", tools, middleware: [langchain.stopOnFinalSend] });
  const input = { messages: [turn.prompt] };
  return langchain.textOf(await agent.stream(input, { streamMode: ["messages", "values"] }));
}

async function respond(turn: BotTurn): Promise<Reply> {
  const tools = agents.turnTools(turn);
  const agent = new Agent({ name: "Helper", tools, toolUseBehavior: agents.stopOnFinalSend });
  // @ts-expect-error: the run must be streamed
  agents.textOf(await run(agent, turn.prompt));
  return agents.textOf(await run(agent, turn.prompt, { stream: true }));
}

export function withChat(chat: Chat<{ slack: Adapter }>, request: Request): Promise<Response> {
  const bot = createChatBot(chat, { url: "", key: "", name: "helper", respond });
  // @ts-expect-error: no such adapter
  bot.webhooks.teams(request);
  return bot.webhooks.slack(request);
}
