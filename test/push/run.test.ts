// The job itself, run at chosen times over the database of a real service.
import { expect, onTestFinished, test, vi } from "vitest";
import { runPush } from "../../src/push/run.ts";
import { connect } from "../../src/store/database.ts";
import { readReceiver } from "../../src/store/receivers.ts";
import { databaseForTest } from "../support/database.ts";
import { receiverForTest } from "../support/receiver.ts";
import { ANSWER, CHAT, FINDINGS, times } from "../support/samples.ts";
import { REPLYONCE_KEYS } from "../support/service.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";

const DAY = 86_400;

async function setUp(serviceVariables = {}) {
  const database = await databaseForTest();
  const { variables } = database;
  const service = await serviceForTest({ variables: { ...variables, ...serviceVariables } });
  const receiver = await receiverForTest();
  const webhooks = { acme: receiver.webhook };
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const start = Date.now();

  /** The events that a run posts, that many seconds after the test began. */
  async function runAt(seconds, more = {}) {
    const before = receiver.requests.length;
    const settings = { REPLYONCE_KEYS, REPLYONCE_WEBHOOKS: JSON.stringify(webhooks) };
    await runPush({ ...variables, ...settings, ...more }, start + seconds * 1000);
    return receiver.requests.slice(before).map(({ event }) => event);
  }
  const query = async (sql) => (await connect(variables).$client.execute(sql)).rows;
  const status = () => readReceiver(connect(variables), "acme", receiver.webhook);
  await runAt(0);
  return { status, database, service, receiver, webhooks, runAt, query, on: sessionOn(service) };
}

function failSends(on, ...ids) {
  const sent = ids.map((id) => ({ id, to: CHAT, text: `${ANSWER} ${id}`, state: "failed" }));
  return on.end(ids[0], "", { sent });
}

const refuse = (response) => response.writeHead(503).end();
const idsOf = (events) => events.map(({ data }) => data.id);

test("each item is pushed once, to its own tenant, however many there are", async () => {
  const { service, on, runAt } = await setUp();
  const ids = Array.from({ length: 20 }, (_, n) => `m${n}`);
  await failSends(on, ...ids);
  await failSends(sessionOn(service, { key: service.keys.other }), "theirs");
  expect(idsOf(await runAt(30)).sort()).toEqual(ids.sort());
  expect([await runAt(31), await runAt(DAY)]).toEqual([[], []]);
});

test("an item that is stored after a newer one is still pushed, and old rows go", async () => {
  const { on, runAt, query } = await setUp();
  await on.start("r", { inbound: 1, leaseSeconds: 100 });
  expect(await runAt(90)).toEqual([]);
  expect(await runAt(130)).toMatchObject([{ data: { id: "r", kind: "unanswered" } }]);
  await failSends(on, "older");
  expect(idsOf(await runAt(131))).toEqual(["older"]);

  await on.start("later", { inbound: 2, leaseSeconds: 1_000, takeover: true });
  expect(idsOf(await runAt(1_100))).toEqual(["later"]);
  expect(await runAt(1_101)).toEqual([]);
  expect(await query("select id from pushes")).toHaveLength(1);
});

test("what was listed long before a receiver was set is not pushed", async () => {
  const { service, receiver, webhooks, runAt } = await setUp();
  await failSends(sessionOn(service, { key: service.keys.other }), "old");
  webhooks.globex = receiver.webhook;
  expect(await runAt(DAY)).toEqual([]);
});

