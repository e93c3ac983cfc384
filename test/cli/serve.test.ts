import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { copyCheckout, launch, replyonce, SERVERS } from "../support/command.ts";
import { CHAT } from "../support/samples.ts";
import { callsTo, keys, REPLYONCE_KEYS, scratchFolder } from "../support/service.ts";

const checkout = copyCheckout(scratchFolder());
const cwd = checkout;
afterAll(() => rmSync(cwd, { recursive: true }));

function start(program, args, env = {}) {
  const service = launch(program, args, { cwd, env: { HOME: cwd, ...env } });
  onTestFinished(() => service.signalGroup("SIGKILL"));
  return service;
}
const npmStart = (data) => start("npm", ["start", "--", "--port", "0", "--data", data]);
const serveOn = (server, data, env, port = "0") =>
  start("node", [...SERVERS[server], "--port", port, "--data", data], env);
const serve = (data, env) => serveOn("replyonce serve", data, env);

/** The living processes of a group. One that is only waiting to be reaped is not among them. */
function groupOf({ child }) {
  const listed = execFileSync("ps", ["-A", "-o", "pgid=,pid=,stat=,args="], { encoding: "utf8" });
  return listed
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([group, , state]) => Number(group) === child.pid && !state.startsWith("Z"))
    .map(([, pid, , program]) => ({ pid: Number(pid), program }));
}

async function paste(service) {
  const line = await service.printed(/^curl .*(?=\n)/m);
  return JSON.parse((await launch("sh", ["-c", line], { cwd }).finished).stdout);
}

describe("npm start", { timeout: 90_000 }, () => {
  test("prints a curl line that works, and keeps its key and data across a restart", async () => {
    const first = npmStart("my data");
    const answer = await paste(first);
    expect(answer).toMatchObject({ deliveries: [{ text: "It is 12." }], replayed: false });
    const key = readFileSync(join(cwd, "my data/key"), "utf8").trim();
    expect(statSync(join(cwd, "my data/key")).mode & 0o077).toBe(0);
    first.signalGroup("SIGKILL");
    await first.finished;

    const second = npmStart("my data");
    expect(await paste(second)).toEqual({ ...answer, replayed: true });
    expect(second.output).toEqual({ stdout: expect.not.stringContaining(key), stderr: "" });
  });

  test("exits with a failure where its runtime dies", async () => {
    const service = serveOn("the Worker", "died");
    await service.url();
    const workerd = groupOf(service).find(({ program }) => program.endsWith("workerd"));
    process.kill(workerd.pid, "SIGKILL");
    const stderr = "replyonce: The Workers runtime, workerd, has stopped.\n";
    expect(await service.finished).toMatchObject({ code: 1, stderr });
  });

  test.each([
    ["Ctrl-C", (service) => service.signalGroup("SIGINT")],
    ["SIGTERM to its group", (service) => service.signalGroup("SIGTERM")],
    ["SIGTERM to npm alone", (service) => service.child.kill("SIGTERM")],
    ["a closed terminal", (service) => service.signalGroup("SIGHUP")],
  ])("leaves no process and a whole database after %s", async (data, interrupt) => {
    const service = npmStart(data);
    await paste(service);
    expect(groupOf(service).some(({ program }) => program.endsWith("workerd"))).toBe(true);
    interrupt(service);
    expect((await service.finished).stderr).toBe("");
    await vi.waitFor(() => expect(groupOf(service)).toEqual([]), 10_000);
    expect(readdirSync(join(cwd, data))).toEqual(["key", "replyonce.db"]);
    expect(readFileSync(join(cwd, data, "replyonce.db"), "latin1")).toContain("It is 12.");
  });
});

