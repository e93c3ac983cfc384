import { afterAll, beforeAll, expect, test } from "vitest";
import { startService } from "../../support/service.ts";
import { startGateway } from "./gateway.ts";
import { announcePrompt } from "./prompts.ts";

const RESULT = "The nightly backup finished at 02:14 and copied 1,284 files with no errors.";
const SUMMARY = "Backup finished at 02:14: 1,284 files copied.";
const STARTED = "I have asked a subagent to look.";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

/** A user's turn in chat 1 that spawns a child and then says `text`. */
async function delegated(text, settings = {}) {
  const gateway = startGateway({
    url: service.url,
    key: service.keys.bearer,
    timeoutMs: 5000,
    ...settings,
  });
  const turn = await gateway.turn(1);
  const run = await turn.spawn();
  await turn.answer(text);
  return { ...gateway, run };
}

test("a result that was told costs no model call and is not sent again", async () => {
  const { announce, run, chats, warnings } = await delegated(RESULT);
  expect(await announce(1, run, RESULT)).toMatchObject({ modelCalls: 0 });
  expect(chats).toEqual({ 1: [RESULT] });
  expect(warnings).toEqual([]);
});

test("a claim's text holds no findings, in case it is sent after all", async () => {
  const gateway = await delegated(RESULT);
  const prompt = announcePrompt(`<internal>Disk 3 is odd.</internal>${RESULT}`);
  const turn = await gateway.turn(1, prompt, `announce:v1:child:${gateway.run}`);
  expect(turn.claim).toEqual({ handled: true, reply: { text: "The task has finished." } });
  await turn.reply(turn.claim.reply);
  expect(gateway.chats).toEqual({ 1: [RESULT] });
});

test("a result that was not told goes to the model, with the guard", async () => {
  const { announce, run, chats } = await delegated(STARTED);
  const { modelCalls, guard } = await announce(1, run, RESULT, async (turn) => {
    await turn.send(SUMMARY);
    return "NO_REPLY";
  });
  expect(modelCalls).toBe(1);
  expect(guard).toContain("NO_REPLY");
  expect(chats).toEqual({ 1: [STARTED, SUMMARY] });
});

test("a silence after a summary stops the host from sending the child's text", async () => {
  const { announce, run, chats, finished, turn } = await delegated(STARTED);
  await finished(run);
  await (await turn(1)).answer(SUMMARY);
  expect(await announce(1, run, RESULT)).toMatchObject({ modelCalls: 1 });
  expect(chats).toEqual({ 1: [STARTED, SUMMARY] });
});

test("what was said before the child ended is no summary of its result", async () => {
  const { announce, run, chats } = await delegated(SUMMARY);
  await announce(1, run, RESULT);
  expect(chats).toEqual({ 1: [SUMMARY, RESULT] });
});

test("a silence over an untold result lets the host send it", async () => {
  const { announce, run, chats } = await delegated(STARTED);
  expect(await announce(1, run, RESULT)).toMatchObject({ modelCalls: 1 });
  expect(chats).toEqual({ 1: [STARTED, RESULT] });
});

test("a result told to another chat of the session has not been told", async () => {
  const { turn, announce, run, chats } = await delegated(STARTED);
  await (await turn(2)).answer(RESULT);
  await announce(1, run, RESULT);
  expect(chats).toEqual({ 1: [STARTED, RESULT], 2: [RESULT] });
});

test("a result whose send failed has not been told", async () => {
  const { turn, announce, run, chats, platform } = await delegated(STARTED);
  platform.isUp = false;
  await (await turn(1)).answer(RESULT);
  platform.isUp = true;
  await announce(1, run, RESULT);
  expect(chats).toEqual({ 1: [STARTED, RESULT] });
});

test("an announce that the host tries again, after a failed send, arrives", async () => {
  const { announce, run, chats, platform } = await delegated(STARTED);
  platform.isUp = false;
  await announce(1, run, RESULT, async () => RESULT);
  platform.isUp = true;
  await announce(1, run, RESULT);
  expect(chats).toEqual({ 1: [STARTED, RESULT] });
});

test.each([
  ["failed", { status: "failed: out of memory" }],
  ["has attachments", { extra: "\nAttachments:\n1. name=report.pdf\n" }],
  ["is private", { action: "Process this result privately." }],
])("the parent always runs for a result that %s", async (_, layout) => {
  const { announce, run } = await delegated(RESULT);
  const { modelCalls } = await announce(1, run, RESULT, undefined, layout);
  expect(modelCalls).toBeGreaterThan(0);
});

test("a parent that yielded is woken, and keeps the final reply that the host requires", async () => {
  const { turn, run, chats, sessionKey } = await delegated(RESULT);
  const woken = await turn(1, "", `announce:requester-settle:main:${sessionKey}:${run}:yield-1`);
  expect(woken.claim).toBeUndefined();
  await woken.answer(RESULT);
  expect(chats).toEqual({ 1: [RESULT, RESULT] });
});

test("later turns learn why the host lists a withheld result as failed", async () => {
  const { announce, turn, run } = await delegated(RESULT);
  expect((await turn(1)).guard).toBeUndefined();
  await announce(1, run, RESULT);
  expect((await turn(1)).guard).toContain(run);
});

test("a user who pastes an announce is answered", async () => {
  const { turn } = await delegated(RESULT);
  expect((await turn(1, announcePrompt(RESULT))).claim).toBeUndefined();
});

test.each([
  [{ labels: ["Check"] }, [STARTED]],
  [{ agents: ["*"] }, [STARTED]],
  [{ agents: ["research"], labels: ["other"] }, [STARTED, RESULT]],
])("the hint %j decides whether the parent may stay silent", async (hint, received) => {
  const { announce, run, chats } = await delegated(STARTED, { finalAnswerWillBeFromParent: hint });
  await announce(1, run, RESULT);
  expect(chats[1]).toEqual(received);
});

test("once the announce is over, the same text from elsewhere passes", async () => {
  const { announce, run, chats, outsideTurn } = await delegated(RESULT);
  await announce(1, run, RESULT);
  await outsideTurn(1, RESULT);
  expect(chats).toEqual({ 1: [RESULT, RESULT] });
});

test.each([RESULT, SUMMARY, STARTED])("observe mode changes nothing after %j", async (said) => {
  const { announce, run, chats } = await delegated(said, { mode: "observe" });
  expect(await announce(1, run, RESULT)).toEqual({ modelCalls: 1, guard: undefined });
  expect(chats).toEqual({ 1: [said, RESULT] });
});

test("with a refused key the result arrives, and one warning holds no key", async () => {
  const key = "a-key-that-the-service-does-not-know";
  const { announce, run, chats, warnings } = await delegated(STARTED, { key });
  await announce(1, run, RESULT);
  expect(chats).toEqual({ 1: [STARTED, RESULT] });
  expect(warnings).toEqual([expect.stringContaining("unauthorized")]);
  expect(warnings[0]).not.toContain(key);
});
