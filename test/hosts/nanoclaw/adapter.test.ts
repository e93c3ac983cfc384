import { describe, expect, test } from "vitest";
import { faults } from "../../client/proxy.ts";
import { ANSWER, origin, passPause, useService } from "../../client/setup.ts";
import { RECAP, REPORT } from "../recap.ts";
import { alice, createHost, team } from "./host.ts";

const newClient = useService();
const block = (name, text) => `<message to="${name}">${text}</message>`;

async function setUp(overrides) {
  const context = await newClient(overrides);
  const host = createHost({ ...context.options, session: context.session });
  return { ...context, host, ask: (model, from = alice) => host.poll([host.receive(from)], model) };
}

describe("one row after one model run", () => {
  test.each([
    ["a note", "I have sent the backup report to the user."],
    ["the same text", ANSWER],
    ["the same text in a block", block("alice", ANSWER)],
    ["no text", null],
  ])("for a tool send plus %s", async (_, text) => {
    const { host, ask, warnings } = await setUp();
    const prompts = await ask(() => {
      host.toolSend(ANSWER);
      return text;
    });
    expect([host.texts(), prompts.length, warnings]).toEqual([[ANSWER], 1, []]);
  });

  test("for bare text alone, under the delivery's id", async () => {
    const { host, ask, rows } = await setUp();
    expect(await ask(() => ANSWER, team)).toHaveLength(1);
    const [{ id, state }] = await rows();
    expect(host.rows()).toMatchObject([{ id, text: ANSWER, ...team }]);
    expect(state).toBe("delivered");
  });
});

test.each([
  ["is an acknowledgement", { content: '{"text":"On it"}' }],
  ["is not yet due", { deliver_after: "2999-01-01T00:00:00.000Z" }],
  ["is an edit", { content: JSON.stringify({ operation: "edit", text: ANSWER }) }],
  ["is a system action", { kind: "system", channel_type: null }],
  ["went to an agent", { channel_type: "agent" }],
  ["could not be sent", { id: "refused" }],
])("the answer goes out after a row that %s", async (_, row) => {
  const { host, ask, warnings } = await setUp();
  host.insert("delivered", { message_out_id: "refused", status: "failed" });
  await ask(() => {
    host.toolSend(ANSWER, row);
    return ANSWER;
  });
  expect([host.rows().length, warnings]).toEqual([2, []]);
});

const SEND = { tool_name: "mcp__nanoclaw__send_message" };

test.each([
  ["the send", [{ tool_name: "Bash" }, SEND], true, [REPORT]],
  ["other work", [SEND, { tool_name: "Bash" }], false, [REPORT, RECAP]],
  [
    "a subagent's send",
    [{ tool_name: "Task" }, { ...SEND, agent_id: "a" }],
    false,
    [REPORT, RECAP],
  ],
  ["tools that are not reported", [], undefined, [REPORT, RECAP]],
])("a recap after %s", async (_, tools, sendWasLast, texts) => {
  const { host, ask, proxy } = await setUp();
  await ask(() => {
    host.toolSend(REPORT);
    for (const tool of tools) host.adapter.noteTool(tool);
    return RECAP;
  });
  const ending = JSON.parse(proxy.calls.find(({ path }) => path === "/v1/end-of-turn").body);
  expect([ending.sendWasLast, host.texts()]).toEqual([sendWasLast, texts]);
});

test("a block in a tool send goes out only to the chat that it names", async () => {
  const { host } = await setUp();
  const own = await host.adapter.screen(host.toolRow(block("alice", ANSWER)));
  expect(JSON.parse(own.content).text).toBe(ANSWER);
  expect(await host.adapter.screen(host.toolRow(block("team", "For the team.")))).toBeUndefined();
});

test("a message that joins the turn may get the same tool send again", async () => {
  const { host } = await setUp();
  const turns = host.adapter.attach({ push() {} }, [host.receive(alice)]);
  expect(await host.adapter.screen(host.toolRow("Yes."))).toBeDefined();
  turns.followUp([host.receive(alice)]);
  expect(await host.adapter.screen(host.toolRow("Yes."))).toBeDefined();
});

test("two turns of one query may give the same answer", async () => {
  const { host } = await setUp();
  const turns = host.adapter.attach({ push() {} }, [host.receive(alice)]);
  await turns.finish(ANSWER);
  turns.followUp([host.receive(alice)]);
  await turns.finish(ANSWER);
  turns.followUp([host.receive(team)]);
  await turns.finish(ANSWER);
  expect(host.rows()).toMatchObject([alice, alice, team]);
});

test("a block goes to its chat's latest thread, or to an agent in reply to its message", async () => {
  const { host, ask } = await setUp();
  host.receive(team);
  const request = host.receive({ channel_type: "agent", platform_id: "group-2" });
  await ask(() => block("team", ANSWER) + block("helper", "Thanks."));
  expect(host.rows()).toMatchObject([team, { channel_type: "agent", in_reply_to: request }]);
});

