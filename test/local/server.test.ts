// What only `replyonce serve` does. test/cli/serve.test.ts has what it shares with `npm start`.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Libsql from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { databaseFile } from "../../src/local/folder.ts";
import { CLI, launch, replyonce } from "../support/command.ts";
import { databaseForTest } from "../support/database.ts";
import { folderForTest } from "../support/embedded.ts";
import { ANSWER, CHAT, textsOf } from "../support/samples.ts";
import { callsTo, REPLYONCE_KEYS } from "../support/service.ts";

const turn = { session: "s", round: "1", origin: CHAT, text: ANSWER };

function serve(data, { words = [], env = { REPLYONCE_KEYS } } = {}) {
  const args = [CLI, "serve", "--port", "0", "--data", data, ...words];
  const server = launch(process.execPath, args, { env });
  onTestFinished(() => server.signalGroup("SIGKILL"));
  return server;
}

test.each([
  ["0.0.0.0", {}],
  ["::", { REPLYONCE_KEYS: "{}" }],
  ["127.0.0.1.invalid", {}],
])("--host %s is refused without keys, before anything is opened", async (host, env) => {
  const data = join(folderForTest(), "data");
  const { code, stderr } = await replyonce(["serve", "--host", host, "--data", data], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining("set REPLYONCE_KEYS")]);
  expect(existsSync(data)).toBe(false);
});

test("--host takes a loopback name without keys", async () => {
  const url = await serve(folderForTest(), { words: ["--host", "LocalHost"], env: {} }).url();
  expect((await fetch(`${url}/health`)).status).toBe(200);
});

test("on SIGTERM it takes no new call, answers the one under way, and exits cleanly", async () => {
  const data = folderForTest();
  const server = serve(data);
  const { url, hook, read } = callsTo(await server.url());
  const other = new Libsql(databaseFile(data));
  onTestFinished(() => other.close());
  other.exec("begin immediate");
  const underWay = hook("end-of-turn", turn);
  await sleep(500);
  await read("sessions");

  server.child.kill("SIGTERM");
  const status = () =>
    fetch(`${url}/openapi.json`).then(
      ({ status }) => status,
      () => 503,
    );
  await expect.poll(status).toBe(503);
  other.exec("commit");
  expect(textsOf(await underWay)).toEqual([ANSWER]);
  expect(await server.finished).toMatchObject({ code: 0, stderr: "" });
});

test("a round that still waits for the lock at SIGTERM is refused, and no fault is logged", async () => {
  const server = serve(folderForTest());
  const { hook, post } = callsTo(await server.url());
  await hook("round-start", { session: "s", round: 1 });
  const waiting = post("round-start", { session: "s", round: 2, waitSeconds: 25 });
  await sleep(500);
  server.child.kill("SIGTERM");
  expect((await waiting).status).toBe(503);
  expect((await server.finished).stdout).not.toContain('"error"');
});

test("it serves the database at LIBSQL_URL, and then keeps none of its own", async () => {
  const [data, database] = [folderForTest(), await databaseForTest()];
  const { hook } = callsTo(
    await serve(data, { env: { REPLYONCE_KEYS, ...database.variables } }).url(),
  );
  database.trips = 0;
  expect(textsOf(await hook("end-of-turn", turn))).toEqual([ANSWER]);
  expect([database.trips, existsSync(databaseFile(data))]).toEqual([2, false]);
});

test.runIf(existsSync("/usr/bin/script") && process.platform === "linux")(
  "a terminal is shown the key that a log is not",
  async () => {
    const data = folderForTest();
    const line = `exec '${process.execPath}' '${CLI}' serve --port 0 --data '${data}'`;
    const terminal = launch("/usr/bin/script", ["-qc", line, "/dev/null"]);
    const shown = await terminal.printed(/ro_[\w-]+(?=")/);
    process.kill(JSON.parse(readFileSync(join(data, "address.json"), "utf8")).pid);
    await terminal.finished;
    expect(shown).toBe(readFileSync(join(data, "key"), "utf8").trim());
  },
);
