import { expect, test } from "vitest";
import { COMBINED, RESULTS } from "../fan-out.ts";
import { guarded, inTurn, notification, useService } from "./host.ts";

useService();

const WAITING = "Waiting for the others.";
const contextOf = (output) => output.hookSpecificOutput.additionalContext;
const nudgedFor = (text) => ({ decision: "block", reason: expect.stringContaining(text) });

/** A turn that has launched three subagents, of which two have reported to a parent that waits. */
async function waiting(choices?: string) {
  const claude = await inTurn(choices);
  const tasks = [await claude.launch(), await claude.launch(), await claude.launch()];
  await claude.stop("On it.", false, tasks);
  for (const index of [0, 1]) {
    await claude.subagentStop(tasks[index]);
    expect(await claude.prompt(notification(tasks[index], RESULTS[index]))).toEqual(guarded);
    expect(await claude.stop(WAITING, false, tasks.slice(index + 1))).toEqual({});
  }
  return { claude, last: tasks[2] };
}

const stoppedBy = (task, who) =>
  notification(task, undefined, "killed").replace("finished", `was stopped by ${who}`);

test("a parent may wait for the last subagent, and is then given all three results", async () => {
  const { claude, last } = await waiting();
  const context = contextOf(await claude.prompt(notification(last, RESULTS[2])));
  for (const result of RESULTS) expect(context).toContain(result);
  expect(await claude.stop(COMBINED, false, [])).toEqual({});
});

test("a combined answer that leaves a result out is nudged for that one", async () => {
  const { claude, last } = await waiting();
  await claude.prompt(notification(last, RESULTS[2]));
  const output = await claude.stop(RESULTS.slice(1).join("\n"), false, []);
  expect(output).toEqual(nudgedFor(RESULTS[0]));
  expect(output.reason).not.toContain(RESULTS[1]);
});

test("results too long for the context still get a guard that asks for one answer", async () => {
  const { claude, last } = await waiting();
  const context = contextOf(await claude.prompt(notification(last, "word ".repeat(3_000))));
  expect([context.length < 10_000, context.includes("one answer")]).toEqual([true, true]);
});

test("a sibling that ends during the turn is waited for", async () => {
  const claude = await inTurn();
  const [first, second] = [await claude.launch(), await claude.launch()];
  await claude.stop("On it.", false, [first, second]);
  await claude.prompt(notification(first, RESULTS[0]));
  await claude.subagentStop(second);
  expect(await claude.stop(WAITING, false, [])).toEqual({});
  expect(contextOf(await claude.prompt(notification(second, RESULTS[1])))).toContain(RESULTS[0]);
});

test("a subagent that vanishes does not cost the others their results", async () => {
  const { claude, last } = await waiting();
  await claude.prompt("Good morning");
  expect(await claude.stop("Good morning.", false, [last])).toEqual({});
  await claude.prompt("Go on");
  expect(await claude.stop("Another hook kept me going.", true, [])).toEqual({});
  await claude.prompt("Any news?");
  expect(await claude.stop("Not yet.", false, [])).toEqual(nudgedFor(RESULTS[0]));
});

test("a result that falls due as a turn ends keeps that turn going, once", async () => {
  const claude = await inTurn();
  const task = await claude.launch();
  await claude.call("completion-announce", { run: "other", findings: RESULTS[0] });
  await claude.call("spawn", { run: "late", label: "Prices", deadlineSeconds: 0.001 });
  await claude.send(RESULTS[0]);
  expect(await claude.stop("On it.", false, [task])).toEqual(nudgedFor("Prices"));
  expect(await claude.stop("The Prices task ran out of time.", true, [task])).toEqual({});
  await claude.prompt("Good morning");
  expect(await claude.stop("Good morning.", false, [task])).toEqual({});
});

test("where the user stops the last subagent, its notification asks for the rest", async () => {
  const { claude, last } = await waiting();
  expect(contextOf(await claude.prompt(stoppedBy(last, "user")))).toContain(RESULTS[1]);
  expect(await claude.stop(RESULTS.slice(0, 2).join("\n"), false, [])).toEqual({});
});

test("a subagent that the parent stops is not reported to the user as a failure", async () => {
  const claude = await inTurn();
  const task = await claude.launch();
  await claude.emit("PostToolUse", {
    tool_name: "TaskStop",
    tool_use_id: "t2",
    tool_input: {},
    tool_response: { task_id: task.agentId, task_type: "local_agent" },
  });
  expect((await claude.steer(notification(task, undefined, "killed"))).decision).toBe("block");
  expect(await claude.stop("As you wish.", false, [])).toEqual({});
});

test("a subagent's pause is not owed to the user, and its helper's result is", async () => {
  const claude = await inTurn();
  const middle = await claude.launch();
  const helper = await claude.launch({ agent_id: middle.agentId });
  await claude.stop("On it.", false, [middle, helper]);
  await claude.subagentStop(middle);
  await claude.prompt(notification(middle, "My helper is reading the timetable."));
  expect(await claude.stop("NO_REPLY", false, [helper])).toEqual({});
  await claude.subagentStop(helper);
  await claude.prompt(notification(helper, RESULTS[0]));
  const output = await claude.stop("NO_REPLY", false, []);
  expect(output).toEqual(nudgedFor(RESULTS[0]));
  expect(output.reason).not.toContain("timetable");
});

test("a subagent that has waited for its helper is judged on its own result", async () => {
  const claude = await inTurn();
  const middle = await claude.launch();
  const helper = await claude.launch({ agent_id: middle.agentId });
  await claude.stop("On it.", false, [middle, helper]);
  const note = "<note>It may resume on its own; the result below may be interim.</note>\n<result>";
  const interim = notification(middle, "Still reading.").replace("<result>", note);
  expect([await claude.prompt(interim), await claude.stop("NO_REPLY")]).toEqual([{}, {}]);
  await claude.subagentStop(helper);
  await claude.subagentStop(middle);
  expect(await claude.prompt(notification(middle, RESULTS[0]))).toEqual(guarded);
  expect(await claude.stop("NO_REPLY", false, [])).toEqual(nudgedFor(RESULTS[0]));
});

test("every result that falls due as a turn ends is asked for", async () => {
  const claude = await inTurn();
  for (const label of ["Prices", "Hotels"]) {
    await claude.call("spawn", { run: label, label, deadlineSeconds: 0.001 });
  }
  const output = await claude.stop("On it.");
  expect([output, output]).toEqual([nudgedFor("Prices"), nudgedFor("Hotels")]);
});

test("a subagent whose end was missed in an outage is not waited for", async () => {
  const claude = await inTurn();
  const [missed, last] = [await claude.launch(), await claude.launch()];
  await claude.stop("On it.", false, [missed, last]);
  await claude.subagentStop(last);
  await claude.prompt(notification(last, RESULTS[1]));
  expect(await claude.stop(WAITING, false, [])).toEqual(nudgedFor(RESULTS[1]));
});

test.each([
  ["completed", RESULTS[2]],
  ["killed", "killed"],
])("a %s subagent whose notification was queued behind a prompt is owed", async (status, owed) => {
  const { claude, last } = await waiting();
  await claude.prompt("Any news?");
  expect(await claude.stop("Not yet.", false, [])).toEqual(nudgedFor(RESULTS[0]));
  await claude.stop(RESULTS.slice(0, 2).join("\n"), true, []);
  expect(await claude.prompt(notification(last, RESULTS[2], status))).toEqual(guarded);
  expect(await claude.stop("NO_REPLY", false, [])).toEqual(nudgedFor(owed));
});
