import { serve } from "./loopback.ts";

/** What the model says in one call: a text, or uses of tools. */
export type Move = string | { tool: string; input: object }[];
export type Step = Move | (() => Promise<Move>);

/** The parent and its subagents are given different model ids, so that each has its own steps. */
export interface Script {
  parent: Step[];
  child?: Step[];
}

function chunksOf(move: Move, id: string): object[] {
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    id,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason }],
  });
  if (typeof move === "string") {
    return [chunk({ role: "assistant", content: move }), chunk({}, "stop")];
  }
  const tool_calls = move.map(({ tool, input }, index) => ({
    index,
    id: `${id}n${index}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  return [chunk({ role: "assistant", tool_calls }), chunk({}, "tool_calls")];
}

/** A model that speaks OpenAI's streamed chat completions, and says what its script says. */
export async function startModel() {
  let script: Script = { parent: [] };
  const state = { calls: 0, lastCallAt: 0 };

  const server = await serve(async (_path, body, response) => {
    const id = `call${++state.calls}`;
    const model: keyof Script = JSON.parse(body).model;
    const step = script[model]?.shift() ?? "The script has run out.";
    const move = typeof step === "function" ? await step() : step;
    state.lastCallAt = Date.now();
    response.setHeader("content-type", "text/event-stream");
    for (const chunk of chunksOf(move, id)) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.end("data: [DONE]\n\n");
  });

  function follow(next: Script): void {
    script = next;
  }

  return { ...server, state, follow };
}
