// What only the AI SDK has. loops.test.ts has what the frameworks share.
import { convertArrayToReadableStream } from "ai/test";
import { expect, test } from "vitest";
import { textOf } from "../../../src/client/frameworks/ai-sdk.ts";
import { ANSWER } from "../bot/setup.ts";
import { textIn } from "./agents.ts";

const START = { type: "start-step" };
const delta = (text) => ({ type: "text-delta", text });
const call = (toolName) => ({ type: "tool-call", toolName });

/** A result with these parts, whose last step recorded this text. */
const resultOf = (parts, text) => ({
  fullStream: convertArrayToReadableStream(parts),
  steps: Promise.resolve(text === undefined ? [] : [{ text }]),
});

test("reasoning, and a note before the provider's own tool in the same step, are left out", async () => {
  const reasoning = { type: "reasoning-delta", text: "Secret." };
  const parts = [
    START,
    reasoning,
    delta("I'll search for that."),
    call("web_search"),
    delta(ANSWER),
  ];
  expect(await textIn(textOf(resultOf(parts, `I'll search for that.${ANSWER}`)))).toBe(ANSWER);
});

test("an attempt that its step does not record is dropped", async () => {
  const parts = [START, delta("The bac"), delta(ANSWER)];
  expect(await textIn(textOf(resultOf(parts, ANSWER)))).toBe(ANSWER);
});

test.each([
  [{ type: "abort" }, /aborted/],
  [{ type: "finish-step", finishReason: "error" }, /error/],
])("%j is a failure", async (part, message) => {
  await expect(textIn(textOf(resultOf([START, delta("The"), part])))).rejects.toThrow(message);
});

test("a cut in an earlier step does not fail a loop that went on", async () => {
  const cut = { type: "finish-step", finishReason: "length" };
  const parts = [START, call("look"), cut, START, delta(ANSWER)];
  expect(await textIn(textOf(resultOf(parts)))).toBe(ANSWER);
});

test.each([
  [
    ["Two ", "</think>", "It is four."],
    ["<think>Two </think>", "It is four."],
  ],
  [
    ["Two. ", "</thi", "nk>It is ", "four."],
    ["<think>Two. </think>It is ", "four."],
  ],
  [
    ["<think>Two.</think>", "It is four."],
    ["<think>Two.</think>", "It is four."],
  ],
  [["It is ", "four."], ["It is four."]],
])(
  "after reasoning with no opening tag, the step %j is passed on as %j",
  async (step, expected) => {
    const parts = [
      START,
      delta("One.</think>Let me look."),
      call("look"),
      START,
      ...step.map(delta),
    ];
    const passed = [];
    for await (const part of textOf(resultOf(parts))) passed.push(part);
    const afterNote = passed.slice(passed.findIndex(({ restart }) => restart) + 1);
    expect(afterNote.map(({ text }) => text)).toEqual(expected);
  },
);
