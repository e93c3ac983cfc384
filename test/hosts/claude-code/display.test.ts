import { expect, test } from "vitest";
import { RECAP, REPORT } from "../recap.ts";
import { FINDINGS, inTurn, notification, useService } from "./host.ts";

useService();

const HIDDEN = { hookSpecificOutput: { hookEventName: "MessageDisplay", displayContent: "" } };
const display = (claude, delta, more = {}) =>
  claude.emit("MessageDisplay", { delta, index: 0, final: true, ...more });

test.each([RECAP, REPORT])("after a send, %j is hidden and not recorded as shown", async (text) => {
  const claude = await inTurn();
  await claude.send(REPORT);
  expect([await display(claude, text), await claude.stop(text)]).toEqual([HIDDEN, {}]);
  expect(await claude.rows()).toMatchObject([{ text: REPORT }]);
  expect(JSON.stringify(await claude.timeline())).toContain('"withheld"');
});

test.each([
  ["another tool", (claude) => claude.begin({ command: "ls" }, { tool_name: "Bash" })],
  ["a new prompt", (claude) => claude.steer("Sum that up.")],
  ["a notification", (claude) => claude.steer(notification({ agentId: "a" }, FINDINGS))],
  ["a send to someone else", (claude) => claude.send("Noted.", { chat_id: "7002" })],
])("the same words are shown after %s", async (_, step) => {
  const claude = await inTurn();
  await claude.send(REPORT);
  await step(claude);
  expect(await display(claude, RECAP)).toEqual({});
});

test("a send that did not arrive hides nothing", async () => {
  const claude = await inTurn();
  await claude.begin({ text: REPORT });
  expect(await display(claude, REPORT)).toEqual({});
});

test("a text that is shown line by line is left whole", async () => {
  const claude = await inTurn();
  await claude.send(REPORT);
  expect(await display(claude, RECAP, { final: false })).toEqual({});
  expect(await display(claude, RECAP, { index: 1 })).toEqual({});
});

test("news after a hidden text is shown, and counts as told", async () => {
  const claude = await inTurn();
  await claude.send(REPORT);
  expect(await display(claude, RECAP)).toEqual(HIDDEN);
  const news = "The staging deploy failed at step 4.";
  expect([await display(claude, news), await claude.stop(news)]).toEqual([{}, {}]);
  expect(await claude.rows()).toMatchObject([{ text: REPORT }, { text: news }]);
});

test("a silent token alone is hidden", async () => {
  const claude = await inTurn();
  expect(await display(claude, "NO_REPLY\n")).toEqual(HIDDEN);
  expect(await display(claude, "Answer NO_REPLY to stay silent.")).toEqual({});
});

test("observe mode hides nothing", async () => {
  const claude = await inTurn("mode=observe");
  await claude.send(REPORT);
  expect(await display(claude, RECAP)).toEqual({});
});
