// The job itself, run at chosen times over the database of a real service.
import { expect, onTestFinished, test, vi } from "vitest";
import { runPush } from "../../src/push/run.ts";
import { connect } from "../../src/store/database.ts";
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
  async function runAt(seconds) {
    const before = receiver.requests.length;
    const settings = { REPLYONCE_KEYS, REPLYONCE_WEBHOOKS: JSON.stringify(webhooks) };
    await runPush({ ...variables, ...settings }, start + seconds * 1000);
    return receiver.requests.slice(before).map(({ event }) => event);
  }
  const query = async (sql) => (await connect(variables).$client.execute(sql)).rows;
  await runAt(0);
  return { database, service, receiver, webhooks, runAt, query, on: sessionOn(service) };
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

test("the pause between tries doubles up to five minutes, and they never end", async () => {
  const { on, receiver, runAt } = await setUp();
  receiver.answer = refuse;
  await failSends(on, "m");
  let at = 30;
  await runAt(at);
  for (const pause of [5, 10, 20, 40, 80, 160, 300, 300]) {
    at += pause;
    expect([(await runAt(at - 1)).length, (await runAt(at)).length], `${pause} s`).toEqual([0, 1]);
  }
  expect(await runAt(30 * DAY)).toHaveLength(1);
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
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
        scheduledTime: new Date(Date.now() + 2_000 * DAY),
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
