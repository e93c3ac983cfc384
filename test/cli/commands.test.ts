import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { readSettings } from "../../schema/settings.ts";
import { createClient } from "../../src/client/index.ts";
import { packagePath } from "../../src/local/paths.ts";
import { CLI, launch, replyonce } from "../support/command.ts";
import { keys, scratchFolder, startService } from "../support/service.ts";

const service = await startService();
const scratch = scratchFolder();
afterAll(async () => {
  await service.stop();
  rmSync(scratch, { recursive: true });
});

const env = { REPLYONCE_URL: service.url, REPLYONCE_KEY: keys.bearer };
const run = (...args) => replyonce(args, { env, cwd: scratch });
const json = async (...args) => JSON.parse((await run(...args, "--json")).stdout);
const origin = { channelType: "telegram", platformId: "7001" };

/** Sends a text, then has a repeat of it withheld as "again". */
async function repeat(session, text) {
  await service.hook("messages", { session, round: "1", id: "first", to: origin, text });
  await service.hook("messages", { session, round: "1", id: "again", to: origin, text });
}

describe("the command", () => {
  test("gives its version, and help for each command", async () => {
    const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
    expect((await run("--version")).stdout).toBe(`${version}\n`);
    const names = (await run("--help")).stdout.match(/(?<=^ {2})\w+(?= \[options)/gm);
    expect(names.join(" ")).toBe(
      "serve connect demo keys migrate attention sessions timeline stats release dismiss erase receiver doctor",
    );
    for (const name of names) {
      const { code, stdout } = await run(name, "--help");
      expect([code, stdout]).toEqual([0, expect.stringContaining(`Usage: replyonce ${name}`)]);
    }
  });

  test.each([
    [["timline"], "Did you mean timeline?"],
    [["timeline"], "missing required argument 'session'"],
    [["timeline", "nobody"], 'no session "nobody"'],
    [["sessions", "--limit", "ten"], "a whole number from 1 to 1000"],
    [["sessions", "--after", "x"], "must be the `next` of the page before"],
    [["stats", "--url", "localhost:8787"], "--url is not an http:// or https:// URL"],
    [["stats", "--key", "made-up"], "This key is not known"],
    [["stats", "--key", "“made-up”"], "a stray character"],
    [["release", "nobody", "w1"], "No text is withheld under this id"],
    [["release", "s", "w1", "--thread-id", "7"], "needs both --channel-type and --platform-id"],
  ])("fails %j in one line", async (args, fault) => {
    const { code, stdout, stderr } = await run(...args);
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^replyonce: .+\n$/);
    expect(stderr).toContain(fault);
  });

  test("reads from a service with no dependency but its parser", async () => {
    const bare = join(scratch, "bare");
    mkdirSync(join(bare, "node_modules"), { recursive: true });
    for (const path of ["package.json", "dist/cli"]) {
      cpSync(packagePath(path), join(bare, path), { recursive: true });
    }
    symlinkSync(packagePath("node_modules/commander"), join(bare, "node_modules/commander"));
    const args = [join(bare, "dist/cli/index.js"), "stats"];
    expect(await launch(process.execPath, args, { env }).finished).toMatchObject({ code: 0 });
  });
});

test("keys makes keys that the service takes", async () => {
  const bearer = (await run("keys")).stdout.trim();
  const { type, key: signing } = await json("keys", "--signing");
  expect([type, signing]).toEqual(["signing", expect.stringMatching(/^whsec_/)]);
  const { acme } = JSON.parse((await run("keys", "--tenant", "acme")).stdout);
  const reader = JSON.parse((await run("keys", "--read")).stdout);
  const readers = JSON.parse((await run("keys", "--read", "--signing", "--tenant", "acme")).stdout);
  const entries = [bearer, signing, ...acme, reader, ...readers.acme];
  const { keys } = readSettings({ REPLYONCE_KEYS: JSON.stringify({ acme: entries }) });
  expect(new Set(keys.acme.map(({ key }) => key)).size).toBe(5);
  expect(keys.acme.map(({ scope }) => scope)).toEqual(["full", "full", "full", "read", "read"]);
});

test("migrate applies what is missing, once", async () => {
  expect((await json("migrate", "--data", "migrated")).applied).toBeGreaterThan(0);
  expect(await json("migrate", "--data", "migrated")).toEqual({
    database: "migrated/replyonce.db",
    applied: 0,
  });
});

test("sessions pages, and stats counts", async () => {
  const as = ["--key", keys.other];
  expect((await run("sessions", ...as)).stdout).toBe("There are no sessions.\n");
  for (const session of ["older", "newer"]) {
    await service.hook("end-of-turn", { session, round: 1, origin, text: "12" }, keys.other);
  }
  const { stdout } = await run("sessions", "--limit", "1", ...as);
  expect(stdout).toMatch(/ 1 +0 +0 +0 +0 +- +telegram 7001 +newer\n/);
  const rest = await json("sessions", "--after", stdout.match(/--after (\S+)/)[1], ...as);
  expect(rest.sessions.map(({ session }) => session)).toEqual(["older"]);
  expect((await run("stats", ...as)).stdout).toMatch(
    /globex.*\n0 +0 +Missed replies caught\n.*\n2 +2 +Final reply/s,
  );
  expect((await json("stats", ...as)).counts).toEqual({ reply: 2 });
});

