import { expect, test } from "vitest";
import { ClaudeCode, FINDINGS, inTurn, notification, post, useService } from "./host.ts";

useService();

const stop = { session_id: "s", prompt_id: "p", hook_event_name: "Stop" };

test.each(["SubagentStart", "NotInventedYet"])("a bare %s answers {}", async (name) => {
  const response = await post("", { hook_event_name: name, prompt: 7, source: {} });
  expect([response.status, response.body]).toEqual([200, {}]);
});

test("another tool's call is left alone", async () => {
  const claude = await inTurn();
  const { output, end } = await claude.begin({ text: "NO_REPLY" }, { tool_name: "Write" });
  expect([output, await end("PostToolUse", { tool_response: null })]).toEqual([{}, {}]);
  expect(await claude.rows()).toEqual([]);
});

test("a wrong key is refused", async () => {
  expect((await post("", stop, "a-key-that-belongs-to-no-tenant")).status).toBe(401);
});

test.each([
  ["mode=obsreve", stop, "mode"],
  ["", { hook_event_name: "Interrupt" }, "session_id"],
  ["sendtool=x", stop, "sendtool"],
  ["", { ...stop, session_id: undefined }, "session_id"],
])("with the query %j, the refusal names its cause", async (query, body, cause) => {
  const response = await post(query, body);
  expect(response.status).toBe(400);
  expect(JSON.stringify(response.body.errors)).toContain(cause);
});

test("observe mode records, and changes nothing", async () => {
  const claude = new ClaudeCode("mode=observe");
  await claude.prompt();
  const [told, untold] = [await claude.launch(), await claude.launch()];
  const hidden = `<internal>hm</internal>${FINDINGS}`;
  expect([await claude.send(hidden), await claude.send(FINDINGS)]).toEqual([hidden, FINDINGS]);
  await claude.stop();
  for (const prompt of [notification(told, FINDINGS), notification(untold, "Staging is down.")]) {
    expect([await claude.prompt(prompt), await claude.stop("NO_REPLY")]).toEqual([{}, {}]);
  }

  const timeline = JSON.stringify(await claude.timeline());
  for (const reason of ["duplicate", "already-delivered", "not-delivered", "undeliverable"]) {
    expect(timeline).toContain(`"${reason}"`);
  }
});