describe.each(Object.keys(SERVERS))("%s", (server) => {
  const cwd = join(checkout, server);
  mkdirSync(cwd);
  const serve = (data, env) => serveOn(server, join(cwd, data), env);

  test("takes its keys and policy from the environment, and prints neither key nor text", async () => {
    const service = serve("set", { REPLYONCE_KEYS, REPLYONCE_POLICY: '{"bareText":"private"}' });
    const origin = { channelType: "telegram", platformId: "7001" };
    const response = await fetch(`${await service.url()}/v1/end-of-turn`, {
      method: "POST",
      headers: { authorization: `Bearer ${keys.bearer}` },
      body: JSON.stringify({ session: "s", round: "1", origin, text: "It is 12." }),
    });
    expect((await response.json()).withheld).toMatchObject([{ reason: "private" }]);
    await service.printed(/"reason":"private"/);
    service.child.kill();
    const { code, stdout } = await service.finished;
    expect(code).toBe(0);
    expect(stdout).not.toMatch(new RegExp(`${keys.bearer}|It is 12`));
    expect(readdirSync(join(cwd, "set"))).toEqual(["replyonce.db"]);
  });

  test("frees its port for a restart when it alone is killed", async () => {
    const first = serve("killed");
    const answer = await paste(first);
    const { port } = new URL(await first.url());
    first.child.kill("SIGKILL");
    await vi.waitFor(() => expect(groupOf(first)).toEqual([]), 10_000);
    const second = serveOn(server, join(cwd, "killed"), {}, port);
    expect(await paste(second)).toEqual({ ...answer, replayed: true });
  });

  test("carries on when the reader of its log has gone", async () => {
    const service = serve("unread", { REPLYONCE_KEYS });
    const { hook } = callsTo(await service.url());
    service.child.stdout.destroy();
    // Each line is about 3 KB, so together they are more than the pipes from workerd can hold.
    const session = "\u0001".repeat(500);
    for (let round = 0; round < 200; round++) {
      await hook("end-of-turn", { session, round, origin: CHAT, text: `It is ${round}.` });
    }
    service.child.kill();
    expect(await service.finished).toMatchObject({ code: 0, stderr: "" });
  });

  async function faultOf({ port = 0, data = "faults", env = {} }) {
    const args = [...SERVERS[server], "--port", `${port}`, "--data", data];
    const { code, stdout, stderr } = await launch("node", args, { cwd, env }).finished;
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^replyonce: .+\n$/);
    return stderr;
  }

  test.each([
    ["REPLYONCE_KEYS", `{acme: ["${keys.bearer}"]}`, "it must be JSON"],
    ["REPLYONCE_KEYS", '{"acme": ["short"]}', "acme.0.key: a key is 24 or more characters"],
    ["REPLYONCE_POLICY", '{"baretext": "nudge"}', "baretext"],
    ["REPLYONCE_RETENTION_DAYS", "0", 'from 1, or "off"'],
    ["REPLYONCE_RETENTION_DAYS", "30d", "a whole number of days"],
    ["LIBSQL_URL", "file:local.db", "not a libsql://"],
  ])("refuses %s=%s in one line", async (variable, value, fault) => {
    const line = await faultOf({ env: { [variable]: value } });
    expect(line).toContain(variable);
    expect(line).toContain(fault);
    expect(line).not.toContain(keys.bearer);
  });

  test("reports a busy port, and a database that hangs up, in one line", async () => {
    const server = createServer((socket) => socket.once("data", () => socket.resetAndDestroy()));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close());
    const { port } = server.address();
    expect(await faultOf({ port })).toContain(`Port ${port} is in use`);
    const line = await faultOf({ env: { LIBSQL_URL: `http://127.0.0.1:${port}?authToken=abc` } });
    expect(line).toContain(`The database at 127.0.0.1:${port} could not be reached`);
    expect(line).toContain("ECONNRESET");
  });

  test("reports a data folder that it cannot use in one line", async () => {
    // Root may write anywhere, but not even root can make a folder inside a file.
    expect(await faultOf({ data: "../package.json/data" })).toContain("cannot be written");
    mkdirSync(join(cwd, "spoilt"));
    writeFileSync(join(cwd, "spoilt/replyonce.db"), "Some other program's file.\n".repeat(50));
    expect(await faultOf({ data: "spoilt" })).toContain("spoilt/replyonce.db cannot be opened");
    writeFileSync(join(cwd, "spoilt/key"), "");
    expect(await faultOf({ data: "spoilt" })).toContain("spoilt/key holds no valid key");
  });
});

test("a second service on a folder leaves the commands pointing at the first", async () => {
  await paste(serve("shared"));
  const second = serve("shared");
  await paste(second);
  second.signalGroup("SIGTERM");
  await second.finished;
  const { stdout } = await replyonce(["sessions", "--data", "shared"], { cwd });
  expect(stdout).toContain("hello");
});
