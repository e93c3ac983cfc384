// What only the Agents SDK has, on its default API. loops.test.ts has what the frameworks share.
import { Agent, OpenAIProvider, RunState, run, tool } from "@openai/agents";
import { expect, test } from "vitest";
import { textOf } from "../../../src/client/frameworks/openai-agents.ts";
import { serveJson } from "../../examples/loopback.ts";
import { ANSWER } from "../bot/setup.ts";
import { textIn } from "./agents.ts";

const message = (text) => ({
  type: "message",
  role: "assistant",
  content: [{ type: "output_text", text }],
});
const deploy = { type: "function_call", call_id: "1", name: "deploy", arguments: "{}" };
const parameters = { type: "object", properties: {}, required: [], additionalProperties: false };

/** An agent on a Responses API that streams these outputs, one a call. */
async function agentOn(outputs, { status = "completed", ...settings } = {}) {
  const baseURL = await serveJson((_body, _request, response) => {
    const emit = (type, more) =>
      response.write(`data: ${JSON.stringify({ type: `response.${type}`, ...more })}\n\n`);
    const output = outputs.shift().map((item, id) => ({ ...item, id: `${id}`, status }));
    response.writeHead(200, { "content-type": "text/event-stream" });
    emit("created", { response: { id: "1" } });
    for (const item of output) {
      emit("output_item.added", { item });
      if (item.content)
        emit("output_text.delta", { item_id: item.id, delta: item.content[0].text });
      emit("output_item.done", { item });
    }
    emit(status, { response: { id: "1", status, output } });
    response.end();
  });
  const model = await new OpenAIProvider({ baseURL, apiKey: "made-up" }).getModel("mock");
  return new Agent({ name: "Helper", model, ...settings });
}

const answerOf = async (agent, input = "Hi", options = {}) =>
  textIn(textOf(await run(agent, input, { stream: true, ...options })));

test("a note before a hosted tool is left out", async () => {
  const output = [message("I'll search for that."), { type: "web_search_call" }, message(ANSWER)];
  expect(await answerOf(await agentOn([output]))).toBe(ANSWER);
});

test("an incomplete response is a failure, and so is a run that was aborted", async () => {
  const cut = await agentOn([[message("The backup")]], { status: "incomplete" });
  await expect(answerOf(cut)).rejects.toThrow("incomplete");
  const signal = AbortSignal.abort();
  await expect(answerOf(await agentOn([[message(ANSWER)]]), "Hi", { signal })).rejects.toThrow(
    /abort/,
  );
});

test("a run that waits for approval says nothing, and answers when it is resumed", async () => {
  const execute = () => "Deployed.";
  const tools = [
    tool({ name: "deploy", description: "Deploy", parameters, needsApproval: true, execute }),
  ];
  const agent = await agentOn([[message("Let me deploy."), deploy], [message(ANSWER)]], { tools });
  const paused = await run(agent, "Deploy", { stream: true });
  expect(await textIn(textOf(paused))).toBe("");
  const state = await RunState.fromString(agent, paused.state.toString());
  state.approve(state.getInterruptions()[0]);
  expect(await answerOf(agent, state)).toBe(ANSWER);
});

test("an agent that ends with a tool's output gives that", async () => {
  const tools = [
    tool({ name: "deploy", description: "Deploy", parameters, execute: () => ANSWER }),
  ];
  const agent = await agentOn([[deploy]], { tools, toolUseBehavior: "stop_on_first_tool" });
  expect(await answerOf(agent)).toBe(ANSWER);
});
