import { rmSync } from "node:fs";
import Libsql from "libsql";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { readRange } from "../../src/client/timeline-range.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { runRetention } from "../../src/session/retention.ts";
import { connect } from "../../src/store/database.ts";
import { databaseForTest } from "../support/database.ts";
import { ANSWER, FINDINGS } from "../support/samples.ts";
import { keys, scratchFolder, startService } from "../support/service.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";
import { DAY, moment, onWorkerd, PERIOD, sweepOn } from "./support.ts";

const origin = { channelType: "telegram", platformId: "7001" };
const variables = { REPLYONCE_RETENTION_DAYS: "30" };
const findings = "The build took 41 seconds and 3 tests failed.";

const runIn = (service, days) => sweepOn(service, Date.now() + days * DAY);

async function namesOf(service, key = keys.bearer) {
  const { sessions } = await service.read("sessions", { limit: 1000 }, key);
  return sessions.map(({ session }) => session).sort();
}

const quietRound = (service, session, key = keys.bearer) =>
  service.hook("end-of-turn", { session, round: "1", origin, text: "NO_REPLY" }, key);

describe("what a session owes", () => {
  const send = (call) => call("messages", { id: "m", to: origin, text: "It is 12." });
  const receipt = (state) => async (call) => {
    await send(call);
    await call("receipts", { id: "m", state });
  };
  const announce = async (call) => {
    await call("spawn", { run: "r", origin });
    await call("completion-announce", { run: "r", findings });
  };
  const nudge = (call, attempt = 1, text = "It is 12.") =>
    call("end-of-turn", { round: "1", origin, text, attempt, policy: { bareText: "nudge" } });
  const undeliverable = async (call) => {
    await announce(call);
    const end = { round: "1", origin, announces: ["r"], policy: { sender: "host" } };
    await call("end-of-turn", end);
    return (await call("end-of-turn", { ...end, attempt: 2 })).withheld[0];
  };
  const confirm = (call, { id }) => call("receipts", { id, state: "delivered" });

  const kept = {
    "a pending row": send,
    "a failed row": receipt("failed"),
    "a row in doubt": receipt("unknown"),
    "an unanswered round": (call) => call("round-start", { round: "1", origin, inbound: 1 }),
    "a run that has not completed": (call) => call("spawn", { run: "r", origin }),
    "an announce that no round handled": announce,
    "a held announce": async (call) => {
      await call("round-start", { round: "1", origin });
      await announce(call);
    },
    "an abandoned announce": async (call) => {
      await announce(call);
      for (let offer = 0; offer < 4; offer++) await call("outbox", { olderThanSeconds: 0 });
    },
    "a text that waits for a nudged attempt": nudge,
    "an undeliverable result": undeliverable,
  };
  const erased = {
    "a delivered row": receipt("delivered"),
    "a failed row that was dismissed": async (call) => {
      await receipt("failed")(call);
      await call("dismiss", { id: "m" });
    },
    "a round that lapsed": (call) => call("round-start", { round: "1", origin }),
    "a private text": (call) =>
      call("end-of-turn", { round: "1", origin, text: "Hm.", policy: { bareText: "private" } }),
    "a skipped announce": async (call) => {
      await call("spawn", { run: "r", origin });
      await call("messages", { id: "m", to: origin, text: findings });
      await confirm(call, { id: "m" });
      await call("completion-announce", { run: "r", findings });
    },
    "a nudged text that was replaced": async (call) => {
      await nudge(call);
      await confirm(call, (await nudge(call, 2, "It is noon.")).deliveries[0]);
    },
    "an undeliverable result that was released": async (call) => {
      const { id } = await undeliverable(call);
      await confirm(call, (await call("release", { id })).delivery);
    },
  };

  let service: Awaited<ReturnType<typeof startService>>;
  let left = [];
  let leftLater = [];
  beforeAll(async () => {
    service = await startService({ variables });
    for (const [session, play] of Object.entries({ ...kept, ...erased })) {
      await play((hook, body) => service.hook(hook, { session, ...body }));
    }
    await runIn(service, 29.9);
    expect(await namesOf(service)).toEqual(Object.keys({ ...kept, ...erased }).sort());
    await runIn(service, 30.1);
    await runIn(service, 36.9);
    left = await namesOf(service);
    await runIn(service, 37.1);
    leftLater = await namesOf(service);
  });
  afterAll(() => service.stop());

  test.each(Object.keys(kept))("keeps a session with %s for a week more", (name) => {
    expect([left.includes(name), leftLater.includes(name)]).toEqual([true, false]);
  });

  test.each(Object.keys(erased))("erases a session with %s", async (session) => {
    expect(left).not.toContain(session);
    expect((await service.read("timeline", { session })).entries).toEqual([]);
  });

  test("keeps a session whose round is open", async () => {
    await service.hook("round-start", { session: "open", round: "1", origin });
    const db = new Libsql(databaseFile(service.data));
    db.exec(`update sessions set lock_until = ${Date.now() + 40 * DAY} where name = 'open'`);
    db.close();
    await runIn(service, 31);
    expect(await namesOf(service)).toContain("open");
  });
});

