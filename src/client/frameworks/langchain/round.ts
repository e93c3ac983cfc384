// An agent whose every invocation is a round, with no `createBot`.
import type { CallbackHandlerMethods } from "@langchain/core/callbacks/base";
import {
  type AgentMiddleware,
  AIMessage,
  type BaseMessage,
  createMiddleware,
  HumanMessage,
} from "langchain";
import type { Client, OpenRound, OpenRoundOptions, RoundResult } from "../../index.ts";
import { Steps } from "../steps.ts";
import { SEND_TOOL, sendTool, type ToolSpec } from "../tools.ts";
import { type Configured, follow, silenceAfterFinalSend, toTool } from "./messages.ts";

/**
 * The options of `openRound`, and a way to get the round's result.
 *
 * @example
 * inRound(client, { session, origin, send, onResult: ({ notices }) => keep(notices) });
 */
export interface InRoundOptions extends OpenRoundOptions {
  /** Gets the round's result, with its `announces` and `notices`, whether or not the agent failed. */
  onResult?(result: RoundResult): unknown;
}

/**
 * The second argument of an agent's `invoke` or `stream`. Add to its lists rather than replace
 * them: its callback ends the round where the agent fails.
 *
 * @example
 * const config = inRound(client, options);
 * await agent.invoke(input, { ...config, callbacks: [...config.callbacks, tracer] });
 */
export interface RoundConfig {
  configurable: Record<string, unknown>;
  callbacks: CallbackHandlerMethods[];
  signal: AbortSignal;
}

type Reply = ReturnType<Steps["reply"]>;

/**
 * Agent middleware that makes each invocation a round, and gives the model `send_message`. It skips
 * a message that was answered, and sends the final text where that is owed. Invoke with `inRound`.
 *
 * @example
 * const agent = createAgent({ model, middleware: [replyonceMiddleware()] });
 */
export function replyonceMiddleware(): AgentMiddleware {
  const sendIn = (config: Configured): ToolSpec =>
    sendTool(async (text, more) => (await roundOf(config)).send({ text, ...more }));
  return createMiddleware({
    name: "replyonce",
    tools: [toTool(sendIn)],
    beforeAgent: {
      canJumpTo: ["end"],
      hook: async (_state, runtime) =>
        (await roundOf(runtime)).skip ? { jumpTo: "end" } : undefined,
    },
    async wrapModelCall(request, callModel) {
      const message = silenceAfterFinalSend(request.messages) ?? (await callModel(request));
      const invocation = invocationOf(request.runtime);
      const sends = message.tool_calls?.some(({ name }) => name === SEND_TOOL);
      const text = sends ? stepsIn([...request.messages, message]).text.trim() : "";
      if (text !== "" && invocation.runningTools.size === 0) {
        await (await invocation.open()).send({ text });
      }
      return message;
    },
    afterAgent: {
      canJumpTo: ["model"],
      hook: async ({ messages }, runtime) => {
        const invocation = invocationOf(runtime);
        // An agent that a tool runs inherits this config. Its text is for the tool, not for the user.
        if (invocation.runningTools.size > 0) return undefined;
        const nudge = await invocation.end(replyIn(messages));
        if (nudge === undefined) return undefined;
        return { messages: [new HumanMessage(nudge)], jumpTo: "model" };
      },
    },
  });
}

/**
 * The config for one invocation of an agent that has `replyonceMiddleware`. It takes the options of
 * `openRound`, and uses the session as the `thread_id`. Cancelling the round aborts the agent.
 *
 * @example
 * await agent.invoke({ messages: [text] }, inRound(client, { session, origin, inbound: id, send }));
 */
export function inRound(client: Client, options: InRoundOptions): RoundConfig {
  const invocation = new Invocation(client, options);
  // LangChain skips `afterAgent` where the agent fails or pauses, and only a callback hears of that.
  let root: string | undefined;
  const closeAfter = (_outcome: unknown, run: string): Promise<void> | undefined =>
    run === root ? invocation.close() : undefined;
  const { runningTools } = invocation;
  const toolEnded = (_outcome: unknown, run: string): void => void runningTools.delete(run);
  const watcher = {
    awaitHandlers: true,
    handleChainStart: (_chain: unknown, _inputs: unknown, run: string): void => {
      root ??= run;
    },
    handleChainEnd: closeAfter,
    handleChainError: closeAfter,
    handleToolStart: (_tool: unknown, _input: unknown, run: string): void =>
      void runningTools.add(run),
    handleToolEnd: toolEnded,
    handleToolError: toolEnded,
  };
  return {
    configurable: { thread_id: String(options.session), replyonce: invocation },
    callbacks: [watcher],
    signal: invocation.signal,
  };
}

/** The answer to the latest prompt. It throws where the model was cut off. */
function replyIn(messages: BaseMessage[]): Reply {
  const steps = stepsIn(messages);
  drain(steps.end());
  return steps.reply();
}

/** The steps since the latest prompt. */
function stepsIn(messages: BaseMessage[]): Steps {
  const steps = new Steps();
  for (const message of messages.slice(messages.findLastIndex(HumanMessage.isInstance) + 1)) {
    if (AIMessage.isInstance(message)) drain(steps.start());
    drain(follow(steps, message));
  }
  return steps;
}

/** Nothing is streamed here, so the parts are not needed. */
function drain(parts: Iterable<unknown>): void {
  Array.from(parts);
}

function invocationOf({ configurable }: Configured): Invocation {
  if (configurable?.replyonce instanceof Invocation) return configurable.replyonce;
  throw new TypeError("replyonce: pass inRound(client, options) as the agent's config");
}

function roundOf(config: Configured): Promise<OpenRound> {
  return invocationOf(config).open();
}

/** The round of one invocation. It opens on first use, because a resumed agent skips `beforeAgent`. */
class Invocation {
  /** LangChain's ids for the tool calls that have not returned. */
  readonly runningTools = new Set<string>();
  readonly #client: Client;
  readonly #options: InRoundOptions;
  readonly #abort = new AbortController();
  #round: Promise<OpenRound> | undefined;
  #result: RoundResult | undefined;

  constructor(client: Client, options: InRoundOptions) {
    this.#client = client;
    this.#options = options;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  open(): Promise<OpenRound> {
    const { onResult, ...options } = this.#options;
    this.#round ??= this.#client.openRound(options).then((round) => {
      round.signal.addEventListener("abort", () => this.#abort.abort(round.signal.reason));
      return round;
    });
    return this.#round;
  }

  /** Returns the nudge, where the round stays open for one. */
  async end({ text, sendWasLast }: Reply): Promise<string | undefined> {
    const result = await (await this.open()).end(text, { sendWasLast });
    if (result.nudge === undefined) this.#result = result;
    return result.nudge;
  }

  async close(): Promise<void> {
    const result = this.#result ?? (await (await this.#round)?.interrupt());
    if (result) await this.#options.onResult?.(result);
  }
}