describe("bare text is never sent on a guess", () => {
  test("a batch from two chats is asked once for an address", async () => {
    const { host } = await setUp();
    const prompts = await host.poll([host.receive(alice), host.receive(team)], () => ANSWER);
    expect(prompts).toEqual(["batch", expect.stringContaining('"alice"')]);
    expect(host.rows()).toEqual([]);
  });

  test("so is a turn into which another chat's message was pushed", async () => {
    const { host, ask } = await setUp();
    await ask((run, turns) => {
      if (run === 0) turns.followUp([host.receive(team)]);
      return run === 0 ? ANSWER : block("alice", ANSWER);
    });
    expect(host.rows()).toMatchObject([{ ...alice, text: ANSWER }]);
  });

  test("a result that no message led to may be for any chat of its query", async () => {
    const { host } = await setUp();
    const prompts = [];
    const query = { push: (prompt) => prompts.push(prompt) };
    const turns = host.adapter.attach(query, [host.receive(alice)]);
    await turns.finish("I have started the backup.");
    turns.followUp([host.receive(team)]);
    await turns.finish("Good morning.");
    await turns.finish(ANSWER);
    expect(host.texts()).not.toContain(ANSWER);
    expect(prompts).toEqual([expect.stringContaining('"alice"')]);
  });

  test("two chats' results in a row are each asked for an address", async () => {
    const { host } = await setUp();
    const prompts = [];
    const query = { push: (prompt) => prompts.push(prompt) };
    const turns = host.adapter.attach(query, [host.receive(alice)]);
    turns.followUp([host.receive(team)]);
    for (const text of [ANSWER, "Good morning.", "Ignored.", "Ignored."]) await turns.finish(text);
    expect(prompts).toEqual([ANSWER, "Good morning."].map((text) => expect.stringContaining(text)));
  });

  test("context from another chat does not count", async () => {
    const { host } = await setUp();
    await host.poll([host.receive(team, { trigger: 0 }), host.receive(alice)], () => ANSWER);
    expect(host.rows()).toMatchObject([alice]);
  });
});

test("a scheduled task's bare text and a compaction are not published", async () => {
  const { host } = await setUp();
  expect(await host.poll([host.receive(alice, { kind: "task" })], () => ANSWER)).toHaveLength(1);
  const turns = host.adapter.attach({ push() {} }, [host.receive(alice)]);
  await turns.finish("Context compacted (120,000 tokens compacted).");
  await turns.finish("Good morning.");
  expect(host.texts()).toEqual(["Good morning."]);
});

test("a nudge that is ignored still leaves the first text", async () => {
  const { host, ask } = await setUp({ policy: { bareText: "nudge" } });
  expect(await ask((run) => (run === 0 ? ANSWER : null))).toHaveLength(2);
  expect(host.texts()).toEqual([ANSWER]);
});

test("the send tool's second copy is screened out, and the first is cleaned", async () => {
  const { host, operator, session } = await setUp();
  await operator.roundStart({ session, round: 1 });
  const screen = () => host.adapter.screen(host.toolRow(`<think>x</think>${ANSWER}`));
  expect(await screen()).toMatchObject({ content: JSON.stringify({ text: ANSWER }) });
  expect(await screen()).toBeUndefined();
});

test("a screened send whose write threw may be tried again, and only once", async () => {
  const { host, ask, rows, attention } = await setUp();
  const screen = () => host.adapter.screen(host.toolRow(ANSWER));
  await ask(async () => {
    await host.adapter.retract(await screen());
    host.insert("messages_out", await screen());
    expect(await screen()).toBeUndefined();
    return ANSWER;
  });
  expect(host.texts()).toEqual([ANSWER]);
  expect((await rows()).map((row) => row.state)).toEqual(["failed", "delivered"]);
  expect(await attention()).toEqual([]);
});

test("the answer goes out after a screened send that failed", async () => {
  const { host, ask, rows } = await setUp();
  await ask(async () => {
    host.insert("messages_out", await host.adapter.screen(host.toolRow(ANSWER, { id: "refused" })));
    host.insert("delivered", { message_out_id: "refused", status: "failed" });
    return ANSWER;
  });
  expect((await rows()).map((row) => row.state)).toEqual(["failed", "delivered"]);
});

test("a new container writes what the last one died before writing", async () => {
  const { host, ask, operator, session } = await setUp();
  await operator.endOfTurn({ session, round: 1, origin, text: ANSWER });
  await ask(() => "Good morning.");
  expect(host.texts()).toEqual([ANSWER, "Good morning."]);
});

test("so does a later query, where the service was down for the first", async () => {
  const { host, ask, operator, session, proxy } = await setUp();
  await operator.endOfTurn({ session, round: 1, origin, text: ANSWER });
  proxy.fail(faults.reset);
  await ask(() => "Good morning.");
  proxy.heal();
  passPause();
  await ask(() => "Good evening.");
  expect(host.texts()).toEqual(["Good morning.", ANSWER, "Good evening."]);
});

test("a reply written in an outage is not written again by the next container", async () => {
  const { host, ask, proxy, rows } = await setUp();
  proxy.fail(faults.loseAnswer, { path: "end-of-turn" });
  await ask(() => `<internal>secret</internal>${ANSWER}`);
  expect(await rows()).toMatchObject([{ state: "pending" }]);
  proxy.heal();
  host.restart();
  await ask(() => "Good morning.");
  expect(host.texts()).toEqual([ANSWER, "Good morning."]);
});

test("observe mode records the turn and leaves it to the host", async () => {
  const { host, ask, operator, session, rows } = await setUp({ mode: "observe" });
  await ask(() => {
    host.toolSend(ANSWER);
    return block("alice", ANSWER);
  });
  expect(host.texts()).toEqual([ANSWER, `as before: ${block("alice", ANSWER)}`]);
  expect(await rows()).toHaveLength(1);
  expect(JSON.stringify(await operator.read.timeline({ session }))).toContain("duplicate");
});