test("a session in use loses what is old, except what its user may be missing", async () => {
  const service = await onWorkerd();
  const on = sessionOn(service);
  const sent = ["delivered", "failed", "delivered"].map((state, id) => ({
    id,
    to: origin,
    text: `Order ${id} has shipped.`,
    state,
  }));
  await on.end("old", "NO_REPLY", { sent });
  await on.send("no receipt", "It is 12.");
  const between = await moment();
  await on.send("new", FINDINGS);
  const ids = async () => (await on.rows()).map(({ id }) => id);

  await service.sweepAt(between + PERIOD);
  expect(await ids()).toEqual(["1", "no receipt", "new"]);
  expect((await service.read("attention")).items).toMatchObject([{ id: "1", kind: "failed" }]);
  expect((await on.hook("outbox", { olderThanSeconds: 0 })).deliveries).toHaveLength(2);
  await service.sweepAt(between + PERIOD + 7 * DAY);
  expect([await ids(), (await service.read("attention")).items]).toEqual([["new"], []]);
});

test("replays and inboundState hold for the period after a round's end", async () => {
  const service = await onWorkerd();
  const on = sessionOn(service);
  await on.end("older", "Hello.", { inbound: 1 });
  await on.start("r", { inbound: 2 });
  await on.spawn("child");
  await on.send("m", ANSWER);
  await on.hook("receipts", { id: "m", state: "delivered" });
  const between = await moment();
  const ended = await on.end("r", "NO_REPLY");
  const announce = await on.complete("child", FINDINGS);

  await service.sweepAt(between + PERIOD);
  expect(await on.end("r", "NO_REPLY")).toEqual({ ...ended, replayed: true });
  expect(await on.complete("child", FINDINGS)).toEqual({ ...announce, replayed: true });
  expect((await on.send("m", ANSWER)).replayed).toBe(true);
  expect(await on.start("again", { inbound: 2 })).toMatchObject({
    inboundState: "handled",
    alreadyAnswered: true,
  });
});

test("pages of rows and of the timeline step over what is erased", async () => {
  const service = await onWorkerd();
  const on = sessionOn(service);
  const sent = Array.from({ length: 30 }, (_, id) => ({
    id,
    to: { ...origin, platformId: id },
    text: "Hi.",
    state: id % 10 === 5 ? "failed" : "delivered",
  }));
  await on.end("r", "NO_REPLY", { sent });
  await service.sweepAt(Date.now() + PERIOD + DAY);

  const first = await on.read("messages", { limit: 2 });
  const second = await on.read("messages", { limit: 2, afterSeq: first.nextSeq });
  expect([first.messages, second]).toMatchObject([
    [{ id: "5" }, { id: "15" }],
    { messages: [{ id: "25" }] },
  ]);
  expect(second.nextSeq).toBeUndefined();
  const page = await on.read("timeline", { limit: 2 });
  const rest = await on.read("timeline", { limit: 2, after: page.next });
  expect([...page.entries, ...rest.entries].map(({ id }) => id)).toEqual(["r", "5", "15", "25"]);
  expect(rest.next).toBeUndefined();
  const reads = { timeline: (query) => service.read("timeline", query) };
  expect((await readRange(reads, on.session, 1, 12)).entries).toMatchObject([{ id: "5" }]);
});

