import { EventEmitter, once } from "node:events";
import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { serve } from "./loopback.ts";

/** One answer of the model: a turn's final text, or tool calls. */
export type Reply = string | ToolCall[];
export interface ToolCall {
  name: string;
  input: object;
}
/** A function is given the conversation so far, as JSON. */
export type Step = Reply | ((conversation: string) => Reply | Promise<Reply>);

/** A subagent's conversation opens with its task, which tells it from the parent's. */
export const TASK = "Read the log of the scheduled job and report on it.";

interface Request {
  model: string;
  messages: unknown[];
}

function blocksOf(reply: Reply, call: number) {
  if (typeof reply === "string") {
    return [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text: reply } }];
  }
  return reply.map(({ name, input }, index) => ({
    start: { type: "tool_use", id: `toolu_${call}_${index}`, name, input: {} },
    delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
  }));
}

function stream(response: ServerResponse, model: string, reply: Reply, call: number) {
  const emit = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${call}`, type: "message", role: "assistant", model, content: [] };
  const stopReason = typeof reply === "string" ? "end_turn" : "tool_use";

  response.writeHead(200, { "content-type": "text/event-stream" });
  emit("message_start", { message: { ...message, usage } });
  for (const [index, { start, delta }] of blocksOf(reply, call).entries()) {
    emit("content_block_start", { index, content_block: start });
    emit("content_block_delta", { index, delta });
    emit("content_block_stop", { index });
  }
  emit("message_delta", { delta: { stop_reason: stopReason }, usage });
  emit("message_stop");
  response.end();
}

/** Anthropic's Messages API, answering each call with the next step of a script. */
export async function startModel(script: { parent: Step[]; child?: Step[] }) {
  const steps = { parent: [...script.parent], child: [...(script.child ?? [])] };
  let calls = 0;
  let finalTexts = 0;
  const events = new EventEmitter();
  const server = await serve(async (request, response) => {
    if (request.url?.split("?")[0] !== "/v1/messages") return response.writeHead(404).end();
    const { model, messages } = (await json(request)) as Request;
    const call = ++calls;
    const speaker = JSON.stringify(messages[0]).includes(TASK) ? "child" : "parent";
    const step = steps[speaker].shift() ?? `The ${speaker} has run out of script.`;
    const reply = typeof step === "function" ? await step(JSON.stringify(messages)) : step;
    stream(response, model, reply, call);
    if (speaker === "parent" && typeof reply === "string") events.emit("text", ++finalTexts);
  });
  /** The host's output cannot say: it may hide a text, and hold back `result` while a subagent runs. */
  async function hasAnswered(turns: number) {
    while (finalTexts < turns) await once(events, "text");
  }
  return { ...server, calls: () => calls, hasAnswered };
}
