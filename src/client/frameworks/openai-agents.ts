import {
  type FunctionTool,
  type FunctionToolResult,
  type RunRawModelStreamEvent,
  type RunStreamEvent,
  type ToolsToFinalOutputResult,
  tool,
} from "@openai/agents";
import type { BotTurn, ReplyPart } from "../index.ts";
import { Steps } from "./steps.ts";
import { endsTurn, type Job, type ToolOptions, turnToolSpecs } from "./tools.ts";

export type { Job, ToolOptions };

/**
 * The Agents SDK's tools for one turn: `send_message` and, given a way to run one, `spawn_subagent`.
 *
 * @example
 * const agent = new Agent({ name: "Assistant", tools: turnTools(turn, { subagent }) });
 */
export function turnTools(
  turn: BotTurn,
  options: ToolOptions = {},
): FunctionTool<unknown, never>[] {
  return turnToolSpecs(turn, options).map(({ name, description, schema, run }) => {
    // A strict schema may have no optional field.
    const parameters = { ...schema, required: Object.keys(schema.properties) };
    return tool({ name, description, parameters, execute: run });
  });
}

/**
 * An agent's `toolUseBehavior`, which ends the run once a final `send_message` has been taken.
 *
 * @example
 * new Agent({ name: "Assistant", tools: turnTools(turn), toolUseBehavior: stopOnFinalSend });
 */
export function stopOnFinalSend(
  _context: unknown,
  results: FunctionToolResult[],
): ToolsToFinalOutputResult {
  return endsTurn(results.map((result) => result.type === "function_output" && result.output))
    ? { isFinalOutput: true, isInterrupted: undefined, finalOutput: "" }
    : { isFinalOutput: false, isInterrupted: undefined };
}

/**
 * The answer in a streamed run, for `respond` to return. Unlike `toTextStream`, it leaves out the
 * working notes before tool calls, and it throws where the model is cut off.
 *
 * @example
 * respond: async (turn) => textOf(await run(agent, turn.prompt, { stream: true, signal: turn.signal }))
 */
export async function* textOf(
  result: AsyncIterable<RunStreamEvent> & {
    completed: Promise<void>;
    cancelled: boolean;
    interruptions: readonly unknown[];
    finalOutput?: unknown;
  },
): AsyncGenerator<ReplyPart> {
  const steps = new Steps();
  for await (const event of result) {
    if (event.type === "raw_model_stream_event") yield* follow(steps, event.data);
    else if (
      event.type === "run_item_stream_event" &&
      event.item.type === "tool_call_output_item"
    ) {
      steps.returned(event.item.output);
    }
  }
  await result.completed;
  if (result.cancelled) throw new DOMException("The run was aborted.", "AbortError");
  // An agent may end with a tool's output, which no model has streamed.
  const output = result.interruptions.length === 0 && result.finalOutput;
  if (typeof output === "string" && output !== "") yield* steps.replace(output);
  yield* steps.end();
}

/** What the Chat Completions API and the Responses API stream, as far as it matters here. */
interface ProviderEvent {
  choices?: { finish_reason?: string }[];
  item?: { type?: string; name?: string };
}

function* follow(steps: Steps, event: RunRawModelStreamEvent["data"]): Generator<ReplyPart> {
  if (event.type === "response_started") yield* steps.start();
  if (event.type === "output_text_delta") yield* steps.add(event.delta);
  if (event.type === "response_done") {
    for (const item of event.response.output) {
      if (item.type === "function_call") yield* steps.call(item.name, parsed(item.arguments));
    }
  }
  if (event.type !== "model") return;
  // Only the provider's own events show a cut, and a hosted tool's call in the middle of a step.
  const { choices, item }: ProviderEvent = event.event ?? {};
  steps.stopped(choices?.[0]?.finish_reason);
  if (item?.type?.endsWith("_call")) yield* steps.call(item.name ?? item.type);
}

/** A model may write arguments that are no JSON. The SDK then tells it so, and runs no tool. */
function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
