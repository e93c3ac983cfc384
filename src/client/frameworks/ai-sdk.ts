import { jsonSchema, type TextStreamPart, type ToolSet, tool } from "ai";
import type { BotTurn } from "../index.ts";
import { Steps } from "./steps.ts";
import { type ToolOptions, turnToolSpecs } from "./tools.ts";

export type { ToolOptions };

/**
 * The AI SDK's tools for one turn: `send_message` and, given a `subagent`, `spawn_subagent`.
 *
 * @example
 * streamText({ model, prompt: turn.prompt, tools: turnTools(turn, { subagent }), stopWhen: stepCountIs(8) });
 */
export function turnTools(turn: BotTurn, options: ToolOptions = {}): ToolSet {
  return Object.fromEntries(
    turnToolSpecs(turn, options).map(({ name, description, schema, run }) => [
      name,
      tool({ description, inputSchema: jsonSchema(schema), execute: run }),
    ]),
  );
}

/**
 * The text of a `streamText` result, for `respond` to return. Unlike `textStream`, it puts a blank
 * line between steps, and it throws where the model fails: half an answer must not pass for a whole.
 *
 * @example
 * respond: (turn) => textOf(streamText({ model, prompt: turn.prompt, abortSignal: turn.signal }))
 */
export async function* textOf<Tools extends ToolSet>(result: {
  fullStream: AsyncIterable<TextStreamPart<Tools>>;
}): AsyncGenerator<string> {
  const steps = new Steps();
  for await (const part of result.fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "abort") throw new DOMException("The model call was aborted.", "AbortError");
    if (part.type === "finish-step" && part.finishReason === "error") {
      throw new Error("The model ended its answer with an error.");
    }
    if (part.type === "start-step") steps.start();
    if (part.type === "text-delta") yield steps.add(part.text);
    if (part.type === "tool-call" || part.type === "finish-step") yield steps.release();
  }
}
