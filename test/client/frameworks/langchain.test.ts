import { AIMessage, createAgent, fakeModel, tool } from "langchain";
import { expect, test } from "vitest";
import {
  inRound,
  replyonceMiddleware,
  turnTools,
} from "../../../src/client/frameworks/langchain.ts";
import { createClient } from "../../../src/client/index.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn, never } from "../bot/setup.ts";

const service = await serviceForFile();
const origin = { channelType: "test", platformId: "7001" };
const say = (text) => new AIMessage(text);
const sendMessage = (text) => [{ name: "send_message", args: { text } }];

function hostFor(model, tools = []) {
  const client = createClient({ url: service.url, key: service.keys.bearer, timeoutMs: 20_000 });
  const agent = createAgent({ model, tools, middleware: [replyonceMiddleware()] });
  const session = crypto.randomUUID();
  const received = [];
  const results = [];
  const send = async ({ text }) => void received.push(text);
  const onResult = (result) => results.push(result);
  function invoke(round, config = {}) {
    const inOurRound = inRound(client, { session, origin, send, onResult, ...round });
    return agent.invoke({ messages: ["How did the backup go?"] }, { ...inOurRound, ...config });
  }
  return { client, agent, session, received, results, invoke };
}

test("the final text is sent once, though the message comes three times", async () => {
  const model = fakeModel().respond(say(`<think>Secret.</think>${ANSWER}`));
  const { invoke, received, results } = hostFor(model);
  await Promise.all([invoke({ inbound: 1 }), invoke({ inbound: 1 })]);
  await invoke({ inbound: 1 });
  expect([received, model.callCount]).toEqual([[ANSWER], 1]);
  expect(results.map(({ alreadyAnswered }) => alreadyAnswered).sort()).toEqual([false, true, true]);
});

test("a note about the tool's message is withheld", async () => {
  const note = "Sent the user the backup status.";
  const { invoke, received, results } = hostFor(
    fakeModel().respondWithTools(sendMessage(ANSWER)).respond(say(note)),
  );
  await invoke({ inbound: 1 });
  expect(received).toEqual([ANSWER]);
  expect(results).toMatchObject([{ withheld: [{ text: note, reason: "scratchpad" }] }]);
});

test("a nudge runs the model again", async () => {
  const told = "Last night's backup copied all 42 tables, and finished at 03:10.";
  const model = fakeModel().respond(say("NO_REPLY")).respond(say(told));
  const { client, session, invoke, received, results } = hostFor(model);
  await client.spawn({ session, run: "backup", origin });
  const { runs } = await client.completionAnnounce({ session, run: "backup", findings: ANSWER });
  await invoke({ announces: runs, policy: { fallback: "ask" } });
  expect(model.calls[1].messages.at(-1).text).toContain(ANSWER);
  expect([received, results.length]).toEqual([[told], 1]);
});

test.each([
  ["the model throws", (model) => model.respond(new Error("overloaded")), {}, /overloaded/],
  ["it runs out of steps", (model) => model, { recursionLimit: 1 }, /Recursion limit/],
])("where %s, the round ends and a redelivery is answered", async (_name, fail, config, cause) => {
  const { invoke, received, results } = hostFor(fail(fakeModel()).respond(say(ANSWER)));
  await expect(invoke({ inbound: 1 }, config)).rejects.toThrow(cause);
  expect(results).toHaveLength(1);
  await invoke({ inbound: 1 });
  expect(received).toEqual([ANSWER]);
});

test("cancelling the round aborts the agent", async () => {
  const slow = tool(() => client.cancel({ session, round: "r1" }).then(() => never), {
    name: "slow",
    schema: { type: "object", properties: {} },
  });
  const model = fakeModel()
    .respondWithTools([{ name: "slow", args: {} }])
    .respond(say(ANSWER));
  const { client, session, invoke, received } = hostFor(model, [slow]);
  await expect(invoke({ round: "r1" })).rejects.toThrow();
  expect([received, model.callCount]).toEqual([[], 1]);
});

test("an invocation with no round says what is missing", async () => {
  const { agent } = hostFor(fakeModel());
  await expect(agent.invoke({ messages: ["Hi"] })).rejects.toThrow("inRound");
});

test("under createBot, an agent spawns with turnTools", async () => {
  const spawn = { name: "spawn_subagent", args: { label: "backup", task: "Check it" } };
  const model = fakeModel().respondWithTools([spawn]).respond(say("On it.")).respond(say(ANSWER));
  const { start, texts, prompts } = chatOn(service);
  const bot = start(async (turn) => {
    const agent = createAgent({ model, tools: turnTools(turn, { subagent: async () => ANSWER }) });
    const { messages } = await agent.invoke({ messages: [turn.prompt] }, { signal: turn.signal });
    return messages.at(-1).text;
  });
  await bot.say(1);
  await bot.idle();
  expect(texts()).toEqual(["On it.", ANSWER]);
  expect(prompts[1]).toContain(ANSWER);
});

test("an agent that a tool runs does not end the round, though it has the middleware too", async () => {
  const inner = hostFor(fakeModel().respond(say("Notes: 42 tables, done at 03:10."))).agent;
  const research = tool(
    async () => (await inner.invoke({ messages: ["Check it"] })).messages.at(-1).text,
    {
      name: "research",
      schema: { type: "object", properties: {} },
    },
  );
  const model = fakeModel()
    .respondWithTools([{ name: "research", args: {} }])
    .respond(say(ANSWER));
  const { invoke, received } = hostFor(model, [research]);
  await invoke({ inbound: 1 });
  expect(received).toEqual([ANSWER]);
});
