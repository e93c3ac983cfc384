import { describe, expect, test } from "vitest";
import { limits } from "../../../schema/constants.ts";
import { FINDINGS, guarded, inTurn, notification, SEND, useService } from "./host.ts";

useService();

/** A session whose parent launched a subagent, and sent its findings before it ended. */
async function told(choices?: string) {
  const claude = await inTurn(choices);
  const task = await claude.launch();
  await claude.send(FINDINGS);
  await claude.stop("Anything else?");
  return { claude, task };
}

test("a result that the parent has sent is blocked", async () => {
  const { claude, task } = await told();
  expect(await claude.prompt(notification(task, FINDINGS))).toEqual({
    decision: "block",
    reason: expect.stringContaining("already has"),
    hookSpecificOutput: { hookEventName: "UserPromptSubmit", suppressOriginalPrompt: true },
  });
});

test.each([
  ["", "block"],
  ["finalText=hidden", undefined],
  ["chatField=chat_id", undefined],
])("a result told in the final text, with %j, gives %s", async (choices, decision) => {
  const claude = await inTurn(choices);
  const task = await claude.launch();
  await claude.stop(FINDINGS);
  expect((await claude.prompt(notification(task, FINDINGS))).decision).toBe(decision);
});

test.each([
  [{ isAsync: true }, "block"],
  [{ status: "completed" }, undefined],
])("after a launch that answered %j, a told result gives %s", async (response, decision) => {
  const claude = await inTurn();
  const task = { agentId: "a1", toolUseId: "t1" };
  await claude.launch({ tool_response: { ...response, agentId: task.agentId } });
  await claude.stop(FINDINGS);
  expect((await claude.prompt(notification(task, FINDINGS))).decision).toBe(decision);
});

test("a result that the subagent sent by itself is blocked", async () => {
  const claude = await inTurn();
  const task = await claude.launch();
  await claude.stop();
  await claude.send(FINDINGS, {}, { agent_id: task.agentId });
  expect((await claude.prompt(notification(task, FINDINGS))).decision).toBe("block");
});

test("an untold result gets the guard, which quotes it unescaped", async () => {
  const claude = await inTurn("finalText=hidden");
  const task = await claude.launch();
  await claude.stop();
  const output = await claude.prompt(notification(task, FINDINGS));
  expect(output).toEqual(guarded);
  for (const part of [FINDINGS, "NO_REPLY", SEND]) {
    expect(output.hookSpecificOutput.additionalContext).toContain(part);
  }
});

test("a result whose send never happened is not blocked", async () => {
  const claude = await inTurn();
  const task = await claude.launch();
  await claude.begin({ text: FINDINGS });
  await claude.stop();
  expect(await claude.prompt(notification(task, FINDINGS))).toEqual(guarded);
});

test.each(["failed", "killed", "vanished"])("the status %s is never blocked", async (status) => {
  const { claude, task } = await told();
  expect(await claude.prompt(notification(task, FINDINGS, status))).toEqual(guarded);
});

test("a resumed subagent is judged on what was said since it was resumed", async () => {
  const { claude, task } = await told();
  await claude.prompt(notification(task, FINDINGS));
  await claude.prompt("Look again, please.");
  const second = await claude.resume(task);
  await claude.stop();
  expect(await claude.prompt(notification(second, FINDINGS))).toEqual(guarded);

  const third = await claude.resume(task);
  expect(await claude.send(FINDINGS)).toBe(FINDINGS);
  await claude.stop();
  expect((await claude.prompt(notification(third, FINDINGS))).decision).toBe("block");
});

test("a subagent's own subagent is not the session's", async () => {
  const claude = await inTurn();
  const task = await claude.launch({ agent_id: "a1" });
  await claude.send(FINDINGS);
  expect(await claude.steer(notification(task, FINDINGS), { agent_id: "a1" })).toEqual({});
  expect(await claude.prompt(notification(task, FINDINGS))).toEqual(guarded);
});

test("a shell command's notification passes, and the turn that it joins goes on", async () => {
  const claude = await inTurn();
  await claude.send(FINDINGS);
  const shell = notification({ agentId: "b1", toolUseId: "t1" }).replace("Agent", "Command");
  expect(await claude.steer(shell)).toEqual({});
  expect(await claude.send(FINDINGS)).toBeUndefined();
});

test("long findings get a guard that Claude Code shows whole, and past the limit none", async () => {
  const claude = await inTurn();
  const [long, tooLong] = [await claude.launch(), await claude.launch()];
  const output = await claude.prompt(notification(long, "word ".repeat(3_000)));
  expect(output.hookSpecificOutput.additionalContext.length).toBeLessThan(10_000);
  const findings = "x".repeat(limits.textLength + 1);
  expect(await claude.prompt(notification(tooLong, findings))).toEqual({});
});

