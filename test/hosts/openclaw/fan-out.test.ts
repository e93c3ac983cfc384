import { AsyncResource } from "node:async_hooks";
import { afterEach, expect, test, vi } from "vitest";
import { GRACE_MS, HOLD_MS, OUTAGE_LINE } from "../../../src/hosts/openclaw/fan-outs.ts";
import { faults } from "../../client/proxy.ts";
import { useService } from "../../client/setup.ts";
import { COMBINED, RESULTS } from "../fan-out.ts";
import { idsOf, startGateway } from "./gateway.ts";
import { announcePrompt } from "./prompts.ts";

const STARTED = "I have asked three subagents to look.";
const newClient = useService();

let timers = [];
function captureTimers() {
  timers = [];
  const real = setTimeout;
  vi.spyOn(globalThis, "setTimeout").mockImplementation((task, ms, ...rest) => {
    if (ms !== GRACE_MS && ms !== HOLD_MS) return real(task, ms, ...rest);
    timers.push({ task: AsyncResource.bind(task), ms });
    return real(() => {});
  });
}
afterEach(() => vi.restoreAllMocks());

/** Runs the plugin's timers of one length. */
async function pass(ms) {
  const due = timers.filter((timer) => timer.ms === ms);
  timers = timers.filter((timer) => timer.ms !== ms);
  vi.setSystemTime(Date.now() + ms);
  for (const { task } of due) await task();
  vi.useRealTimers();
}

/** A turn that has spawned three children, of which `silentOn` have reported to a silent parent. */
async function fanOut(silentOn, { settings = {}, third = {}, chat = 1 } = {}) {
  const { options, operator, proxy } = await newClient();
  // The plugin's times are compared with the service's.
  vi.useRealTimers();
  captureTimers();
  const gateway = startGateway({
    url: options.url,
    key: options.key,
    timeoutMs: 5000,
    ...settings,
  });
  const turn = await gateway.turn(chat);
  const runs = [
    await turn.spawn("a", "Look"),
    await turn.spawn("b", "Look"),
    await turn.spawn("c", "Look", third),
  ];
  await turn.answer(STARTED);
  const report = (index, model?) => gateway.announce(chat, runs[index], RESULTS[index], model);
  for (let index = 0; index < silentOn; index++) await report(index);
  const session = gateway.sessionKey;
  const bodies = (hook) =>
    proxy.calls.filter(({ path }) => path === `/v1/${hook}`).map(({ body }) => JSON.parse(body));
  const received = () => gateway.chats[chat].slice(1);
  return { ...gateway, runs, report, received, operator, proxy, session, bodies };
}

const sends = (text) => async (turn) => {
  await turn.send(text);
  return "NO_REPLY";
};

test("a parent that waits for the last child gives one combined answer", async () => {
  const { report, received, warnings } = await fanOut(2);
  expect(received()).toEqual([]);
  const { guard } = await report(2, sends(COMBINED));
  for (const result of RESULTS) expect(guard).toContain(result);
  await pass(GRACE_MS);
  await pass(HOLD_MS);
  expect([received(), warnings]).toEqual([[COMBINED], []]);
});

test.each([
  ["stays silent", async () => "NO_REPLY", RESULTS],
  ["answers in a final text that OpenClaw drops", async () => COMBINED, RESULTS],
  ["tells only the last", sends(RESULTS[2]), [RESULTS[2], RESULTS[0], RESULTS[1]]],
])("where the parent then %s, each result still arrives once", async (_, model, expected) => {
  const { report, received } = await fanOut(2);
  await report(2, model);
  await pass(GRACE_MS);
  await pass(HOLD_MS);
  expect(received()).toEqual(expected);
});

const lineFor = (label) => expect.stringMatching(new RegExp(`"${label}".*not passed on`));

test("in a group, where OpenClaw sends no findings, nor does the plugin", async () => {
  const { received, operator } = await fanOut(3, { chat: -1 });
  await pass(GRACE_MS);
  expect(received()).toEqual(["a", "b", "c"].map(lineFor));
  expect(JSON.stringify(await operator.read.attention())).toContain("untold");
});

test("nor in an outage", async () => {
  const { received, proxy } = await fanOut(3, { chat: -1 });
  proxy.fail(faults.reset);
  await pass(GRACE_MS);
  expect(received()).toEqual([OUTAGE_LINE]);
});

test("findings go out only for a result that OpenClaw itself tried to send", async () => {
  const { report, received } = await fanOut(0);
  await report(0, sends("Still waiting."));
  await report(1);
  await report(2);
  await pass(GRACE_MS);
  expect(received()).toEqual(["Still waiting.", lineFor("a"), RESULTS[1], RESULTS[2]]);
});

test.each(["up", "down"])(
  "a child with no text adds none while the service is %s",
  async (state) => {
    const { announce, runs, received, proxy } = await fanOut(2);
    await announce(1, runs[2], "(no output)");
    if (state === "down") proxy.fail(faults.reset);
    await pass(GRACE_MS);
    expect(received()).toEqual(RESULTS.slice(0, 2));
  },
);

