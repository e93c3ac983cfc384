// LangChain's messages and tools, in the terms that the adapters share.
import { AIMessage, type BaseMessage, type StructuredTool, ToolMessage, tool } from "langchain";
import type { ReplyPart } from "../../index.ts";
import type { Steps } from "../steps.ts";
import { endsTurn, type ToolSpec } from "../tools.ts";

export interface Configured {
  configurable?: Record<string, unknown> | undefined;
}

/** Each provider's package has its own name for why the model stopped. */
const REASON_FIELDS = [
  "finish_reason",
  "finishReason",
  "stop_reason",
  "stopReason",
  "done_reason",
  "status",
];

export function toTool(specFor: (config: Configured) => ToolSpec): StructuredTool {
  const { name, description, schema } = specFor({});
  return tool((input, config) => specFor(config).run(input), { name, description, schema });
}

/** Takes a finished message of the step that is under way. */
export function* follow(steps: Steps, message: BaseMessage): Generator<ReplyPart> {
  if (ToolMessage.isInstance(message)) steps.returned(message.content);
  if (!AIMessage.isInstance(message)) return;
  yield* steps.replace(message.text);
  for (const { name, args } of message.tool_calls ?? []) yield* steps.call(name, args);
  const details: Record<string, unknown> = {
    ...message.additional_kwargs,
    ...message.response_metadata,
  };
  for (const field of REASON_FIELDS) steps.stopped(details[field]);
}

/**
 * What stands in for the model's call after a final send. A `beforeModel` hook could end the loop
 * too, but would use up one more step of the agent's `recursionLimit` before every call.
 */
export function silenceAfterFinalSend(messages: BaseMessage[]): AIMessage | undefined {
  const results = messages.slice(messages.findLastIndex((one) => !ToolMessage.isInstance(one)) + 1);
  return endsTurn(results.map(({ content }) => content)) ? new AIMessage("NO_REPLY") : undefined;
}
