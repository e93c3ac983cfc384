import { expect, test } from "vitest";
import { limits } from "../../../schema/constants.ts";
import { ClaudeCode, FINDINGS, inTurn, useService } from "./host.ts";

useService();

test("a send is left to the user's permission rules, and its repeat is denied", async () => {
  const claude = await inTurn();
  const first = await claude.begin({ text: FINDINGS });
  expect(first.output).toEqual({});
  expect(await first.end("PostToolUse", { tool_response: [] })).toEqual({});

  expect((await claude.begin({ text: FINDINGS })).output).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("already has that message"),
    },
  });
  const to = { channelType: "claude-code", platformId: claude.session };
  expect(await claude.rows()).toMatchObject([{ text: FINDINGS, to, state: "delivered" }]);
});

test("an acknowledgement and then the answer both go out", async () => {
  const claude = await inTurn();
  expect([await claude.send("On it."), await claude.send(FINDINGS)]).toEqual(["On it.", FINDINGS]);
});

test.each<[string, (claude: ClaudeCode) => Promise<unknown>]>([
  ["a new turn", (claude) => claude.stop().then(() => claude.prompt())],
  ["an interrupted turn, which has no Stop", (claude) => claude.prompt()],
  ["a prompt that joins the turn", (claude) => claude.steer("And on staging?")],
  ["a prompt that was never reported", async (claude) => (claude.promptId += "-next")],
])("the same answer goes out once more after %s", async (_, between) => {
  const claude = await inTurn();
  for (let turn = 0; turn < 3; turn++) {
    expect([await claude.send("Yes."), await claude.send("Yes.")]).toEqual(["Yes.", undefined]);
    await between(claude);
  }
});

test.each([
  ["was refused, which no event reports", "pending", undefined, {}],
  ["failed", "failed", "PostToolUseFailure", { error: "Chat not found", is_interrupt: false }],
  ["was interrupted", "unknown", "PostToolUseFailure", { error: "", is_interrupt: true }],
  ["was refused by the platform", "unknown", "PostToolUse", { tool_response: { ok: false } }],
  [
    "was refused in a block of text",
    "unknown",
    "PostToolUse",
    { tool_response: [{ type: "text", text: '{"success": false}' }] },
  ],
])("a send that %s is no evidence against its retry", async (_, state, event, fields) => {
  const claude = await inTurn();
  const { end } = await claude.begin({ text: FINDINGS });
  if (event) await end(event, fields);
  expect(await claude.send(FINDINGS)).toBe(FINDINGS);
  expect(await claude.rows()).toMatchObject([{ state }, { state: "delivered" }]);
});

test("hidden sections are cut from the text, and the other arguments stay", async () => {
  const claude = await inTurn("textField=body");
  const { output } = await claude.begin({ body: "<internal>hm</internal>Done.", silent: true });
  expect(output).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      updatedInput: { body: "Done.", silent: true },
    },
  });
});

test("a silent token is not sent, while a file with no caption is", async () => {
  const claude = await inTurn();
  expect(await claude.send("NO_REPLY")).toBeUndefined();
  expect(await claude.send("NO_REPLY", { format: "markdown" })).toBeUndefined();
  expect(await claude.send("", { files: ["a.png"] })).toBe("");
  expect(await claude.rows()).toMatchObject([{ state: "delivered" }]);
});

test("a repeat must match in every argument, and their values are not stored", async () => {
  const claude = await inTurn();
  expect(await claude.send("Here.", { files: ["first.png"] })).toBe("Here.");
  expect(await claude.send("Here.", { files: ["second.png"] })).toBe("Here.");
  expect(await claude.send("Here.", { files: ["second.png"] })).toBeUndefined();
  expect(JSON.stringify(await claude.rows())).not.toContain(".png");
});

test.each(["chatField=chat_id", ""])("each chat gets its copy, with %j", async (choices) => {
  const claude = await inTurn(choices);
  expect(await claude.send(FINDINGS, { chat_id: "7001" })).toBe(FINDINGS);
  expect(await claude.send(FINDINGS, { chat_id: "7002" })).toBe(FINDINGS);
  expect(await claude.send(FINDINGS, { chat_id: "7002" })).toBeUndefined();
});

test("a chat's id may be a number", async () => {
  const claude = await inTurn("chatField=chat_id");
  await claude.send(FINDINGS, { chat_id: 7001 });
  expect(await claude.send(FINDINGS, { chat_id: "7001" })).toBeUndefined();
});

const hidden = (text) => `<think>They seem tired.</think>${text}`;

test.each([
  ["", (text) => ({ message: text, chat_id: "7001" })],
  ["", (text) => ({ channel: "C1", markdownText: text })],
  ["", (text) => ({ to: "+4712345678", type: "text", utterance: text })],
  ["", (text) => ({ message: { body: text, chat_id: 7001 } })],
  ["", (text) => ({ text, blocks: [{ type: "section", text: { type: "mrkdwn", text } }] })],
  ["", (text) => ({ text: "", caption: text, files: ["a.png"] })],
  ["textField=body", (text) => ({ text })],
])("the text is found, cleaned and judged, with %j in %s", async (choices, inputWith) => {
  const claude = await inTurn(choices);
  const { output, end } = await claude.begin(inputWith(hidden("Done.")));
  expect(output.hookSpecificOutput.updatedInput).toEqual(inputWith("Done."));
  await end("PostToolUse", { tool_response: [] });
  expect(await claude.rows()).toMatchObject([{ text: "Done." }]);
  const repeat = await claude.begin(inputWith(hidden("Done.")));
  expect(repeat.output.hookSpecificOutput.permissionDecision).toBe("deny");
  expect((await claude.begin(inputWith("And one more thing."))).output).toEqual({});
});

test("an attachment is neither cleaned nor taken for the text", async () => {
  const claude = await inTurn();
  const { output } = await claude.begin({ file_data: hidden("A log"), path: "/tmp/a.log" });
  expect(await claude.rows()).toMatchObject([{ text: "" }]);
  expect(output).toEqual({});
});

test("each subagent's sends are judged apart from its parent's and its siblings'", async () => {
  const claude = await inTurn();
  expect(await claude.send("Done.", {}, { agent_id: "a1" })).toBe("Done.");
  expect(await claude.send("Done.", {}, { agent_id: "a1" })).toBeUndefined();
  expect(await claude.send("Done.", {}, { agent_id: "a2" })).toBe("Done.");
  expect(await claude.send("Done.")).toBe("Done.");
});

test("with no prompt_id, no send is taken for a repeat", async () => {
  const claude = new ClaudeCode();
  expect([await claude.send("Yes."), await claude.send("Yes.")]).toEqual(["Yes.", "Yes."]);
});

test("a text past the limit goes out whole, less its hidden sections", async () => {
  const claude = await inTurn();
  const long = "x".repeat(limits.textLength + 1);
  expect((await claude.begin({ text: long })).output).toEqual({});
  expect(await claude.send(`<think>hm</think>${long}`)).toBe(long);
});
