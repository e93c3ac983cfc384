// Turns and runs that end in other ways than by `Stop`.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { FINDINGS, inTurn, notification, useService } from "./host.ts";

useService();

const nudged = { decision: "block", reason: expect.stringContaining(FINDINGS) };
const isLockFree = async (claude) =>
  (await claude.call("round-start", { round: "probe" })).status === 200;

test.each(["Interrupt", "StopFailure"])(
  "%s closes the round, and a result stays owed",
  async (name) => {
    const claude = await inTurn();
    await claude.steer(notification(await claude.launch(), FINDINGS));
    expect(await claude.emit(name, { last_assistant_message: "API Error: 529" })).toEqual({});
    expect([await isLockFree(claude), await claude.rows()]).toEqual([true, []]);
    await claude.prompt();
    expect(await claude.stop("Hello.")).toEqual(nudged);
  },
);

test("an interrupt also closes a round that has been nudged", async () => {
  const claude = await inTurn();
  await claude.steer(notification(await claude.launch(), FINDINGS));
  expect(await claude.stop("NO_REPLY")).toEqual(nudged);
  await claude.emit("Interrupt");
  expect(await isLockFree(claude)).toBe(true);
});

test("a pending send is offered to no other host", async () => {
  const claude = await inTurn();
  await claude.begin({ text: FINDINGS });
  const offered = async (host) =>
    (await claude.call("outbox", { host, olderThanSeconds: 0 })).body.deliveries.length;
  expect([await offered(), await offered("shop"), await offered("claude-code")]).toEqual([0, 0, 1]);
});

test("a send that permissions deny has failed", async () => {
  const claude = await inTurn();
  await (await claude.begin({ text: FINDINGS })).end("PermissionDenied", { reason: "Not allowed" });
  expect(await claude.rows()).toMatchObject([{ state: "failed", error: "Not allowed" }]);
});

test("a send with no outcome is unknown once its own turn has ended", async () => {
  const claude = await inTurn("finalText=hidden");
  const task = await claude.launch();
  await claude.begin({ text: "From the parent." });
  await claude.begin({ text: "From the subagent." }, { agent_id: task.agentId });
  await claude.stop();
  expect(await claude.rows()).toMatchObject([{ state: "unknown" }, { state: "pending" }]);
  await claude.subagentStop(task);
  expect(await claude.rows()).toMatchObject([{ state: "unknown" }, { state: "unknown" }]);
});

test.each([
  ["after", {}],
  ["before", nudged],
])("a summary sent %s SubagentStop, and then a silence", async (order, output) => {
  const claude = await inTurn();
  const task = await claude.launch();
  const steps = [
    () => claude.subagentStop(task),
    () => claude.send("The backup copied 1,284 files."),
  ];
  for (const step of order === "after" ? steps : steps.reverse()) {
    await step();
    await sleep(5);
  }
  await claude.stop();
  await claude.prompt(notification(task, `${FINDINGS} The tape drive in Oslo needs cleaning.`));
  expect(await claude.stop("NO_REPLY")).toEqual(output);
});
