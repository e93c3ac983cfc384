// The data folder's files: who can read them, what leaves them, and what is said when they fail.
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  chownSync,
  cpSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { databaseFile } from "../../src/local/folder.ts";
import { packagePath } from "../../src/local/paths.ts";
import { replyonce } from "../support/command.ts";
import { embeddedForTest, folderForTest, launchHost } from "../support/embedded.ts";
import { ANSWER, CHAT, textsOf } from "../support/samples.ts";

const turn = { session: "s", round: "1", origin: CHAT, text: ANSWER };
const filesIn = (data) =>
  readdirSync(data, { recursive: true })
    .map((name) => join(data, name))
    .filter((path) => statSync(path).isFile());

/** In another process, since closing a database's file here would drop this one's locks on it. */
const filesWith = (data, text) =>
  filesIn(data).filter((file) =>
    execFileSync("cat", [file], { maxBuffer: 2 ** 26 }).includes(text),
  );

/** Opens a folder in a new process, replays the turn, and gives what that printed. */
async function tryFolder(data, before = "") {
  const { stdout, stderr } = await launchHost(`${before}
    try {
      const service = await replyonce.openService({ data: ${JSON.stringify(data)} });
      const { replayed } = await replyonce.createClient(service).strict.endOfTurn(${JSON.stringify(turn)});
      await service.close();
      console.log(replayed ? "replayed" : "stored");
    } catch (error) {
      console.log(error.message);
    }`).finished;
  return stdout.trim() + stderr;
}

async function usedFolder() {
  const data = folderForTest();
  expect(await tryFolder(data)).toBe("stored");
  return data;
}

test("every file is private, even in an open folder that an earlier version wrote", async () => {
  const data = folderForTest();
  cpSync(packagePath("test/store/released/0.2.0.db"), databaseFile(data));
  writeFileSync(join(data, "key"), "made-up-key-from-a-backup-01");
  for (const path of [data, ...filesIn(data)]) chmodSync(path, 0o755);
  const { service, hooks } = await embeddedForTest({ data, port: 0 });
  await hooks.endOfTurn(turn);
  await service.inbox.put("k", { id: 1, chat: 7, text: "Open?" });
  expect(filesIn(data)).toHaveLength(6);
  expect(filesIn(data).filter((file) => statSync(file).mode & 0o077)).toEqual([]);
});

describe("erased text leaves the file and its log", () => {
  const long = { ...turn, text: `${"It is a long story. ".repeat(900)}${ANSWER}` };

  test("in a host's process", async () => {
    const { data, client, hooks } = await embeddedForTest();
    const [{ id }] = (await hooks.endOfTurn(long)).deliveries;
    await hooks.receipts({ session: "s", id, state: "delivered" });
    expect(filesWith(data, "long story")).not.toEqual([]);
    await client.erase({ session: "s" });
    expect(filesWith(data, "long story")).toEqual([]);
  });

  test("as soon as a reader that held it back has finished", async () => {
    const { data, client, hooks } = await embeddedForTest();
    await hooks.endOfTurn(long);
    const reader = new Libsql(databaseFile(data));
    onTestFinished(() => reader.close());
    reader.exec("begin; select count(*) from sessions");
    await client.erase({ session: "s" });
    expect(filesWith(data, "long story")).not.toEqual([]);
    reader.exec("commit");
    await expect.poll(() => filesWith(data, "long story")).toEqual([]);
  });
});

describe("a fault is named, and loses nothing", () => {
  test.runIf(process.platform === "linux")(
    "a disk that fills, or is full at the start",
    async () => {
      const limit = (bytes) => `(await import("node:child_process"))
      .execFileSync("prlimit", ["--pid=" + process.pid, "--fsize=${bytes}:"]);`;
      const data = folderForTest();
      for (const bytes of [0, 1_000, 100_000]) {
        expect(await tryFolder(data, limit(bytes))).toMatch(/^The data.*disk.* full/i);
      }
      expect(await tryFolder(data)).toBe("stored");

      const next = JSON.stringify({ ...turn, round: "2", text: "And it opens at 8." });
      const host = launchHost(`
      const service = await replyonce.openService({ data: ${JSON.stringify(data)} });
      const client = replyonce.createClient({ ...service, retries: 0, onWarning: (w) => console.log(w.message) });
      ${limit(0)}
      const { degraded, deliveries } = await client.endOfTurn(${next});
      ${limit("unlimited")}
      console.log(degraded, deliveries[0].text, await client.flush());`);
      expect((await host.finished).stdout).toMatch(
        /disk.* full.*\ntrue And it opens at 8. true\n$/s,
      );
      const { messages } = await (await embeddedForTest({ data })).read.messages({ session: "s" });
      expect(textsOf({ deliveries: messages })).toEqual([ANSWER, "And it opens at 8."]);
    },
  );

  test("a folder or a database that is read-only", async () => {
    const data = await usedFolder();
    // Root may write anywhere.
    const NOBODY = 65_534;
    const isRoot = process.getuid() === 0;
    const paths = [data, join(data, "inbox"), ...filesIn(data)];
    if (isRoot) for (const path of paths) chownSync(path, NOBODY, NOBODY);
    const asUser = isRoot ? `process.setuid(${NOBODY});` : "";

    chmodSync(data, 0o500);
    expect(await tryFolder(data, asUser)).toMatch(/^The data folder .* cannot be written \(EACCES/);
    chmodSync(data, 0o700);
    chmodSync(databaseFile(data), 0o400);
    expect(await tryFolder(data, asUser)).toMatch(/replyonce.db cannot be opened: it is read-only/);
    chmodSync(databaseFile(data), 0o600);
    expect(await tryFolder(data, asUser)).toBe("replayed");
  });

  test.each([
    ["its start overwritten", (whole) => Buffer.from(whole).fill("x", 0, 200)],
    ["its end cut off", (whole) => whole.subarray(0, whole.length / 2)],
    ["its tables overwritten", (whole) => Buffer.from(whole).fill("x", 4096)],
  ])("a file with %s", async (_name, damage) => {
    const data = await usedFolder();
    const whole = readFileSync(databaseFile(data));
    writeFileSync(databaseFile(data), damage(whole));
    expect(await tryFolder(data)).toMatch(/is damaged.*Restore a backup/);
    expect((await replyonce(["sessions", "--data", data])).stderr).toMatch(/is damaged/);
    expect(readFileSync(databaseFile(data)).equals(damage(whole))).toBe(true);
    writeFileSync(databaseFile(data), whole);
    expect(await tryFolder(data)).toBe("replayed");
  });

  test("a database from a later version", async () => {
    const data = await usedFolder();
    const db = new Libsql(databaseFile(data));
    onTestFinished(() => db.close());
    db.exec("insert into __drizzle_migrations (hash, created_at) values ('later', 9e12)");
    const later = /a later version of replyonce wrote it/;
    expect(await tryFolder(data)).toMatch(later);
    for (const words of [["serve", "--port", "0"], ["migrate"], ["attention"]]) {
      const { code, stderr } = await replyonce([...words, "--data", data]);
      expect([code, stderr]).toEqual([1, expect.stringMatching(later)]);
    }
    db.exec("delete from __drizzle_migrations where hash = 'later'");
    expect(await tryFolder(data)).toBe("replayed");
  });
});
