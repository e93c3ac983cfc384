import { afterAll, beforeAll, expect, test } from "vitest";
import { startService } from "../../support/service.ts";
import { RECAP, REPORT } from "../recap.ts";
import { startGateway } from "./gateway.ts";

const ANSWER = "Your train leaves at 09:42 from platform 7.";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

async function inTurn(settings = {}) {
  const gateway = startGateway({
    url: service.url,
    key: service.keys.bearer,
    timeoutMs: 5000,
    ...settings,
  });
  return { ...gateway, first: await gateway.turn(1) };
}

test("the same tool send goes out once, in a row or side by side", async () => {
  const { first, chats, warnings } = await inTurn();
  await Promise.all([first.send(ANSWER), first.send(ANSWER), first.send(ANSWER)]);
  await first.send(ANSWER);
  expect(chats).toEqual({ 1: [ANSWER] });
  expect(warnings).toEqual([]);
});

test("a final text that only repeats two tool sends is withheld", async () => {
  const { first, chats } = await inTurn();
  await first.send(ANSWER);
  await first.send("Your seat is 14C.");
  await first.answer(`- Your seat is **14C**.\n- ${ANSWER}`);
  expect(chats).toEqual({ 1: [ANSWER, "Your seat is 14C."] });
});

test.each([
  ["the send", () => {}, [REPORT]],
  ["other work", (turn) => turn.use("exec"), [REPORT, RECAP]],
  ["a send to another chat", (turn) => turn.send("Noted.", { target: 2 }), [REPORT, RECAP]],
])("a recap that comes straight after %s", async (_, step, received) => {
  const { first, chats } = await inTurn();
  await first.send(REPORT);
  await step(first);
  await first.answer(RECAP);
  expect(chats[1]).toEqual(received);
});

test("a user's turn keeps its one final reply, or the host would report a failure", async () => {
  const { first, chats } = await inTurn();
  await first.send(ANSWER, { final: false });
  await first.answer(ANSWER);
  expect(chats).toEqual({ 1: [ANSWER, ANSWER] });
});

test("two turns get the same answer, even where the first is sent during the second", async () => {
  const { first, turn, chats } = await inTurn();
  await first.finalize(ANSWER);
  await first.end();
  const second = await turn(1);
  await first.reply({ text: ANSWER });
  await second.send("One moment.");
  await second.answer(ANSWER);
  expect(chats).toEqual({ 1: [ANSWER, "One moment.", ANSWER] });
});

test("each chat gets the same text once", async () => {
  const { first, chats } = await inTurn();
  for (const target of [1, 2, 2, 3]) await first.send(ANSWER, { target });
  expect(chats).toEqual({ 1: [ANSWER], 2: [ANSWER], 3: [ANSWER] });
});

test("a send that failed may be tried again", async () => {
  const { first, chats, platform } = await inTurn();
  await first.send("One moment.");
  platform.isUp = false;
  await first.send(ANSWER);
  platform.isUp = true;
  await first.send(ANSWER);
  expect(chats).toEqual({ 1: ["One moment.", ANSWER] });
});

test.each([
  ["has buttons", { presentation: { blocks: ["Book"] } }, 2],
  ["answers another message", { replyTo: "17" }, 2],
  ["has a file", { media: "/files/ticket.pdf" }, 2],
  ["has only empty fields more", { presentation: {}, replyTo: "", buttons: [] }, 1],
])("the same text again, where it %s", async (_, options, copies) => {
  const { first, chats } = await inTurn();
  await first.send(ANSWER);
  await first.send(ANSWER, options);
  expect(chats[1]).toHaveLength(copies);
});

test("OpenClaw's own notice of a failure reaches the user", async () => {
  const { first, chats } = await inTurn();
  const text = "API Error: 529 Overloaded";
  await first.end(false);
  await first.reply({ text, isError: true });
  expect(chats).toEqual({ 1: [text] });
});

test("equal streamed blocks, and a payload with no text, all pass", async () => {
  const { first, chats } = await inTurn();
  await first.reply({ text: "Chorus" }, "block");
  await first.reply({ text: "Chorus" }, "block");
  await first.reply({ text: "" });
  expect(chats).toEqual({ 1: ["Chorus", "Chorus", ""] });
});

test("commands and scheduled sends pass untouched while a turn is open", async () => {
  const { first, reply, outsideTurn, chats } = await inTurn();
  await first.send(ANSWER);
  await reply(1, { text: ANSWER });
  await outsideTurn(1, ANSWER);
  await outsideTurn(1, "NO_REPLY");
  expect(chats).toEqual({ 1: [ANSWER, ANSWER, ANSWER, "NO_REPLY"] });
});

test.each([
  ["up", {}],
  ["down", { url: "http://127.0.0.1:1" }],
])("hidden sections and silent tokens stay back while the service is %s", async (_, settings) => {
  const { first, chats } = await inTurn(settings);
  await first.send(`<internal>They sound tired.</internal>${ANSWER}\nNO_REPLY`);
  await first.send("<think>Nothing to add.</think>");
  await first.send(ANSWER);
  expect(chats).toEqual({ 1: [ANSWER] });
});

test("observe mode sends every copy as it is", async () => {
  const { first, chats } = await inTurn({ mode: "observe" });
  const text = `${ANSWER}\nNO_REPLY`;
  await first.send(text);
  await first.send(text);
  await first.answer(text);
  expect(chats).toEqual({ 1: [text, text, text] });
});

test("the service's rows are the messages that arrived", async () => {
  const { first, sessionKey } = await inTurn();
  await first.send("On it.", { final: false });
  await first.answer(ANSWER);
  const rows = async () => (await service.read("messages", { session: sessionKey })).messages;
  const to = { channelType: "telegram", platformId: "1" };
  await expect.poll(rows, { timeout: 10_000 }).toMatchObject([
    { to, text: "On it.", state: "delivered" },
    { to, text: ANSWER, state: "delivered" },
  ]);
});

test("a send that is under way is offered to no other host", async () => {
  const { hooks, sessionKey: session } = await inTurn();
  const [to, params] = ["telegram:1", { action: "send", message: ANSWER }];
  const runId = "second";
  const context = { runId, sessionKey: session, channel: "telegram", channelId: "1" };
  await hooks.before_agent_reply({ cleanedBody: "Hello" }, context);
  hooks.before_tool_call({ toolName: "message", params }, context);
  await hooks.message_sending({ to, content: ANSWER }, { channelId: "telegram" });
  const offered = async (host) =>
    (await service.post("outbox", { session, host, olderThanSeconds: 0 })).body.deliveries.length;
  expect([await offered(), await offered("shop"), await offered("openclaw")]).toEqual([0, 0, 1]);
});

test("with a url and no key it says so, and takes no hook", () => {
  const { hooks, warnings } = startGateway({ url: service.url });
  expect(hooks).toEqual({});
  expect(warnings[0]).toContain("a url and no key");
});