test("a refusal names its field once", async () => {
  const session = "unrouted";
  const { withheld } = await service.hook("end-of-turn", { session, round: 1, text: "It is 12." });
  const client = createClient({ url: service.url, key: keys.bearer });
  const error = await client.release({ session, id: withheld[0].id }).catch((thrown) => thrown);
  expect(error.message).toBe("/to: is required: this text had no route");
  await service.hook("dismiss", { session, id: withheld[0].id });
});

test("a missing reply is found by its chat or by attention, and can be dismissed", async () => {
  const to = { channelType: "telegram", platformId: "-1009" };
  const sent = [{ id: "m7", to, text: "It is 12.", state: "failed" }];
  expect((await run("attention")).stdout).toBe("Nothing needs attention.\n");
  await service.hook("end-of-turn", { session: "Night shift", round: 1, origin, sent });

  expect((await run("attention")).stdout).toMatch(/ failed +telegram -1009 +m7 +Night shift\n/);
  expect((await run("sessions", "--chat", "-1009")).stdout).toMatch(
    / 1 +- +telegram -1009 \+1 +Night shift\n$/,
  );
  expect((await json("sessions", "--name", "night")).sessions).toHaveLength(1);
  expect((await run("sessions", "--name", "day")).stdout).toBe("No session matches.\n");

  expect((await json("sessions", "--chat", "Telegram -1009")).sessions).toHaveLength(1);
  expect((await run("attention", "--kind", "Withheld")).stdout).toBe("Shown: 0 of 1 (1 failed).\n");

  const dismiss = (...more) => run("dismiss", "Night shift", "m7", ...more);
  expect((await dismiss("--kind", "unknown")).stderr).toContain('is now "Send failed"');
  expect((await dismiss()).stdout).toMatch(/^Dismissed\./);
  expect((await dismiss("--undo")).stdout).toBe("It is on the attention list again.\n");
  await dismiss("--kind", "failed");
  expect(await json("attention")).toEqual({ items: [], total: 0, counts: {} });
  expect(await run("dismiss", "Night shift", "m7")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no such item"),
  });
});