const answering =
  (status, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end();
const many = (count) => Array.from({ length: count }, (_, n) => `m${n}`);

test("the pause between an event's tries doubles up to six hours", async () => {
  const { on, receiver, runAt } = await setUp();
  receiver.answer = refuse;
  await failSends(on, "m");
  let at = 30;
  await runAt(at);
  for (let tries = 0; tries < 15; tries++) {
    const pause = Math.min(5 * 2 ** tries, 6 * 3_600);
    const counts = [(await runAt(at + pause - 1)).length, (await runAt(at + pause * 1.25)).length];
    expect(counts, `${pause} s`).toEqual([0, 1]);
    at += pause * 1.25;
  }
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
});

test("events that failed together do not return together", async () => {
  const { on, receiver, runAt, query } = await setUp();
  receiver.answer = refuse;
  await failSends(on, ...many(20));
  await runAt(30);
  expect((await query("select distinct next_at from pushes")).length).toBeGreaterThan(4);
});

test("an event that is never taken is dropped after five days, and stops no other", async () => {
  const { on, receiver, runAt, status } = await setUp();
  receiver.answer = (response) =>
    answering(receiver.requests.at(-1).event.data.id === "bad" ? 400 : 204)(response);
  await failSends(on, "bad", ...many(10));
  expect(await runAt(30)).toHaveLength(11);
  expect(idsOf(await runAt(4.9 * DAY))).toEqual(["bad"]);
  expect([await runAt(5.5 * DAY), await runAt(30 * DAY)]).toEqual([[], []]);
  expect(await status()).toEqual({ state: "ok", waiting: 0, dropped: 1 });
});

test.each([429, 502, 504])("%i slows down all of a receiver's events", async (code) => {
  const { on, receiver, runAt } = await setUp();
  receiver.answer = answering(code);
  await failSends(on, ...many(20));
  const counts = [];
  for (const seconds of [30, 34, 45, 54, 70]) counts.push((await runAt(seconds)).length);
  expect(counts).toEqual([6, 0, 1, 0, 1]);
  receiver.answer = answering(204);
  expect(await runAt(120)).toHaveLength(20);
});

test.each([
  ["seconds", 429, () => "600", 600],
  ["a date", 503, () => new Date(Date.now() + 600_000).toUTCString(), 600],
  ["a year", 503, () => `${365 * DAY}`, DAY],
  ["nonsense", 429, () => "soon", 5],
])("Retry-After with %s", async (_name, code, header, seconds) => {
  const { on, receiver, runAt } = await setUp();
  receiver.answer = answering(code, { "retry-after": header() });
  await failSends(on, ...many(10));
  expect(await runAt(30)).toHaveLength(6);
  receiver.answer = answering(204);
  expect(await runAt(30 + seconds * 0.95)).toEqual([]);
  expect(await runAt(45 + seconds)).toHaveLength(10);
});

test("410 stops a receiver, until its URL or secret is changed", async () => {
  const { on, receiver, runAt, status } = await setUp();
  receiver.answer = answering(410);
  await failSends(on, ...many(10));
  expect([(await runAt(30)).length, await runAt(DAY)]).toEqual([6, []]);
  expect(await status()).toMatchObject({
    state: "stopped",
    error: "The receiver answered HTTP 410.",
    waiting: 10,
  });
  receiver.answer = answering(204);
  receiver.webhook.url += "?v=2";
  expect((await status()).state).toBe("ok");
  expect(await runAt(DAY + 60)).toHaveLength(10);
});

test("a receiver that takes nothing for three days is given up on", async () => {
  const { on, receiver, runAt, status } = await setUp();
  receiver.answer = refuse;
  await failSends(on, "m");
  for (let day = 0.01; day < 3; day += 0.25) await runAt(day * DAY);
  expect((await status()).state).toBe("failing");
  expect([(await runAt(3.2 * DAY)).length, await runAt(4 * DAY)]).toEqual([1, []]);
  expect(await status()).toMatchObject({ state: "stopped", waiting: 1 });
});

test("a receiver is not given up on because the service was off", async () => {
  const { on, receiver, runAt, status } = await setUp();
  receiver.answer = refuse;
  await failSends(on, "m");
  await runAt(30);
  await runAt(4 * DAY);
  expect((await status()).state).toBe("failing");
});

test("a run makes at most 50 subrequests, and the next goes on without a repeat", async () => {
  const { service, database, on, receiver, webhooks, runAt } = await setUp();
  webhooks.globex = receiver.webhook;
  await failSends(on, ...many(50));
  await failSends(sessionOn(service, { key: service.keys.other }), ...many(50));
  for (const seconds of [30, 90, 150]) {
    database.trips = 0;
    const events = await runAt(seconds);
    expect(events.length + database.trips).toBeLessThanOrEqual(50);
    expect(new Set(events.map(({ data }) => data.session)).size).toBe(2);
  }
  const ids = receiver.requests.map(({ headers }) => headers["webhook-id"]);
  expect([ids.length, new Set(ids).size]).toEqual([100, 100]);
});

test("a paid plan's budget empties the queue in one run", async () => {
  const { on, runAt } = await setUp();
  await failSends(on, ...many(100));
  expect(await runAt(30, { SUBREQUESTS: 1000 })).toHaveLength(100);
});

test("two runs at once post an event once", async () => {
  const { on, receiver, runAt } = await setUp();
  await failSends(on, "m");
  await times(2, () => runAt(30));
  expect(receiver.requests).toHaveLength(1);
});

test("an event is posted again where its delivery could not be stored", async () => {
  const { database, on, runAt } = await setUp();
  await failSends(on, "m");
  database.around = (body, forward) => (body.includes('set \\"next_at') ? undefined : forward());
  await expect(runAt(30)).rejects.toThrow("The database did not answer");
  database.around = (_body, forward) => forward();
  expect([idsOf(await runAt(40)), await runAt(DAY)]).toEqual([["m"], []]);
});

test("a receiver that cannot be reached costs a run one page, and holds up no other", async () => {
  const { service, on, receiver, webhooks, runAt } = await setUp();
  const theirs = await receiverForTest();
  webhooks.globex = theirs.webhook;
  receiver.answer = (response) => response.destroy();
  const ids = Array.from({ length: 20 }, (_, n) => n);
  await failSends(on, ...ids);
  await failSends(sessionOn(service, { key: service.keys.other }), ...ids);
  await runAt(30);
  expect([receiver.requests.length, theirs.requests.length]).toEqual([6, 20]);
});

test("outbox.due spends no offer, and is repeated until nothing is due", async () => {
  const { on, receiver, runAt } = await setUp();
  await on.send("m", ANSWER);
  await on.send("n", FINDINGS);
  const before = await on.read("timeline");
  expect(await runAt(55)).toEqual([]);
  const due = [
    { type: "outbox.due", timestamp: expect.any(String), data: { session: on.session } },
  ];
  for (const seconds of [90, 150, 210, 270]) {
    expect([await runAt(seconds), await runAt(seconds + 10)]).toEqual([due, []]);
  }
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(4);
  expect(await on.read("timeline")).toEqual(before);
  expect((await on.hook("outbox", { olderThanSeconds: 0 })).deliveries).toHaveLength(2);

  receiver.answer = refuse;
  expect(await runAt(330)).toEqual(due);
  for (const id of ["m", "n"]) await on.hook("receipts", { id, state: "delivered" });
  expect(await runAt(390)).toEqual([]);
});

test.each([
  ["an announce that no round took", (on) => on.complete("c", FINDINGS, { origin: CHAT }), 90],
  ["a run past its deadline", (on) => on.spawn("c", { deadlineSeconds: 600 }), 630],
  [
    "a hold whose round has lapsed",
    async (on) => {
      await on.start("r", { leaseSeconds: 200 });
      await on.complete("c", FINDINGS, { origin: CHAT });
    },
    230,
  ],
])("outbox.due is pushed for %s", async (_name, cause, seconds) => {
  const { on, runAt } = await setUp();
  await cause(on);
  expect(await runAt(seconds - 35)).toEqual([]);
  expect(await runAt(seconds)).toMatchObject([{ type: "outbox.due" }]);
});

test("only the chosen events are pushed, even of those that are waiting", async () => {
  const { on, receiver, runAt } = await setUp();
  await failSends(on, "failed");
  await on.send("pending", FINDINGS);
  receiver.answer = refuse;
  expect(await runAt(90)).toHaveLength(2);
  receiver.webhook.events = ["outbox.due"];
  expect(await runAt(100)).toMatchObject([{ type: "outbox.due" }]);
});

test("a run with nothing new writes nothing", async () => {
  const { on, runAt, query } = await setUp();
  await failSends(on, "m");
  await runAt(30);
  const before = await query("select total_changes() as n");
  await runAt(40);
  expect(await query("select total_changes() as n")).toEqual(before);
});

test.each([
  [
    "erasing",
    (service, { session }) => service.request("DELETE", `/v1/sessions?session=${session}`),
  ],
  [
    "retention",
    async ({ miniflare }) =>
      (await miniflare.getWorker()).scheduled({
        scheduledTime: new Date(Date.now() + 9_000 * DAY),
      }),
  ],
])("%s takes a session's events and chats with it", async (_name, erase) => {
  const { service, on, receiver, runAt, query } = await setUp({ REPLYONCE_RETENTION_DAYS: "1" });
  const stored = () => query("select id from pushes union all select id from chats");
  receiver.answer = refuse;
  await failSends(on, "m");
  await runAt(30);
  expect(await stored()).toHaveLength(2);
  await erase(service, on);
  expect([await stored(), await runAt(DAY)]).toEqual([[], []]);
});