describe("a user's prompt is never blocked", () => {
  test.each<[string, (quoted: string) => string]>([
    ["words before it", (quoted) => `What is this?\n${quoted}`],
    ["words after it", (quoted) => `${quoted}\nWhat is this?`],
    ["words between two", (quoted) => `${quoted}\nWhy twice?\n${quoted}`],
    ["a fence around it", (quoted) => `\`\`\`\n${quoted}\n\`\`\``],
    ["a channel's tag around it", (quoted) => `<channel chat_id="7001">${quoted}</channel>`],
  ])("where it quotes a notification with %s", async (_, quote) => {
    const { claude, task } = await told();
    const real = notification(task, FINDINGS);
    expect(await claude.prompt(quote(real))).toEqual({});
    expect((await claude.prompt(real)).decision).toBe("block");
  });

  test("where it is an exact paste of one", async () => {
    const { claude, task } = await told();
    await claude.prompt(notification(task, FINDINGS));
    expect(await claude.prompt(notification(task, FINDINGS))).toEqual({});
    expect(await claude.prompt(notification(task, "Something else."))).toEqual({});
    expect(await claude.send(FINDINGS)).toBe(FINDINGS);
  });

  test("where Claude Code names the user as its source", async () => {
    const { claude, task } = await told();
    expect(await claude.prompt(notification(task, FINDINGS), { source: "user" })).toEqual({});
  });
});

describe("with several chats", () => {
  const fromChat = '<channel source="chat" thread_chat_id="9" chat_id="7001">How was it?</channel>';

  test.each([
    ["the chat that asked", fromChat, "7001", "block"],
    ["another chat", fromChat, "7002", undefined],
    ["a chat, where the prompt named none", "How was it?", "7001", undefined],
    ["a chat that the prompt only quoted", `See ${fromChat}`, "7001", undefined],
  ])("a result sent to %s", async (_, prompt, chat_id, decision) => {
    const claude = await inTurn("chatField=chat_id", prompt);
    const task = await claude.launch();
    await claude.send(FINDINGS, { chat_id });
    await claude.stop();
    expect((await claude.prompt(notification(task, FINDINGS))).decision).toBe(decision);
  });

  test.each([
    [{ chat_id: "7001" }, "block"],
    [{ chatId: 7001 }, "block"],
    [{}, "block"],
    [{ chat_id: "7002" }, undefined],
    [{ channel: "telegram", to: "7002" }, undefined],
    [{ recipient: { id: "7002" } }, undefined],
  ])("with no option, a result sent with %j gives %s", async (address, decision) => {
    const claude = await inTurn("", fromChat);
    const task = await claude.launch();
    await claude.send(FINDINGS, address);
    // A chat's user never sees the final text.
    await claude.stop(FINDINGS);
    expect((await claude.prompt(notification(task, FINDINGS))).decision).toBe(decision);
  });

  test.each([
    ["names no chat", "How was it?", "How was it?"],
    ["sends in a later turn that names none", fromChat, "Tell them."],
  ])("a send to the only chat counts in a session that %s", async (_, first, second) => {
    const claude = await inTurn("", first);
    const task = await claude.launch();
    await claude.stop();
    await claude.prompt(second);
    await claude.send(FINDINGS, { chat_id: "7001" });
    expect((await claude.steer(notification(task, FINDINGS))).decision).toBe("block");
  });

  test("a result that joins another chat's turn names its own chat", async () => {
    const claude = await inTurn("chatField=chat_id", fromChat);
    const task = await claude.launch();
    await claude.stop();
    await claude.prompt('<channel chat_id="9002">Good morning</channel>');
    const { hookSpecificOutput } = await claude.steer(notification(task, FINDINGS));
    for (const prompt of [hookSpecificOutput.additionalContext, (await claude.stop()).reason]) {
      expect(prompt).toContain('in a turn for chat "7001"');
    }
  });

  test("a subagent launched in a notification's turn answers to the same chat", async () => {
    const claude = await inTurn("chatField=chat_id", fromChat);
    const first = await claude.launch();
    await claude.stop();
    await claude.prompt(notification(first, "The log has moved."));
    const second = await claude.launch();
    await claude.send(FINDINGS, { chat_id: "7001" });
    expect((await claude.steer(notification(second, FINDINGS))).decision).toBe("block");
  });
});