describe("timeline", () => {
  test("says why a text was withheld, with a release command that works when pasted", async () => {
    const session = "-Val's $chat";
    await repeat(session, "The build is green.");
    const { stdout } = await run("timeline", "--", session);
    expect(stdout).toContain(`WITHHELD from telegram 7001: Duplicate
    | The build is green.
    The chat had already been sent what this says.
    Evidence: message first (pending) "The build is green."`);

    const pasted = stdout.match(/To send it: replyonce (.*)/)[1];
    const paste = () => launch("sh", ["-c", `node '${CLI}' ${pasted}`], { env }).finished;
    expect((await paste()).stdout).toMatch(
      /^Released as message \w+, to telegram 7001.*next polls the outbox/s,
    );
    expect((await paste()).stdout).toMatch(/^Already released/);
    const { messages } = await service.read("messages", { session });
    expect(messages.map(({ source }) => source)).toEqual(["message", "release"]);
    expect((await run("timeline", "--", session)).stdout).toContain("It was later released");
  });

  test("tells of a failed send, an announce left unhandled and a text with no route", async () => {
    const hook = (name, body) => service.hook(name, { session: "trouble", ...body });
    await hook("messages", { id: "m", to: origin, text: "It is 12." });
    await hook("receipts", { id: "m", state: "failed", error: "bot was blocked" });
    await hook("completion-announce", { run: "r", origin, findings: "3 tests failed." });
    const { withheld } = await hook("end-of-turn", { round: "1", text: "Backup done." });
    const { stdout } = await run("timeline", "trouble");
    expect(stdout).toMatch(/NOT DELIVERED: message m.*did not arrive.*"bot was blocked"/s);
    expect(stdout).toContain("no round has reported dealing with it");
    expect(stdout).toContain(`--channel-type <type> --platform-id <id> trouble ${withheld[0].id}`);
    expect(stdout).toContain("1 failed, 1 withheld.");

    expect((await run("release", "trouble", withheld[0].id)).stderr).toBe(
      "replyonce: This text has no chat. Name one with --channel-type and --platform-id.\n",
    );
    const route = ["--channel-type", "Matrix", "--platform-id", "!a:b.example"];
    const { delivery } = await json("release", "trouble", withheld[0].id, ...route);
    expect(delivery.to).toEqual({ channelType: "matrix", platformId: "!a:b.example" });
    expect((await run("release", "trouble", "m", ...route)).stderr).toContain(
      "only to its own chat",
    );
  });

  test("does not call a round answered once its answer has failed", async () => {
    const hook = (name, body) => service.hook(name, { session: "bounced", ...body });
    const { deliveries } = await hook("end-of-turn", { round: 1, origin, text: "It is 12." });
    expect((await run("timeline", "bounced")).stdout).toContain("Round 1 ended: Answered\n");
    await hook("receipts", { id: deliveries[0].id, state: "failed" });
    expect((await run("timeline", "bounced")).stdout).toContain("Round 1 ended: Not delivered\n");
  });

  test("tells of a group, a retry, a parent, a cancel and a re-run", async () => {
    const hook = (name, body) => service.hook(name, { session: "family", ...body });
    await hook("round-start", { round: 1, origin, inbound: 41 });
    await hook("spawn", { run: "a", group: "trip" });
    await hook("spawn", { run: "b", group: "trip" });
    await hook("spawn", { run: "helper", parent: "a" });
    await hook("spawn", { run: "b2", replaces: "b" });
    await hook("end-of-turn", { round: 1, interrupted: true });
    await hook("round-start", { round: 2, origin, inbound: 41 });
    await hook("cancel", { round: 2, runs: ["a"] });
    const { stdout } = await run("timeline", "family");
    for (const line of [
      'It is in the group "trip".',
      'It works for "a", which gets its result in place of the user.',
      'It is a retry of "b".',
      "Round 1 ended: Interrupted",
      'It is a re-run: it answers the same message as round "1".',
      'The host cancelled round "2" and "a"',
    ]) {
      expect(stdout).toContain(`  ${line}\n`);
    }
  });

  test("names the rule of a skip, doubts its evidence from afar, and offers the findings", async () => {
    const hook = (name, body) => service.hook(name, { session: "skipped", ...body });
    const findings = "The audit found 3 expired certificates.";
    await hook("spawn", { run: "audit", origin });
    await hook("messages", { id: "told", to: origin, text: findings });
    await hook("completion-announce", { run: "audit", findings });
    await hook("receipts", { id: "told", state: "unknown" });
    const { stdout } = await run("timeline", "skipped", "--last", "2");
    expect(stdout).toContain(`Evidence: message told (unknown) "${findings}"`);
    expect(stdout).toMatch(/Rule [a-z-]+: [A-Z].+\n +WARNING: .+ may not have arrived/);
    const words = stdout.match(/To send the findings: replyonce (.*)/)[1].split(" ");
    expect((await json(...words)).delivery).toMatchObject({ text: findings, to: origin });
  });

  test("asks for a chat where a withheld text's origin was an agent", async () => {
    const agent = { channelType: "agent", platformId: "planner" };
    await service.hook("end-of-turn", { session: "relay", round: 1, origin: agent, text: "Done." });
    expect((await run("timeline", "relay")).stdout).toContain("release --channel-type <type>");
  });

  test("shows the newest entries of a long session, across pages", async () => {
    for (const round of [1, 2, 3]) {
      const sent = Array.from({ length: 400 }, (_, n) => ({ id: `${round}.${n}`, to: origin }));
      await service.hook("end-of-turn", { session: "long", round, sent });
    }
    const { entries, total } = await json("timeline", "long", "--last", "1100");
    expect([entries.length, entries[0].entry, entries.at(-1).entry]).toEqual([1100, 107, total]);
  });

  test("cuts a long text unless it is asked not to", async () => {
    await repeat("wordy", `${"word ".repeat(200)}end`);
    expect((await run("timeline", "wordy")).stdout).not.toContain("word end");
    expect((await run("timeline", "wordy", "--full")).stdout).toContain("word end");
  });
});

test("no text, name or id reaches the terminal as anything but text", async () => {
  const odd = "a\x1b[2J\x9b\r\u202e\x7f\nFORGED";
  const to = { channelType: odd, platformId: odd, threadId: odd };
  const hook = (name, body) => service.hook(name, { session: odd, ...body });
  await hook("messages", { id: odd, to, text: odd, files: [odd] });
  await hook("receipts", { id: odd, state: "failed", error: odd });
  await hook("completion-announce", { run: odd, label: odd, task: odd, findings: odd });
  await hook("end-of-turn", { round: odd, text: odd });

  const commands = [
    ["timeline", odd],
    ["timeline", odd, "--json"],
    ["sessions"],
    ["attention"],
    [odd],
  ];
  for (const args of commands) {
    const { stdout, stderr } = await run(...args);
    expect(stdout + stderr).toContain("a\\u001b[2J\\u009b");
    expect(stdout + stderr).not.toMatch(/[^\n -~]|^\s*FORGED/m);
  }
  const { entries } = await json("timeline", odd);
  expect(entries[0].text).toBe(odd);
});
