import { rmSync } from "node:fs";
import Libsql from "libsql";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { serveDatabase } from "../../src/dev/database.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { runRetention } from "../../src/session/retention.ts";
import { SessionQueue } from "../../src/session/session.ts";
import { connect } from "../../src/store/database.ts";
import { idleAfter } from "../../src/store/idle.ts";
import { keys, scratchFolder, startService } from "../support/service.ts";

const DAY = 86_400_000;
const origin = { channelType: "telegram", platformId: "7001" };
const variables = { REPLYONCE_RETENTION_DAYS: "30" };
const findings = "The build took 41 seconds and 3 tests failed.";

async function runIn(service, days) {
  const worker = await service.miniflare.getWorker();
  const { outcome } = await worker.scheduled({ scheduledTime: new Date(Date.now() + days * DAY) });
  return outcome;
}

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
    "a failed row": receipt("failed"),
    "a row in doubt": receipt("unknown"),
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
  beforeAll(async () => {
    service = await startService({ variables });
    for (const [session, play] of Object.entries({ ...kept, ...erased })) {
      await play((hook, body) => service.hook(hook, { session, ...body }));
    }
    await runIn(service, 29.9);
    expect(await namesOf(service)).toEqual(Object.keys({ ...kept, ...erased }).sort());
    await runIn(service, 30.1);
    left = await namesOf(service);
  });
  afterAll(() => service.stop());

  test.each(Object.keys(kept))("keeps a session with %s", (name) => {
    expect(left).toContain(name);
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

  test("reads only through indexes", async () => {
    let statements = [];
    const db = connect({ LIBSQL_URL: "http://127.0.0.1" });
    db.$client.batch = async (batch) => {
      statements = batch.slice(1);
      throw new Error("Only the statements are wanted.");
    };
    const place = { tenant: "acme", activeAt: 1, key: "" };
    await expect(idleAfter(db, place, { idleSince: 9, now: 9, limit: 5 })).rejects.toThrow();
    const file = new Libsql(databaseFile(service.data));
    const plan = statements
      .flatMap(({ sql, args }) => file.prepare(`explain query plan ${sql}`).all(args))
      .map(({ detail }) => detail);
    file.close();
    expect(plan.join("\n")).toMatch(/sessions_by_activity.*messages_pending/s);
    expect(plan.filter((step) => /SCAN|TEMP B-TREE/.test(step))).toEqual([]);
  });
});

test("a run is bounded, and sessions that owe something do not starve the rest", async () => {
  const service = await startService({ variables });
  try {
    await service.hook("spawn", { session: "owing", run: "r", origin });
    const db = new Libsql(databaseFile(service.data));
    db.exec(`
      create temp table copies as select * from sessions, (with recursive count(n) as
        (select 1 union all select n + 1 from count where n < 600) select n from count);
      update copies set key = 'copy' || n, name = 'copy' || n, lock_round = '1', lock_until = 9e15;
      alter table copies drop column n;
      insert into sessions select * from copies`);
    db.close();
    await quietRound(service, "behind them");
    await quietRound(service, "in another tenant", keys.other);

    await runIn(service, 31);
    await vi.waitFor(
      () => expect(service.logged()).toContain('"kept":450,"failed":0,"more":true'),
      20_000,
    );
    expect(await namesOf(service)).toContain("behind them");

    await runIn(service, 31);
    expect(await namesOf(service)).toHaveLength(601);
    expect(await namesOf(service, keys.other)).toEqual([]);
  } finally {
    await service.stop();
  }
});

test("spares a session that is called meanwhile, and goes on past one that fails", async () => {
  const data = scratchFolder();
  const database = await serveDatabase(databaseFile(data));
  const service = await startService({ variables: database.variables });
  const platform = { db: connect(database.variables), now: Date.now, nonce: () => "" };
  // The job runs here, so that something can happen between its read and each erasure.
  async function call(address, erase) {
    if (address.name === "failing") throw new Error("The object is lost.");
    if (address.name === "called") await service.hook("spawn", { session: "called", run: "r" });
    return new SessionQueue(address, platform).call(erase);
  }
  const env = { ...variables, ...database.variables, SESSIONS: { getByName: () => ({ call }) } };
  const logged = vi.spyOn(console, "log").mockReturnValue();
  const faults = vi.spyOn(console, "error").mockReturnValue();
  try {
    for (const session of ["failing", "called", "idle"]) await quietRound(service, session);
    await runRetention(env, Date.now() + 31 * DAY);
    expect(await namesOf(service)).toEqual(["called", "failing"]);
    expect(JSON.parse(logged.mock.lastCall[0])).toMatchObject({ erased: 1, kept: 1, failed: 1 });
    expect(JSON.parse(faults.mock.lastCall[0])).toMatchObject({ session: "failing" });
  } finally {
    vi.restoreAllMocks();
    await service.stop();
    await database.close();
    rmSync(data, { recursive: true });
  }
});

test("is off by default, and once on, runs locally by itself for every tenant", async () => {
  const data = scratchFolder();
  const before = await startService({ data });
  await quietRound(before, "old", keys.other);
  await quietRound(before, "new");
  expect(await runIn(before, 10_000)).toBe("ok");
  expect(await namesOf(before, keys.other)).toEqual(["old"]);
  await before.stop();

  const db = new Libsql(databaseFile(data));
  db.exec(`update sessions set active_at = active_at - ${31 * DAY} where name = 'old'`);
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
