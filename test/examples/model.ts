import { serveJson } from "./loopback.ts";

export const send = (text, final) => ({ name: "send_message", input: { text, final } });
export const spawn = (label, task) => ({ name: "spawn_subagent", input: { label, task } });

/**
 * An OpenAI-style chat endpoint. `script.agent` is a generator of text chunks, tool calls and
 * perhaps `{finish}` or `{error}`, and `script.subagent` returns a text.
 * Each is given the call, as it is kept in `calls`.
 */
export async function startModel(script) {
  const calls = [];
  const url = await serveJson(async ({ messages, tools, stream }, _request, response) => {
    const call = {
      messages,
      tools,
      prompt: messages.findLast(({ role }) => role === "user").content,
      afterTools: messages.at(-1).role === "tool",
      isSubagent: !stream,
      isAborted: false,
    };
    calls.push(call);
    response.on("close", () => {
      call.isAborted = !response.writableEnded;
    });
    if (stream) return streamTo(response, script.agent(call));
    const message = { role: "assistant", content: await script.subagent(call) };
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }] }));
  });
  return { url, calls };
}

async function streamTo(response, output) {
  const id = crypto.randomUUID();
  const emit = (delta, finish_reason = null) =>
    response.write(
      `data: ${JSON.stringify({ id, choices: [{ index: 0, delta, finish_reason }] })}\n\n`,
    );
  response.writeHead(200, { "content-type": "text/event-stream" });
  let index = 0;
  let finish = "stop";
  for await (const piece of output) {
    if (typeof piece === "string") {
      emit({ content: piece });
      continue;
    }
    if (piece.error) return response.end(`data: ${JSON.stringify(piece)}\n\n`);
    finish = piece.finish ?? "tool_calls";
    if (piece.finish) continue;
    const called = { name: piece.name, arguments: JSON.stringify(piece.input) };
    emit({ tool_calls: [{ index, id: `${id}_${index++}`, type: "function", function: called }] });
  }
  emit({}, finish);
  response.end("data: [DONE]\n\n");
}
