import { stepCountIs, streamText } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import { textOf, turnTools } from "../../../src/client/frameworks/ai-sdk.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn } from "../bot/setup.ts";

const service = await serviceForFile();
const usage = { inputTokens: {}, outputTokens: {} };

const part = (type, delta) => [
  { type: `${type}-start`, id: type },
  { type: `${type}-delta`, id: type, delta },
  { type: `${type}-end`, id: type },
];
const text = (delta) => part("text", delta);
const call = (toolName, input) => [
  { type: "tool-call", toolCallId: "call_0", toolName, input: JSON.stringify(input) },
];

/** Answers one message with a model that plays `steps`, one a call. */
async function play(steps, { finishReason, ...options } = {}) {
  const model = new MockLanguageModelV3({
    async doStream() {
      const parts = steps.shift().flat();
      const hasCall = parts.some(({ type }) => type === "tool-call");
      const unified = finishReason ?? (hasCall ? "tool-calls" : "stop");
      const finish = { type: "finish", finishReason: { unified }, usage };
      return { stream: convertArrayToReadableStream([...parts, finish]) };
    },
  });
  const chat = chatOn(service);
  const respond = (turn) => {
    const tools = turnTools(turn, options);
    const settings = { stopWhen: stepCountIs(5), abortSignal: turn.signal, onError() {} };
    return textOf(streamText({ model, prompt: turn.prompt, tools, ...settings }));
  };
  const bot = chat.start(respond, { errorText: "Sorry.", editIntervalMs: 60_000 });
  await bot.say(1);
  await bot.idle();
  return { ...chat, calls: model.doStreamCalls };
}

test("reasoning is left out, and a note about the tool's message is withheld", async () => {
  const { texts, calls } = await play([
    [part("reasoning", "Secret."), text("Let me check."), call("send_message", { text: ANSWER })],
    [text("Sent the user the backup status.")],
  ]);
  expect(texts()).toEqual(["Let me check.", ANSWER]);
  expect(calls[0].tools.map(({ name }) => name)).toEqual(["send_message"]);
  expect(JSON.stringify(calls[1].prompt)).toContain("The user has it.");
});

test("a spawned task runs, steps are paragraphs, and the result gets a turn of its own", async () => {
  const subagent = async (task) => `${task}: ${ANSWER}`;
  const spawn = call("spawn_subagent", { label: "backup", task: "Check the backup" });
  const steps = [[text("One moment."), spawn], [text("It has started.")], [text(ANSWER)]];
  const { texts, prompts } = await play(steps, { subagent });
  expect(texts()).toEqual(["One moment.\n\nIt has started.", ANSWER]);
  expect(prompts[1]).toContain(`Check the backup: ${ANSWER}`);
});

test("a tool call with a wrong argument is told so, and sends nothing", async () => {
  const { texts, calls } = await play([[call("send_message", { message: "Hi" })], [text(ANSWER)]]);
  expect(texts()).toEqual([ANSWER]);
  expect(JSON.stringify(calls[1].prompt)).toContain("must be a string");
});

test("a stream that breaks off is a failure, and not a short answer", async () => {
  const error = new Error("overloaded");
  const { texts, errors } = await play([[text("The backup"), [{ type: "error", error }]]]);
  expect([texts(), errors]).toEqual([["Sorry."], [error]]);
});

test("a step that finishes with an error is a failure too", async () => {
  const { texts } = await play([[text("The backup")]], { finishReason: "error" });
  expect(texts()).toEqual(["Sorry."]);
});

test.each([
  [
    ["Secret two ", "</think>", "It is four."],
    ["<think>Secret two </think>", "It is four."],
  ],
  [
    ["Secret two. ", "</thi", "nk>It is ", "four."],
    ["<think>Secret two. </think>It is ", "four."],
  ],
  [
    ["<think>Secret two.</think>", "It is four."],
    ["<think>Secret two.</think>", "It is four."],
  ],
  [["It is ", "four."], ["It is four."]],
])(
  "after reasoning with no opening tag, the next step %j is passed on as %j",
  async (step, [first, ...rest]) => {
    const opening = "Secret one.</think>Let me look.";
    const parts = [[opening], step].flatMap((chunks) => [
      { type: "start-step" },
      ...chunks.map((text) => ({ type: "text-delta", text })),
      { type: "finish-step" },
    ]);
    const chunks = [];
    for await (const chunk of textOf({ fullStream: convertArrayToReadableStream(parts) }))
      chunks.push(chunk);
    expect(chunks.filter(Boolean)).toEqual([opening, `\n\n${first}`, ...rest]);
  },
);
