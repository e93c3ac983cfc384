import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { serveDatabase } from "../../src/dev/database.ts";
import { serveWorker } from "../../src/dev/worker.ts";
import { openService } from "../../src/local/index.ts";
import { CLI, launch, replyonce } from "../support/command.ts";
import { keys, REPLYONCE_KEYS, scratchFolder } from "../support/service.ts";
import { serviceForTest } from "../support/suite.ts";

function scratch() {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function doctor(url, key = keys.bearer) {
  const { code, stdout } = await replyonce(["doctor", "--json", "--url", url, "--key", key]);
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  const troubled = checks.filter(({ status }) => status === "failed" || status === "warning");
  return troubled.map(({ check, status, detail }) => `${check} ${status}: ${detail}`);
}

/** A server that answers every request in one way, and notes the keys that it is sent. */
async function stranger(answer) {
  const sent = [];
  const server = createServer((request, response) => {
    sent.push(request.headers.authorization);
    response.end(JSON.stringify(answer()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, sent };
}

async function worker(variables) {
  const log = new PassThrough().resume();
  const { url, miniflare } = await serveWorker({ port: 0, variables, log });
  onTestFinished(() => miniflare.dispose());
  return url;
}

test("follows a deployment from no tables, through health, to a lost database", async () => {
  const database = await serveDatabase(join(scratch(), "empty.db"));
  const url = await worker({ REPLYONCE_KEYS, ...database.variables });
  expect(await doctor(url)).toEqual([expect.stringMatching(/^migrations failed: .*behind/)]);

  expect((await replyonce(["migrate"], { env: database.variables })).code).toBe(0);
  expect(await doctor(url)).toEqual([]);
  expect(await doctor(url, "made-up")).toEqual(["key failed: This key is not known."]);

  await database.close();
  expect(await doctor(url)).toEqual([expect.stringMatching(/^storage failed: .*did not answer/)]);
});

test("accepts every kind of key, and says what a narrow one may do", async () => {
  const service = await serviceForTest();
  const { key } = await service.hook("session-keys", { session: "ops", expiresInSeconds: 600 });
  for (const [given, finding] of [
    [keys.signing, /for the tenant acme\.$/m],
    [keys.read, /for the tenant acme\. It may only read/],
    [keys.readSigning, /for the tenant acme\. It may only read/],
    [key, /It is accepted\..* only for .* the session "ops"/],
  ]) {
    const { code, stdout } = await replyonce(["doctor", "--url", service.url, "--key", given]);
    expect([code, stdout.trim()]).toEqual([0, expect.stringMatching(finding)]);
  }
});

test("names a setting that the service cannot read", async () => {
  const url = await worker({ REPLYONCE_KEYS, REPLYONCE_POLICY: "{" });
  expect(await doctor(url)).toEqual([expect.stringMatching(/^settings failed: REPLYONCE_POLICY/)]);
});

test("sends no key to a server that is not replyonce", async () => {
  const { url, sent } = await stranger(() => "Welcome");
  expect(await doctor(url)).toEqual(["url failed: This HTTP 200 is not replyonce's."]);
  expect(sent.join()).not.toContain(keys.bearer);
});

test.each([
  [-60, /^clock warning: This machine is \d+ s ahead of the service/],
  [600, /^clock failed: This machine is \d+ s behind the service, so its signed calls/],
])("reports a service whose clock is out by %i s", async (seconds, finding) => {
  const time = () => new Date(Date.now() + seconds * 1000);
  const unset = { counts: {}, state: "none", hasModel: false };
  const { url } = await stranger(() => ({ status: "ok", time: time(), ...unset }));
  expect(await doctor(url)).toEqual([expect.stringMatching(finding)]);
});

describe("a data folder's key", () => {
  test("goes to the service that runs on that folder, and nowhere else", async () => {
    const cwd = scratch();
    const service = launch(process.execPath, [CLI, "serve", "--port", "0"], { cwd });
    onTestFinished(() => service.signalGroup("SIGKILL"));
    const url = await service.url();
    expect((await replyonce(["doctor"], { cwd })).stdout).toContain("for the tenant local");
    expect((await replyonce(["stats", "--url", `${url}/`], { cwd })).code).toBe(0);

    const other = await stranger(() => ({ status: "ok", time: new Date() }));
    const byOption = await replyonce(["stats", "--url", other.url], { cwd });
    const byVariable = await replyonce(["doctor"], { cwd, env: { REPLYONCE_URL: other.url } });
    for (const { stderr } of [byOption, byVariable]) expect(stderr).toContain(`only for ${url}`);
    expect(other.sent).toEqual(["Bearer none"]);

    // After a crash, another program may take the port.
    service.signalGroup("SIGKILL");
    await service.finished;
    const address = JSON.stringify({ url: other.url, pid: service.child.pid });
    writeFileSync(join(cwd, ".replyonce/address.json"), address);
    expect(await replyonce(["stats"], { cwd })).toMatchObject({ code: 0, stderr: "" });
    const elsewhere = await replyonce(["stats", "--data", "elsewhere"], { cwd });
    expect(elsewhere.stderr).toContain("No service is running");
    expect(other.sent).toHaveLength(1);
  });
});

describe("a data folder with no port", () => {
  test("is checked by its files, and nothing is claimed of its service's settings", async () => {
    const cwd = scratch();
    const service = await openService({ data: join(cwd, ".replyonce") });
    onTestFinished(() => service.close());
    const { code, stdout } = await replyonce(["doctor", "--json"], { cwd });
    const statuses = JSON.parse(stdout).checks.map(({ check, status }) => `${check} ${status}`);
    expect([code, statuses.join(", ")]).toEqual([
      0,
      "url warning, settings skipped, storage ok, migrations ok, clock skipped, key ok, receiver skipped, judge skipped",
    ]);
    const { stderr } = await replyonce(["receiver", "--resume"], { cwd });
    expect(stderr).toContain("give openService a port");
  });

  test("is not swapped for the default port when a key is set", async () => {
    const data = scratch();
    const service = await openService({ data });
    await service.close();
    const stats = async (folder, REPLYONCE_KEY) =>
      (await replyonce(["stats", "--data", folder], { env: { REPLYONCE_KEY } })).stderr;
    expect(await stats(data, service.key)).toBe("");
    expect(await stats(data, keys.bearer)).toContain("This key is not known");
    expect(await stats(join(data, "typo"), keys.bearer)).toContain("it holds no database");
    rmSync(join(data, "key"));
    expect(await stats(data, keys.bearer)).toContain("it has no key of its own");
  });
});
