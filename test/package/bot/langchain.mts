// Only compiled: the adapter's types must fit LangChain's own.
import { createAgent } from "langchain";
import type { BotTurn, Client, Send } from "replyonce-client";
import { inRound, replyonceMiddleware, turnTools } from "replyonce-client/langchain";

export async function withMiddleware(client: Client, send: Send): Promise<void> {
  const agent = createAgent({ model: "any", middleware: [replyonceMiddleware()] });
  await agent.invoke({ messages: ["Hello"] }, inRound(client, { session: 1, send }));
  // @ts-expect-error: a round needs its `send`
  inRound(client, { session: 1 });
}

export async function respond(turn: BotTurn): Promise<string | undefined> {
  const agent = createAgent({ model: "any", tools: turnTools(turn) });
  const { messages } = await agent.invoke({ messages: [turn.prompt] }, { signal: turn.signal });
  return messages.at(-1)?.text;
}
