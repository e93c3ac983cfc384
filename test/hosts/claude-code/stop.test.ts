import { describe, expect, test } from "vitest";
import { limits } from "../../../schema/constants.ts";
import { FINDINGS, inTurn, notification, useService } from "./host.ts";

useService();

const nudged = { decision: "block", reason: expect.stringContaining(FINDINGS) };

/** A session in the turn that an untold result has started. */
async function woken(choices?: string, prompt?: string) {
  const claude = await inTurn(choices, prompt);
  const task = await claude.launch();
  await claude.stop();
  await claude.prompt(notification(task, FINDINGS));
  return claude;
}

test("a final text is recorded as shown, once, however often Stop comes", async () => {
  const claude = await inTurn();
  expect([await claude.stop(FINDINGS), await claude.stop(FINDINGS)]).toEqual([{}, {}]);
  expect(await claude.stop("Something else.")).toEqual({});
  expect(await claude.rows()).toMatchObject([{ text: FINDINGS, state: "delivered" }]);
});

test("a final text past the limit still ends the turn", async () => {
  const claude = await woken();
  expect(await claude.stop(`${FINDINGS} ${"x".repeat(limits.textLength)}`)).toEqual({});
  await claude.prompt();
  expect(await claude.stop("Hello.")).toEqual({});
});

test("a turn that tells the result is not nudged", async () => {
  expect(await (await woken()).stop(FINDINGS)).toEqual({});
});

test("a false silence is nudged once, and never again", async () => {
  const claude = await woken();
  expect(await claude.stop("NO_REPLY")).toEqual(nudged);
  expect(await claude.stop("NO_REPLY")).toEqual({});
  for (const text of ["NO_REPLY", "NO_REPLY", undefined]) {
    expect(await claude.stop(text, true)).toEqual({});
  }
  await claude.prompt();
  expect(await claude.stop("Hello.")).toEqual({});
});

test("a turn that another hook has kept going is not nudged", async () => {
  expect(await (await woken()).stop("NO_REPLY", true)).toEqual({});
});

test("a result left in a hidden final text is nudged, and its send then goes out", async () => {
  const claude = await woken("finalText=hidden");
  expect(await claude.stop(FINDINGS)).toEqual(nudged);
  expect(await claude.send(FINDINGS)).toBe(FINDINGS);
  expect(await claude.stop("Sent.", true)).toEqual({});
});

test("a result sent to the wrong chat is nudged", async () => {
  const claude = await woken("chatField=chat_id", '<channel chat_id="7001">How was it?</channel>');
  await claude.send(FINDINGS, { chat_id: "7002" });
  expect(await claude.stop()).toEqual(nudged);
});

test("where the chat that asked is not known, a send to any chat is believed", async () => {
  const claude = await woken("chatField=chat_id");
  await claude.send(FINDINGS, { chat_id: "7001" });
  expect(await claude.stop()).toEqual({});
});

test("a turn answers for a notification that joined it", async () => {
  const claude = await inTurn();
  await claude.steer(notification(await claude.launch(), FINDINGS));
  expect(await claude.stop("It is half past two.")).toEqual(nudged);
});

test("a turn answers for notifications that were queued together", async () => {
  const claude = await inTurn();
  const [first, second] = [await claude.launch(), await claude.launch()];
  await claude.stop();
  await claude.prompt(notification(first, FINDINGS));
  await claude.prompt(notification(second, "Staging is healthy again."));
  const output = await claude.stop("Staging is healthy again.");
  expect(output).toEqual(nudged);
  expect(output.reason).not.toContain("Staging");
});

test("a turn whose prompt_id no prompt had still answers for what is owed", async () => {
  const claude = await woken();
  claude.promptId = "unseen";
  expect(await claude.stop("NO_REPLY")).toEqual(nudged);
});

test.each([
  ["", nudged],
  ["chatField=chat_id", {}],
])("a silence on a subagent whose launch was missed, with %j", async (choices, output) => {
  const claude = await inTurn(choices);
  await claude.stop();
  await claude.prompt(notification({ agentId: "a1", toolUseId: "t1" }, FINDINGS));
  expect(await claude.stop("NO_REPLY")).toEqual(output);
});

test("a turn that a shell command's notification began does not pass for telling a result", async () => {
  const claude = await woken();
  await claude.emit("Interrupt");
  const shell = notification({ agentId: "b1", toolUseId: "t1" }).replace("Agent", "Command");
  await claude.prompt(shell);
  expect(await claude.stop("The build passed, and all 212 tests are green.")).toEqual(nudged);
});

test("nor does a turn whose prompt was never reported", async () => {
  const claude = await woken();
  await claude.emit("Interrupt");
  claude.promptId = "unseen";
  expect(await claude.stop("The build passed, and all 212 tests are green.")).toEqual(nudged);
});

test("a notification's own turn may tell its result in any words", async () => {
  const claude = await woken();
  expect(await claude.stop("Die Sicherung ist fast vollständig gelungen, bis auf drei.")).toEqual(
    {},
  );
});

describe("a turn that another hook keeps going after its Stop", () => {
  test("can still send, where a second prompt had joined it", async () => {
    const claude = await inTurn();
    await claude.steer("And on staging?");
    await claude.send("Staging is healthy again.");
    await claude.stop();
    expect(await claude.send(FINDINGS)).toBe(FINDINGS);
  });

  test("launches subagents for the same chat", async () => {
    const claude = await inTurn("chatField=chat_id", '<channel chat_id="7001">And?</channel>');
    await claude.stop();
    const task = await claude.launch();
    await claude.stop(undefined, true);
    await claude.prompt(notification(task, FINDINGS));
    expect(await claude.stop()).toEqual(nudged);
  });

  test("has each of its final texts recorded", async () => {
    const claude = await inTurn();
    const task = await claude.launch();
    await claude.stop("On it.");
    await claude.stop("The linter is content now.", true);
    await claude.stop(FINDINGS, true);
    expect((await claude.prompt(notification(task, FINDINGS))).decision).toBe("block");
  });
});

test("a result that comes after the turn's one nudge is asked for in the next turn", async () => {
  const claude = await woken();
  const second = await claude.launch();
  expect(await claude.stop("NO_REPLY")).toEqual(nudged);
  await claude.steer(notification(second, "Staging is healthy again."));
  expect(await claude.stop(FINDINGS, true)).toEqual({});
  await claude.prompt("Good morning");
  expect((await claude.stop("Good morning.")).reason).toContain("Staging is healthy again.");
});