test("a parent that answers only when OpenClaw wakes it for the whole batch is waited for", async () => {
  const { report, received, turn, runs } = await fanOut(2);
  await report(2);
  const woken = await turn(1, "", `announce:requester-settle:main:${runs}`);
  await pass(GRACE_MS);
  await woken.answer(COMBINED);
  await pass(GRACE_MS);
  expect(received()).toEqual([COMBINED]);
});

test("a child that is killed does not cost the others their results", async () => {
  const { ended, runs, received, turn } = await fanOut(2);
  await ended(runs[2]);
  const running = await turn(1);
  await pass(GRACE_MS);
  expect(received()).toEqual([]);
  await running.answer(RESULTS[0]);
  await pass(GRACE_MS);
  expect(received()).toEqual(RESULTS.slice(0, 2));
});

test("nor does one that hangs: the plugin comes back when the hold has ended", async () => {
  const { runs, received, operator, session } = await fanOut(2);
  // The service's clock cannot be moved, so its hold is ended in a way that the plugin does not see.
  await operator.cancel({ session, runs: [runs[2]] });
  await pass(HOLD_MS);
  await pass(GRACE_MS);
  expect(received()).toEqual(RESULTS.slice(0, 2));
});

test("nor does a service that is down by then", async () => {
  const { received, proxy } = await fanOut(2);
  proxy.fail(faults.reset);
  await pass(HOLD_MS);
  expect(received()).toEqual(RESULTS.slice(0, 2));
});

test("nor does one that is down for the last announce, and back soon after", async () => {
  const { report, received, proxy } = await fanOut(2);
  proxy.fail(faults.reset);
  await report(2, sends(RESULTS[2]));
  proxy.heal();
  await pass(GRACE_MS);
  await pass(HOLD_MS);
  expect(received()).toEqual([RESULTS[2], RESULTS[0], RESULTS[1]]);
});

test("nor one that comes back between two results' timers", async () => {
  const { received, proxy, ended, runs } = await fanOut(2);
  proxy.fail(faults.reset);
  await ended(runs[2]);
  const second = timers.pop();
  await pass(HOLD_MS);
  proxy.heal();
  vi.setSystemTime(Date.now() + HOLD_MS + GRACE_MS);
  await second.task();
  expect(received()).toEqual(RESULTS.slice(0, 2));
});

test("a result that was sent in an outage is not sent again with its siblings", async () => {
  const { report, received, proxy } = await fanOut(1);
  proxy.fail(faults.reset);
  await pass(HOLD_MS);
  proxy.heal();
  vi.setSystemTime(Date.now() + HOLD_MS + GRACE_MS);
  await report(1);
  await report(2);
  await pass(GRACE_MS);
  await pass(HOLD_MS);
  expect(received()).toEqual(RESULTS);
});

test("an outage after a group has ended does not bring back the results that were told", async () => {
  const { report, received, proxy } = await fanOut(0);
  for (const [index, result] of RESULTS.entries()) await report(index, sends(result));
  proxy.fail(faults.reset);
  await pass(HOLD_MS);
  expect(received()).toEqual(RESULTS);
});

test("the end of a hold does not cut in on the turn that gives the combined answer", async () => {
  const { report, received } = await fanOut(2);
  await report(2, async (turn) => {
    // Only the timers fire: the turn is as young as it was.
    for (const { task } of timers.splice(0, 2)) await task();
    return sends(COMBINED)(turn);
  });
  await pass(GRACE_MS);
  expect(received()).toEqual([COMBINED]);
});

test("a result that waits is checked later, even if its child was spawned before a restart", async () => {
  const { restart, report, runs, received, operator, session } = await fanOut(0);
  restart();
  await report(0);
  await operator.cancel({ session, runs: runs.slice(1) });
  await pass(HOLD_MS);
  expect(received()).toEqual([RESULTS[0]]);
});

test("after a restart, results reach a group to which nothing has been sent since", async () => {
  const { restart, turn, runs, received } = await fanOut(2);
  restart();
  const runId = `announce:v1:${idsOf(runs[2]).childSessionKey}:${runs[2]}`;
  const parent = await turn(1, announcePrompt(RESULTS[2]), runId);
  await parent.finalize("NO_REPLY");
  await parent.end();
  await pass(GRACE_MS);
  expect(received()).toEqual(["a", "b", "c"].map(lineFor));
});

test("in an outage, a result goes to the chat that asked, wherever its announce ran", async () => {
  const { announce, runs, chats, proxy } = await fanOut(0);
  await announce(2, runs[0], RESULTS[0]);
  proxy.fail(faults.reset);
  await pass(HOLD_MS);
  expect(chats).toEqual({ 1: [STARTED, RESULTS[0]] });
});

test("nobody waits for a child that a heartbeat or a command spawns later", async () => {
  const { hooks, report, received, session } = await fanOut(0);
  const requester = { channel: "telegram", to: "telegram:1" };
  const child = { ...idsOf("outside"), agentId: "main", requester };
  await hooks.subagent_spawned(child, { requesterSessionKey: session });
  await report(0);
  await report(1);
  await report(2);
  await pass(GRACE_MS);
  expect(received()).toEqual(RESULTS);
});

