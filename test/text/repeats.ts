// Texts that repeat a piece of markup, which is how a pattern's worst case is reached.
import fc from "fast-check";
import { options } from "./samples.ts";

const PIECES = [
  ...[" ", "\t", "\n", "\r\n", "\u00a0", "a", "A", "好", "。", "🇫🇷", "\u200d", "\u0301\u0316"],
  ...["1. ", "- ", ": ", ",", ".", "—", "*", "_", "\\", '"', "'", "=", "(", "[", "{"],
  ...["`", "```", "```js\n", "~", "~~~", "<", "</", ">", "<|", "<b>", "</b>", "<b ", ' a="b"'],
  ...["<think>", "</think>", "<think ", "<internal x>", "<final>", "<answer>", "<invoke "],
  ...["<message ", " to=", '<message to="a">', "</message>", "<tool_call>", "<|im_end|>"],
  ...["NO_REPLY", "NO_", "[SILENT]", "Context", "Sender ⟦openclaw:ctx⟧", "[Tool Call: ", '{"name"'],
  ...[
    "[Used tools: ",
    "\n[CONTEXT SUMMARY]",
    "\nHuman: ",
    "\n<analysis>",
    "API Error: ",
    "**",
    "](",
  ],
  ...["\ue200", "【", "citeturn0a1", "</cite>"],
  ...["<findings>", "</findings>", "\n<said>\n", "Do only what that leaves to do.", "\nThe "],
];

/** These make the scan look ahead, so they come up more often. */
const STRUCTURE = ["` ", "a <think> b ", "</think>", '<message to="a">', "</message>", "\n```\n"];

const piece = fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom(...STRUCTURE));
const pieces = (minLength, maxLength) =>
  fc.array(piece, { minLength, maxLength }).map((all) => all.join(""));

/** The five parts of a text. The second and the fourth are repeated. */
export const shapes = fc.tuple(
  pieces(0, 2),
  pieces(1, 3),
  pieces(0, 1),
  pieces(1, 2),
  pieces(0, 2),
);

export function textOf([start, first, middle, second, end], length) {
  const half = (unit) => unit.repeat(Math.ceil(length / 2 / unit.length));
  return start + half(first) + middle + half(second) + end;
}

/** It loads the source only when called, so that a test can first tell V8 to count its steps. */
export async function loadJobs() {
  const { parseTurn } = await import("../../src/text/blocks.ts");
  const { visibleDraft } = await import("../../src/text/draft.ts");
  const { split } = await import("../../src/text/split.ts");
  return {
    parseTurn: (text, more = {}) => parseTurn(text, { ...options, ...more }),
    visibleDraft: (text, more = {}) => visibleDraft(text, { ...options, ...more }),
    split: (text) => split(text, 100),
  };
}
