// An agent that runs in the `respond` of `createBot`, which opens and ends the round by itself.
import {
  type AgentMiddleware,
  AIMessage,
  type AIMessageChunk,
  type BaseMessage,
  createMiddleware,
  type StructuredTool,
} from "langchain";
import type { BotTurn, ReplyPart } from "../../index.ts";
import { Steps } from "../steps.ts";
import { type ToolOptions, turnToolSpecs } from "../tools.ts";
import { follow, silenceAfterFinalSend, toTool } from "./messages.ts";

/**
 * LangChain's tools for one turn: `send_message` and, given a way to run one, `spawn_subagent`.
 *
 * @example
 * const agent = createAgent({ model, tools: turnTools(turn, { subagent }) });
 */
export function turnTools(turn: BotTurn, options: ToolOptions = {}): StructuredTool[] {
  return turnToolSpecs(turn, options).map((spec) => toTool(() => spec));
}

/**
 * Agent middleware that ends the loop once a final `send_message` has been taken.
 *
 * @example
 * const agent = createAgent({ model, tools: turnTools(turn), middleware: [stopOnFinalSend] });
 */
export const stopOnFinalSend: AgentMiddleware = createMiddleware({
  name: "replyonceStopOnFinalSend",
  wrapModelCall: (request, callModel) =>
    silenceAfterFinalSend(request.messages) ?? callModel(request),
});

type Token = [AIMessageChunk, { langgraph_node?: string; langgraph_checkpoint_ns?: string }];
type AgentEvent = ["messages", Token] | ["values", { messages: BaseMessage[] }];

/**
 * The answer in an agent's stream, for `respond` to return. It leaves out the working notes before
 * tool calls, and it throws where the model is cut off.
 *
 * @example
 * textOf(await agent.stream({ messages: [turn.prompt] }, { streamMode: ["messages", "values"] }));
 */
export async function* textOf(stream: AsyncIterable<unknown>): AsyncGenerator<ReplyPart> {
  const steps = new Steps();
  /** The ids of the messages in the agent's state. The first state is its input and its history. */
  let known: Set<unknown> | undefined;
  /** The message whose tokens are coming. */
  let streaming: { id: unknown } | undefined;
  /** The model's latest message, unless a tool's has followed it. */
  let latest: BaseMessage | undefined;

  for await (const event of stream as AsyncIterable<AgentEvent>) {
    if (event[0] === "values") {
      const { messages } = event[1];
      const added = messages.slice(messages.findLastIndex(({ id }) => known?.has(id)) + 1);
      // Middleware may have rewritten the answer, as one that redacts does.
      const last = messages.at(-1);
      if (last && latest?.id === last.id && !callsTools(last)) yield* steps.replace(last.text);
      for (const message of known ? added : []) {
        if (AIMessage.isInstance(message) && !streaming && !isRewritten(latest)) {
          yield* steps.start();
        }
        yield* follow(steps, message);
        latest = AIMessage.isInstance(message) ? message : undefined;
        if (latest) streaming = undefined;
      }
      known = new Set(messages.map(({ id }) => id));
    } else if (event[0] !== "messages" || !known) {
      throw new TypeError('replyonce: stream the agent with streamMode: ["messages", "values"]');
    } else if (isFromOwnModel(event[1])) {
      const [{ id, text, tool_call_chunks = [] }] = event[1];
      // A second message in one step is a retry, or a fallback model's.
      if (!streaming) yield* steps.start();
      else if (streaming.id !== id) yield* steps.replace("");
      streaming = { id };
      yield* steps.add(text);
      for (const { name } of tool_call_chunks) if (name) yield* steps.call(name);
    }
  }
  yield* steps.end();
}

function callsTools(message: BaseMessage): boolean {
  return AIMessage.isInstance(message) && Boolean(message.tool_calls?.length);
}

/** Whether middleware has put a message of its own after the model's answer, or in its place. */
function isRewritten(latest: BaseMessage | undefined): boolean {
  return latest !== undefined && !callsTools(latest);
}

/** Not from a summariser, nor from an agent that a tool runs, whose namespace is under the tool's. */
function isFromOwnModel([message, from]: Token): boolean {
  const isNested = from.langgraph_checkpoint_ns?.includes("|");
  return AIMessage.isInstance(message) && from.langgraph_node === "model_request" && !isNested;
}