test("a result that cannot be sent is on the service's record", async () => {
  const { report, platform, operator, session, warnings } = await fanOut(2);
  await report(2, sends(RESULTS.slice(1).join("\n")));
  platform.isUp = false;
  await pass(GRACE_MS);
  const { messages } = await operator.read.messages({ session });
  expect(messages.at(-1)).toMatchObject({ text: RESULTS[0], state: "unknown" });
  expect(warnings).toHaveLength(1);
});

test("nobody waits for a child whose result is private", async () => {
  const { report } = await fanOut(1, { third: { completionTarget: "parent" } });
  expect((await report(1)).guard).toContain(RESULTS[0]);
});

test("observe mode leaves each result to OpenClaw", async () => {
  const { received } = await fanOut(3, { settings: { mode: "observe" } });
  expect([received(), timers]).toEqual([RESULTS, []]);
});

test.each([
  ["stays silent", async () => "NO_REPLY", [RESULTS[2], RESULTS[0], RESULTS[1]]],
  ["tells only the last", sends(RESULTS[2]), [RESULTS[2], RESULTS[0], RESULTS[1]]],
  ["tells them all", sends(COMBINED), [COMBINED]],
])("a switch to observe mode loses no kept result where the parent %s", async (_, model, all) => {
  const { configure, report, received } = await fanOut(2);
  configure({ mode: "observe" });
  await report(2, model);
  await pass(GRACE_MS);
  await pass(HOLD_MS);
  expect(received()).toEqual(all);
});

test("nor where two children report after the switch", async () => {
  const { configure, report, received } = await fanOut(1);
  configure({ mode: "observe", timeoutMs: 4000 });
  await report(1);
  await pass(GRACE_MS);
  await report(2);
  await pass(GRACE_MS);
  await pass(HOLD_MS);
  expect(received()).toEqual([RESULTS[1], RESULTS[2], RESULTS[0]]);
});

test("nor where the last child is killed after the switch", async () => {
  const { configure, ended, runs, received } = await fanOut(2);
  configure({ mode: "observe" });
  await ended(runs[2]);
  await pass(GRACE_MS);
  expect(received()).toEqual(RESULTS.slice(0, 2));
});

test("nor where the plugin's check was already waiting", async () => {
  const { configure, received } = await fanOut(3);
  configure({ mode: "observe" });
  await pass(GRACE_MS);
  expect(received()).toEqual(RESULTS);
});

test("a switch during the last turn does not repeat its combined answer", async () => {
  const { configure, report, received } = await fanOut(2);
  await report(2, async (turn) => {
    configure({ mode: "observe" });
    return sends(COMBINED)(turn);
  });
  await pass(GRACE_MS);
  await pass(HOLD_MS);
  expect(received()).toEqual([COMBINED]);
});

test("a switch from observe mode repeats no result that OpenClaw has sent", async () => {
  const { configure, report, received } = await fanOut(1, { settings: { mode: "observe" } });
  configure({ mode: "enforce" });
  await report(1);
  expect(received()).toEqual([RESULTS[0]]);
  await report(2);
  await pass(GRACE_MS);
  await pass(HOLD_MS);
  expect(received()).toEqual(RESULTS);
});

test("only a run with a time limit has a deadline", async () => {
  const { bodies } = await fanOut(0, { third: { runTimeoutSeconds: 60 } });
  const spawns = bodies("spawn");
  expect(spawns.map(({ deadlineSeconds }) => deadlineSeconds)).toEqual([undefined, undefined, 360]);
});

test("a run ends when OpenClaw says so, however late its announce is", async () => {
  const { finished, runs, turn, bodies } = await fanOut(0);
  const ids = idsOf(runs[0]);
  await finished(runs[0]);
  await (await turn(1)).answer("Good morning.");
  await turn(1, announcePrompt(RESULTS[0]), `announce:v1:${ids.childSessionKey}:${ids.runId}`);
  const [{ endedAt }] = bodies("completion-announce");
  const [before, after] = bodies("messages").map(({ sentAt }) => sentAt);
  expect([before <= endedAt, endedAt <= after]).toEqual([true, true]);
});

test("a child's own child has it as its parent, and a yield keeps its place", async () => {
  const { hooks, runs, turn, bodies, session } = await fanOut(2);
  const { childSessionKey } = idsOf(runs[2]);
  const helper = { ...idsOf("helper"), agentId: "main" };
  await hooks.subagent_spawned(helper, { requesterSessionKey: childSessionKey });
  await hooks.agent_end({ success: true }, { runId: "helper", sessionKey: helper.childSessionKey });
  expect(bodies("spawn").at(-1)).toMatchObject({ session, run: "helper", parent: runs[2] });

  const woken = await turn(1, announcePrompt(RESULTS[2]), `announce:v1:${childSessionKey}:next`);
  for (const result of RESULTS) expect(woken.guard).toContain(result);
});

test("a turn whose model fails is reported as interrupted", async () => {
  const { turn, bodies } = await fanOut(0);
  await (await turn(1)).end(false);
  expect(bodies("end-of-turn").map((one) => one.interrupted)).toEqual([undefined, true]);
});
