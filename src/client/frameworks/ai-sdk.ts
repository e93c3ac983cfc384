import { jsonSchema, type TextStreamPart, type ToolSet, tool } from "ai";
import type { BotTurn, ReplyPart } from "../index.ts";
import { Steps } from "./steps.ts";
import { endsTurn, type Job, type ToolOptions, turnToolSpecs } from "./tools.ts";

export type { Job, ToolOptions };

/**
 * The AI SDK's tools for one turn: `send_message` and, given a way to run one, `spawn_subagent`.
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
 * A condition for `stopWhen`, which ends the loop once a final `send_message` has been taken.
 *
 * @example
 * streamText({ model, prompt, tools: turnTools(turn), stopWhen: [stopOnFinalSend, stepCountIs(8)] });
 */
export function stopOnFinalSend(loop: {
  steps: readonly { toolCalls: readonly unknown[]; toolResults: readonly { output: unknown }[] }[];
}): boolean {
  const { toolCalls = [], toolResults = [] } = loop.steps.at(-1) ?? {};
  return endsTurn(toolCalls.map((_call, index) => toolResults[index]?.output));
}

/**
 * The answer in a `streamText` result, for `respond` to return. Unlike `textStream`, it leaves out
 * the working notes before tool calls, and it throws where the model fails or is cut off.
 *
 * @example
 * respond: (turn) => textOf(streamText({ model, prompt: turn.prompt, abortSignal: turn.signal }))
 */
export async function* textOf<Tools extends ToolSet>(result: {
  fullStream: AsyncIterable<TextStreamPart<Tools>>;
  steps: PromiseLike<readonly { text: string }[]>;
}): AsyncGenerator<ReplyPart> {
  const steps = new Steps();
  let streamed = "";
  for await (const part of result.fullStream) {
    switch (part.type) {
      case "error":
        throw part.error;
      case "abort":
        throw new DOMException("The model call was aborted.", "AbortError");
      case "start-step":
        streamed = "";
        yield* steps.start();
        break;
      case "text-delta":
        streamed += part.text;
        yield* steps.add(part.text);
        break;
      case "tool-input-start":
        yield* steps.call(part.toolName);
        break;
      case "tool-call":
        yield* steps.call(part.toolName, part.input);
        break;
      case "tool-result":
        steps.returned(part.output);
        break;
      case "finish-step":
        if (part.finishReason === "error") throw new Error("The model ended with an error.");
        steps.stopped(part.finishReason);
    }
  }
  // Under `streamRetries`, nothing in the stream marks a failed attempt. Only the step omits its text.
  const recorded = (await result.steps).at(-1)?.text ?? streamed;
  if (recorded !== streamed && streamed.endsWith(recorded)) yield* steps.replace(recorded);
  yield* steps.end();
}
