// The send and spawn tools as a model sees them, whichever framework calls them.
import type { BotTurn, ToolResult } from "../index.ts";

/**
 * The options of `turnTools`.
 *
 * @example
 * turnTools(turn, { subagent: (task, signal) => model.run(task, signal) });
 */
export interface ToolOptions {
  /** Does one task in the background, and returns its findings. With it, the model can spawn. */
  subagent?(task: string, signal: AbortSignal): Promise<string | null | undefined>;
}

export interface ToolSpec {
  name: string;
  description: string;
  schema: {
    type: "object";
    properties: Record<string, { type: "string"; description: string }>;
    required: string[];
    additionalProperties: false;
  };
  run(input: unknown): Promise<string>;
}

const SEND_OUTCOMES: Record<ToolResult["state"], string> = {
  delivered: "The user has it. Do not repeat it in your final text.",
  retry: "It will be sent shortly. Do not send it again.",
  unknown: "It may not have arrived.",
  failed: "It did not arrive.",
  withheld: "It was not sent.",
};

export function sendTool(send: (text: string) => Promise<ToolResult>): ToolSpec {
  return spec(
    "send_message",
    "Send the user a message now, before you have finished. Your final text reaches them without this.",
    { text: "What the user will read" },
    async ({ text }) => {
      const { state, reason } = await send(text);
      return reason ? `${SEND_OUTCOMES[state]} Reason: ${reason}` : SEND_OUTCOMES[state];
    },
  );
}

export function turnToolSpecs(turn: BotTurn, { subagent }: ToolOptions): ToolSpec[] {
  if (!subagent) return [sendTool(turn.send)];
  const spawn = spec(
    "spawn_subagent",
    "Start a subagent on a long task. Call it several times to work on several tasks at once.",
    { label: "A name of a few words", task: "All that it needs to know: it cannot see this chat" },
    async ({ label, task }) => {
      await turn.spawn({ label, task }, (signal) => subagent(task, signal));
      return "It has started. You will get its result in a later turn, so do not wait or guess.";
    },
  );
  return [sendTool(turn.send), spawn];
}

/** A tool whose arguments are all required strings, given as their descriptions. */
function spec<Field extends string>(
  name: string,
  description: string,
  fields: Record<Field, string>,
  run: (input: Record<Field, string>) => Promise<string>,
): ToolSpec {
  const required = Object.keys(fields) as Field[];
  const properties = Object.fromEntries(
    required.map((field) => [field, { type: "string", description: fields[field] } as const]),
  );
  return {
    name,
    description,
    schema: { type: "object", properties, required, additionalProperties: false },
    async run(input) {
      const given = Object(input) as Record<Field, string>;
      const wrong = required.find((field) => typeof given[field] !== "string");
      return wrong ? `Nothing was done, because "${wrong}" must be a string.` : run(given);
    },
  };
}
