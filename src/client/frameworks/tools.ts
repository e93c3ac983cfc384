// The send and spawn tools as a model sees them, whichever framework calls them.
import type { BotTurn, ToolResult } from "../index.ts";

export const SEND_TOOL = "send_message";
export const SPAWN_TOOL = "spawn_subagent";

/**
 * The options of `turnTools`. With either one, the model can spawn.
 *
 * @example
 * turnTools(turn, { subagent: (task, signal) => model.run(task, signal) });
 */
export interface ToolOptions {
  /** Does one task in this process, and returns its findings. */
  subagent?(task: string, signal: AbortSignal): Promise<string | null | undefined>;
  /** Hands one task to your queue instead. Whatever carries it out calls `bot.complete`. */
  enqueue?(job: Job): unknown;
}

/**
 * A task for a queue or a workflow, as JSON.
 *
 * @example
 * const work = async (job: Job) => bot.complete({ ...job, findings: await research(job.task) });
 */
export interface Job {
  chat: string;
  thread: string | undefined;
  run: string;
  task: string;
}

export interface ToolSpec {
  name: string;
  description: string;
  schema: {
    type: "object";
    properties: Record<string, { type: "string" | "boolean"; description: string }>;
    required: string[];
    additionalProperties: false;
  };
  run(input: unknown): Promise<string>;
}

// A framework's record of a tool call keeps only what the model was told. So these texts are also
// how the adapters later learn what became of a send.
const SEND_OUTCOMES: Record<ToolResult["state"], string> = {
  delivered: "The user has it. Do not repeat it in your final text.",
  retry: "It will be sent shortly. Do not send it again.",
  unknown: "It may not have arrived.",
  failed: "It did not arrive.",
  withheld: "It was not sent.",
};
const TURN_IS_OVER = " Your turn is over.";

/** Whether a tool's output is that of a send, whatever became of the message. */
export function isSend(output: unknown): boolean {
  return Object.values(SEND_OUTCOMES).some((outcome) => startsWith(output, outcome));
}

/**
 * Whether a step with these outputs, one for each of its tool calls, leaves the model nothing to do.
 * It must still hear of a send that failed, and of what any other tool returned.
 */
export function endsTurn(outputs: unknown[]): boolean {
  return outputs.every(isTaken) && outputs.some((output) => String(output).endsWith(TURN_IS_OVER));
}

function isTaken(output: unknown): boolean {
  return startsWith(output, SEND_OUTCOMES.delivered) || startsWith(output, SEND_OUTCOMES.retry);
}

function startsWith(output: unknown, outcome: string): boolean {
  return typeof output === "string" && output.startsWith(outcome);
}

export function sendTool(
  send: (text: string, more: { role?: "final" }) => Promise<ToolResult>,
): ToolSpec {
  return spec(
    SEND_TOOL,
    "Send the user a message now. Your final text reaches them without this.",
    { text: "What the user will read" },
    {
      final:
        "True if this is your whole answer, and you have nothing left to do. It ends your turn",
    },
    async ({ text, final }) => {
      const { state, reason } = await send(text, final ? { role: "final" } : {});
      const outcome = reason ? `${SEND_OUTCOMES[state]} Reason: ${reason}` : SEND_OUTCOMES[state];
      return final && isTaken(outcome) ? outcome + TURN_IS_OVER : outcome;
    },
  );
}

export function turnToolSpecs(turn: BotTurn, { subagent, enqueue }: ToolOptions): ToolSpec[] {
  if (subagent && enqueue) throw new TypeError("replyonce: give subagent or enqueue, not both");
  if (!subagent && !enqueue) return [sendTool(turn.send)];
  // By label. A model that tries again gets the same run, or its result would wait for the first.
  const unqueued = new Map<string, string>();
  const spawn = spec(
    SPAWN_TOOL,
    "Start a subagent on a long task. Call it several times to work on several tasks at once.",
    { label: "A name of a few words", task: "All that it needs to know: it cannot see this chat" },
    {},
    async ({ label, task }) => {
      const work = subagent && ((signal: AbortSignal) => subagent(task, signal));
      const tried = unqueued.get(label);
      unqueued.delete(label);
      const run = tried ?? (await turn.spawn({ label, task }, work));
      try {
        await enqueue?.({ chat: turn.chat, thread: turn.thread, run, task });
      } catch (error) {
        unqueued.set(label, run);
        throw error;
      }
      return "It has started. You will get its result in a later turn, so do not wait or guess.";
    },
  );
  return [sendTool(turn.send), spawn];
}

/** A tool with required strings and optional flags, each given as its description. */
function spec<Text extends string, Flag extends string>(
  name: string,
  description: string,
  texts: Record<Text, string>,
  flags: Record<Flag, string>,
  run: (input: Record<Text, string> & Record<Flag, boolean>) => Promise<string>,
): ToolSpec {
  const typed = (type: "string" | "boolean", fields: Record<string, string>) =>
    Object.entries(fields).map(([field, description]) => [field, { type, description }] as const);
  const properties = Object.fromEntries([...typed("string", texts), ...typed("boolean", flags)]);
  const required = Object.keys(texts);
  return {
    name,
    description,
    schema: { type: "object", properties, required, additionalProperties: false },
    async run(input) {
      const given = { ...Object(input) };
      const wrong = required.find((field) => typeof given[field] !== "string");
      if (wrong) return `Nothing was done, because "${wrong}" must be a string.`;
      // Small models write "false" and "True" as strings.
      for (const flag of Object.keys(flags)) given[flag] = /^true$/i.test(String(given[flag]));
      return run(given);
    },
  };
}
