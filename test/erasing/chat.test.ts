import { expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { replyonce } from "../support/command.ts";
import { ANSWER, FINDINGS } from "../support/samples.ts";
import { sendWith, signedHeaders } from "../support/signing.ts";
import { serviceForFile, sessionOn } from "../support/suite.ts";
import { converse } from "./support.ts";

const service = await serviceForFile();
const client = createClient({ url: service.url, key: service.keys.bearer, timeoutMs: 60_000 });
let chats = 0;
const newChat = () => ({ channelType: "telegram", platformId: `chat-${++chats}` });
const sessionsOf = async ({ platformId }) =>
  (await service.read("sessions", { chat: platformId })).sessions;

test("a shared session's other chat keeps its entries, items, outbox and replays", async () => {
  const [leaver, stayer] = [newChat(), newChat()];
  const on = sessionOn(service);
  const { entries: none, total: start } = await on.read("timeline");
  expect([none, start]).toEqual([[], 0]);
  await converse(on, leaver, "zanzibar", "a");
  const { total: after } = await on.read("timeline");
  await converse(on, stayer, "quixote", "b");
  const answer = () => on.end("last", ANSWER, { origin: stayer, inbound: 5 });
  const first = await answer();
  const items = async () =>
    (await service.read("attention")).items.filter(({ session }) => session === on.session);
  const theirItems = (await items()).filter(({ entry }) => entry > after);
  const { entries } = await on.read("timeline", { after, limit: 1000 });

  expect(await client.eraseChat(leaver)).toEqual({ sessions: 1 });
  expect((await on.read("timeline", { limit: 1000 })).entries).toEqual(entries);
  expect([await items(), theirItems.length > 0]).toEqual([theirItems, true]);
  expect(await answer()).toEqual({ ...first, replayed: true });
  expect((await on.start("again", { origin: stayer, inbound: 5 })).inboundState).toBe("handled");
  await on.end("again", "", { origin: stayer });
  const offered = JSON.stringify(await on.hook("outbox", { olderThanSeconds: 0 }));
  expect([offered.includes("quixote"), offered.includes("zanzibar")]).toEqual([true, false]);
  expect([await sessionsOf(leaver), await sessionsOf(stayer)]).toMatchObject([
    [],
    [{ chats: [stayer] }],
  ]);
});

test("the chat's open round, deadline and running subagent end with it", async () => {
  const [leaver, stayer] = [newChat(), newChat()];
  const on = sessionOn(service);
  await on.end("first", ANSWER, { origin: stayer });
  await on.start("open", { origin: leaver });
  await on.spawn("slow", { origin: leaver, deadlineSeconds: 0.001 });
  await client.eraseChat(leaver);
  await on.start("next", { origin: stayer });
  expect((await on.end("next", "NO_REPLY", { origin: stayer })).announces).toEqual([]);
  expect((await on.complete("slow", FINDINGS, { origin: leaver })).action).toBe("skip");
  expect(JSON.stringify(await on.read("timeline"))).not.toContain(leaver.platformId);
});

test("the same id on another channel, or in another tenant, is another chat", async () => {
  const chat = newChat();
  const [ours, slack] = [sessionOn(service), sessionOn(service)];
  const theirs = sessionOn(service, { key: service.keys.other });
  await ours.send("m", ANSWER, { to: chat });
  await theirs.send("m", ANSWER, { to: chat });
  await slack.send("m", ANSWER, { to: { ...chat, channelType: "slack" } });
  expect(await client.eraseChat({ ...chat, channelType: "Telegram" })).toEqual({ sessions: 1 });
  expect([await ours.rows(), await slack.rows(), await theirs.rows()]).toMatchObject([
    [],
    [{}],
    [{}],
  ]);
  // Its name may be the chat's id, so a session that served no other chat goes whole.
  expect((await service.read("sessions", { q: ours.session })).sessions).toEqual([]);
});

test("a chat is erased from more sessions than one call takes", async () => {
  const to = newChat();
  for (let n = 0; n < 205; n++) await sessionOn(service).send("m", "Hi.", { to });
  expect([await client.eraseChat(to), await sessionsOf(to)]).toEqual([{ sessions: 205 }, []]);
}, 120_000);

test("a captured signature cannot erase what came later", async () => {
  const to = newChat();
  const on = sessionOn(service);
  const headers = signedHeaders("");
  const erase = () => sendWith(service, `DELETE /v1/chats?${new URLSearchParams(to)}`, headers, "");
  await on.send("m", ANSWER, { to });
  expect((await erase()).body.sessions).toBe(1);
  await on.send("n", ANSWER, { to });
  expect([(await erase()).body.sessions, await on.rows()]).toMatchObject([0, [{ id: "n" }]]);
});

test("the command erases a chat or a session, and says when it found neither", async () => {
  const run = (...args) =>
    replyonce(["erase", ...args, "--url", service.url, "--key", service.keys.bearer]);
  const [to, one, other] = [newChat(), sessionOn(service), sessionOn(service)];
  await one.send("m", ANSWER, { to });
  await other.send("m", ANSWER);
  const chat = ["--channel-type", "telegram", "--platform-id", to.platformId];
  expect((await run(...chat, "--session", other.session)).stderr).toContain("Name a chat");
  expect((await run(...chat)).stdout).toBe("Erased the chat from 1 session.\n");
  expect(await run(...chat)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Nothing is/),
  });
  expect((await run("--session", other.session)).code).toBe(0);
  expect([await one.rows(), await other.rows()]).toEqual([[], []]);
});
