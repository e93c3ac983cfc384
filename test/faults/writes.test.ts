// A database that answers, but refuses: what the caller, the log, /health and doctor then say.
import { execFileSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Libsql from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { databaseFile } from "../../src/local/folder.ts";
import { connect } from "../../src/store/database.ts";
import { CLI, launch, replyonce } from "../support/command.ts";
import { databaseForTest } from "../support/database.ts";
import { ANSWER, CHAT, times } from "../support/samples.ts";
import { callsTo, keys, REPLYONCE_KEYS, scratchFolder } from "../support/service.ts";
import { sendWith, signedHeaders } from "../support/signing.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";

const turn = { round: "r", origin: CHAT, text: ANSWER };
const health = (service) => service.request("GET", "/health");

async function setUp() {
  const database = await databaseForTest();
  const service = await serviceForTest({ variables: database.variables });
  return { database, service, client: connect(database.variables).$client };
}

async function expectNamed(service, cause) {
  const refusal = { status: 503, detail: expect.stringMatching(cause) };
  const long = { ...turn, text: "Open until 21:00. ".repeat(2_000) };
  expect((await sessionOn(service).post("end-of-turn", long)).body).toMatchObject(refusal);
  await expect.poll(service.logged).toMatch(cause);
  expect((await health(service)).body).toMatchObject(refusal);
  const doctor = await replyonce(["doctor", "--url", service.url, "--key", keys.bearer]);
  expect(doctor).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
  expect(doctor.stderr).toContain("The storage check failed");
}

test("each refusal of a hosted database is named", async () => {
  const { database, service } = await setUp();
  const status = (code, body) => (_body, _forward, response) => {
    response.statusCode = code;
    return JSON.stringify(body);
  };
  const failure = (code) => (body) => {
    const results = JSON.parse(body).requests.map(({ type }) =>
      type === "batch"
        ? { type: "error", error: { code, message: "Made up: pharmacy" } }
        : { type: "ok", response: { type } },
    );
    return JSON.stringify({ baton: null, base_url: null, results });
  };
  for (const [around, cause] of [
    [status(401, { message: "Made up: pharmacy" }), /refused its token.*LIBSQL_AUTH_TOKEN/],
    [status(429, { error: "Made up: pharmacy" }), /too many requests/],
    [failure("BLOCKED"), /quota/],
    [failure("RESPONSE_TOO_LARGE"), /response was too large/],
  ]) {
    database.around = around;
    await expectNamed(service, cause);
  }
  expect(service.logged()).not.toContain("pharmacy");
});

test.each([
  ["read-only", "query_only = on", "query_only = off", /it is read-only/],
  ["full", "max_page_count = 1", "max_page_count = 100000", /is full/],
])("a %s database fails /health until it is mended", async (_name, spoil, mend, cause) => {
  const { service, client } = await setUp();
  expect((await health(service)).status).toBe(200);
  await client.execute("vacuum");
  await client.execute(`pragma ${spoil}`);
  await expectNamed(service, cause);
  expect((await sendWith(service, "GET /v1/stats", signedHeaders())).status).toBe(200);
  await client.execute(`pragma ${mend}`);
  expect((await health(service)).status).toBe(200);
});

test.runIf(process.platform === "linux")(
  "a disk with room for a page, but not for a commit, fails /health",
  async () => {
    const data = scratchFolder();
    const words = [CLI, "serve", "--port", "0", "--data", data];
    const running = launch(process.execPath, words, { env: { REPLYONCE_KEYS } });
    onTestFinished(async () => {
      running.signalGroup("SIGKILL");
      await running.finished;
      rmSync(data, { recursive: true });
    });
    const service = callsTo(await running.url());
    expect((await health(service)).status).toBe(200);
    const limitFiles = (bytes) =>
      execFileSync("prlimit", [`--pid=${running.child.pid}`, `--fsize=${bytes}:`]);
    limitFiles(statSync(`${databaseFile(data)}-wal`).size + 13_000);

    const { post } = sessionOn(service);
    expect((await post("end-of-turn", turn)).status).toBe(503);
    expect((await health(service)).body.detail).toMatch(/disk.* full/);
    limitFiles("unlimited");
    expect((await post("end-of-turn", turn)).status).toBe(200);
    expect((await health(service)).status).toBe(200);
  },
);

test("however often /health is called, it writes five times in half a minute", async () => {
  const { database, service, client } = await setUp();
  const changes = async () => (await client.execute("select total_changes() as n")).rows[0].n;
  const period = () => Math.floor(Date.now() / 30_000);
  const [before, first] = [await changes(), period()];
  const answers = await times(60, () => health(service));
  database.trips = 0;
  for (let count = 0; count < 20; count++) answers.push(await health(service));
  const { trips } = database;
  const periods = period() - first + 1;

  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
  // A probe changes its row twice.
  expect((await changes()) - before).toBeLessThanOrEqual(2 * 5 * periods);
  expect(trips).toBeLessThanOrEqual(20 + 5 * (periods - 1));
  await client.batch(["update probe set period = period - 1", "pragma query_only = on"]);
  expect((await health(service)).status).toBe(503);
});

describe("while another connection holds the write lock", () => {
  async function locked() {
    const service = await serviceForTest();
    const other = new Libsql(databaseFile(service.data));
    onTestFinished(() => other.close());
    other.exec("begin immediate");
    return { service, unlock: () => other.exec("commit"), ...sessionOn(service) };
  }

  test("reads are answered, and a write waits for it", async () => {
    const { unlock, post, rows } = await locked();
    const write = post("end-of-turn", turn);
    await sleep(200);
    expect(await rows()).toEqual([]);
    unlock();
    expect((await write).status).toBe(200);
  });

  test("for too long, writes are refused, and succeed as soon as it lets go", async () => {
    const { service, unlock, post } = await locked();
    // A commit meets the lock at its `BEGIN`, and the probe in the middle of its transaction.
    for (const { body } of await Promise.all([post("end-of-turn", turn), health(service)])) {
      expect(body).toMatchObject({ status: 503, detail: expect.stringContaining("locked") });
    }
    unlock();
    expect((await post("end-of-turn", turn)).body).toMatchObject({ replayed: false });
    expect((await health(service)).status).toBe(200);
  });
});
