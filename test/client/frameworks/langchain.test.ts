import {
  AIMessage,
  createAgent,
  createMiddleware,
  fakeModel,
  modelRetryMiddleware,
  tool,
} from "langchain";
import { expect, test } from "vitest";
import {
  inRound,
  replyonceMiddleware,
  textOf,
  turnTools,
} from "../../../src/client/frameworks/langchain.ts";
import { createClient } from "../../../src/client/index.ts";
import { send } from "../../examples/model.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn, never } from "../bot/setup.ts";
import { look, ScriptedModel, textIn } from "./agents.ts";

const service = await serviceForFile();
const origin = { channelType: "test", platformId: "7001" };
const say = (text) => new AIMessage(text);
const scripted = (...steps) => new ScriptedModel(() => steps.shift());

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
  const { invoke, received, results } = hostFor(scripted([send(ANSWER)], [note]));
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

const schema = { type: "object", properties: {} };

test.each([
  ["a note before a tool", [["Let me look:", look], [ANSWER]], [ANSWER]],
  ["an answer before a last tool", [[ANSWER, look], [""]], [ANSWER]],
  [
    "an answer in a step before a send",
    [[ANSWER, look], [send("It is due on 4 May.", true)]],
    [ANSWER, "It is due on 4 May."],
  ],
  ["a text before a final send", [["Here it is.", send(ANSWER, true)]], ["Here it is.", ANSWER]],
])("in a round, %s is dealt with as in a bot", async (_name, steps, expected) => {
  const tools = [tool(() => "Seen.", { name: "look", schema })];
  const { invoke, received } = hostFor(scripted(...steps), tools);
  await invoke({ inbound: 1 });
  expect(received).toEqual(expected);
});

test("a recap is withheld only where the send was the last tool call", async () => {
  const told = `${ANSWER} The nightly job wrote its archive to the cold storage bucket as usual.`;
  const recap = "Gave a rundown of the backup: tables copied, archive in cold storage.";
  const tools = [tool(() => "Seen.", { name: "look", schema })];
  const justSent = hostFor(scripted([send(told)], [recap]), tools);
  const wentOn = hostFor(scripted([send(told)], [look], [recap]), tools);
  await Promise.all([justSent.invoke({}), wentOn.invoke({})]);
  expect([justSent.received, wentOn.received]).toEqual([[told], [told, recap]]);
});

test.each([{ finish_reason: "length" }, { stop_reason: "max_tokens" }, { finishReason: "SAFETY" }])(
  "an answer that ends with %j fails its round",
  async (response_metadata) => {
    const cut = new AIMessage({ content: "The backup", response_metadata });
    const { invoke, received } = hostFor(fakeModel().respond(cut).respond(say(ANSWER)));
    await expect(invoke({ inbound: 1 })).rejects.toThrow("cut off");
    await invoke({ inbound: 1 });
    expect(received).toEqual([ANSWER]);
  },
);

async function streamed(settings, streamMode = ["messages", "values"]) {
  return textIn(textOf(await createAgent(settings).stream({ messages: ["Hi"] }, { streamMode })));
}

test("a retry starts the stream again", async () => {
  const model = scripted(["The first try", { error: { message: "overloaded" } }], [ANSWER]);
  const middleware = [modelRetryMiddleware({ initialDelayMs: 1 })];
  expect(await streamed({ model, middleware })).toBe(ANSWER);
});

test.each([
  ["rewrites", ({ id }) => new AIMessage({ id, content: "Redacted." })],
  ["replaces", () => say("Redacted.")],
])("where middleware %s the answer, the stream ends with its text", async (_name, change) => {
  const afterAgent = ({ messages }) => ({ messages: [change(messages.at(-1))] });
  const middleware = [createMiddleware({ name: "guard", afterAgent })];
  expect(await streamed({ model: scripted([ANSWER]), middleware })).toBe("Redacted.");
});

test("the text of an agent that a tool runs is never in the stream", async () => {
  const inner = createAgent({ model: scripted(["Private notes on 42 tables."]) });
  const research = async () => (await inner.invoke({ messages: ["Go"] })).messages.at(-1).text;
  const tools = [tool(research, { name: "look", schema })];
  expect(await streamed({ model: scripted([look], [""]), tools })).toBe("");
});

test.each(["values", "messages", "updates", ["messages"]].map((mode) => [mode]))(
  "streamMode %j says what is needed",
  async (mode) => {
    await expect(streamed({ model: scripted([ANSWER]) }, mode)).rejects.toThrow("streamMode");
  },
);