test("a run keeps to 50 subrequests, and sessions that are kept hide no others", async () => {
  const database = await databaseForTest();
  const service = await serviceForTest({ variables: database.variables });
  await service.hook("spawn", { session: "owing", run: "r", origin });
  await quietRound(service, "idle", keys.other);
  const client = connect(database.variables).$client;
  await client.batch([
    `create temp table copies as select * from sessions, (with recursive count(n) as
      (select 1 union all select n + 1 from count where n < 4000) select n from count)
      where name = 'owing'`,
    "update copies set key = 'copy' || n, name = 'copy' || n, active_at = 9e15, swept_to = -1",
    "alter table copies drop column n",
    "insert into sessions select * from copies",
  ]);
  const lines = [];
  const env = { ...variables, ...database.variables, OUTPUT: { log: (line) => lines.push(line) } };
  for (const _run of [1, 2]) {
    database.trips = 0;
    await runRetention(env, Date.now() + 31 * DAY);
    expect(database.trips).toBeLessThanOrEqual(50);
  }
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { erased: 0, more: true },
    { erased: 1, more: false },
  ]);
  expect(await namesOf(service, keys.other)).toEqual([]);
});

test("a session with more old records than one transaction takes is swept whole", async () => {
  const service = await onWorkerd();
  const on = sessionOn(service);
  for (let round = 0; round < 5; round++) {
    const row = (_, n) => ({ id: `${round}.${n}`, to: origin, text: "Tick.", kind: "system" });
    await on.end(round, "NO_REPLY", { sent: Array.from({ length: 500 }, row) });
  }
  await runIn(service, 31);
  expect([await on.rows(), await namesOf(service)]).toEqual([[], []]);
});

test("is off by default, and once on, runs locally by itself for every tenant", async () => {
  const data = scratchFolder();
  const before = await startService({ data });
  await quietRound(before, "old", keys.other);
  await quietRound(before, "new");
  await runIn(before, 10_000);
  expect(await namesOf(before, keys.other)).toEqual(["old"]);
  await before.stop();

  const db = new Libsql(databaseFile(data));
  const ofOld = "where session_key = (select key from sessions where name = 'old')";
  db.exec(`update sessions set active_at = 1 where name = 'old'; update rounds set at = 1 ${ofOld};
    update endings set at = 1 ${ofOld}; update withheld set at = 1 ${ofOld}`);
  const REPLYONCE_KEYS = JSON.stringify({ acme: [keys.bearer] });
  const after = await startService({ data, variables: { ...variables, REPLYONCE_KEYS } });
  try {
    await vi.waitFor(() => expect(after.logged()).toContain('"erased":1'), 20_000);
    expect(db.prepare("select name from sessions where name not null").all()).toEqual([
      { name: "new" },
    ]);
  } finally {
    db.close();
    await after.stop();
    rmSync(data, { recursive: true });
  }
});

test("a chat's line moves on when its first row is erased, and a stop is remembered", async () => {
  const service = await onWorkerd();
  const on = sessionOn(service);
  const sender = { id: "replica", leaseSeconds: 600 };
  await on.send("stuck", ANSWER, { sender, round: 1 });
  const between = await moment();
  expect((await on.send("behind", FINDINGS, { sender, round: 2 })).next).toMatchObject([
    { id: "stuck" },
  ]);
  await on.hook("cancel", { round: 3, inbound: 9, origin });

  await service.sweepAt(between + PERIOD);
  expect((await on.start("r", { inbound: 9, origin })).inboundState).toBe("handled");
  await service.sweepAt(between + PERIOD + 7 * DAY);
  expect((await on.hook("outbox", { sender })).next).toMatchObject([{ id: "behind" }]);
});
