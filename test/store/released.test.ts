// What a released version stored must open, whole, in every later one. Never rewrite a fixture.

import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync } from "node:fs";
import Libsql from "libsql";
import { afterAll, describe, expect, test } from "vitest";
import { limits } from "../../schema/constants.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { CHAT, FINDINGS, OPS, OTHER_FINDINGS } from "../support/samples.ts";
import { keys, scratchFolder, startService } from "../support/service.ts";
import { sessionOn } from "../support/suite.ts";

const FOLDER = "test/store/released";
const names = readdirSync(FOLDER).flatMap((file) => /^(.*)\.db$/.exec(file)?.[1] ?? []);

/** A row that was left in line counts as missing once it has waited an hour, and its round says so. */
function asOfNow({ entries, ...timeline }) {
  const isOverdue = ({ inLine, at }) =>
    inLine && Date.now() - Date.parse(at) >= limits.retrySeconds * 1000;
  const overdue = entries.filter(isOverdue);
  const aged = entries.map((entry) => {
    if (overdue.includes(entry)) return { ...entry, missing: true, needsAttention: true };
    const own = overdue.filter(({ round }) => entry.type === "round" && round === entry.id);
    if (own.length === 0) return entry;
    const missing = own.map(({ id }) => ({ id, kind: "unknown" }));
    return { ...entry, missing, outcome: entry.outcome === "sending" ? "in-doubt" : entry.outcome };
  });
  return { ...timeline, entries: aged };
}

describe.each(names)("a database written by %s", async (name) => {
  const { answered, read, counts } = JSON.parse(readFileSync(`${FOLDER}/${name}.json`, "utf8"));
  const data = scratchFolder();
  copyFileSync(`${FOLDER}/${name}.db`, databaseFile(data));
  const file = new Libsql(databaseFile(data));
  const applied = file.prepare("select hash from __drizzle_migrations").pluck().all();
  file.close();
  const service = await startService({ data });
  const shop = sessionOn(service, { session: "shop" });
  afterAll(async () => {
    await service.stop();
    rmSync(data, { recursive: true });
  });

  test("has migrations that have not been edited since", () => {
    const present = readdirSync("schema/migrations")
      .filter((entry) => entry.endsWith(".sql"))
      .map((entry) =>
        createHash("sha256")
          .update(readFileSync(`schema/migrations/${entry}`))
          .digest("hex"),
      );
    expect(applied.length).toBeGreaterThan(0);
    expect(present.slice(0, applied.length)).toEqual(applied);
  });

  test("reads as it did", async () => {
    expect(await shop.read("messages")).toMatchObject(read.messages);
    expect(await shop.read("timeline")).toMatchObject(read.timeline);
    expect(await service.read("sessions")).toMatchObject(read.sessions);
    expect((await service.read("stats")).counts).toEqual(counts);
    const theirs = await sessionOn(service, { session: "shop", key: keys.other }).rows();
    expect(theirs).toMatchObject([{ text: "Theirs." }]);
  });

  test("knows its calls again", async () => {
    for (const { hook, body, answer } of answered) {
      const { state: _sinceChanged, ...first } = answer;
      expect(await service.hook(hook, body)).toMatchObject({ ...first, replayed: true });
    }
  });

  test("carries on where it stopped", async () => {
    expect(await shop.start("r3", { inbound: 41, announces: ["untold"] })).toMatchObject({
      alreadyAnswered: true,
    });
    const policy = { fallback: "findings" };
    expect((await shop.end("r3", "NO_REPLY", { policy })).deliveries).toMatchObject([
      { seq: 3, to: { ...OPS, threadId: "T1" }, text: OTHER_FINDINGS, source: "fallback" },
    ]);
    const failed = await shop.hook("receipts", { id: "m1", state: "failed" });
    expect(failed).toMatchObject({ withheld: [{ id: "m2" }, {}], announces: [{ run: "told" }] });
    expect((await shop.hook("release", { id: "m2" })).delivery).toMatchObject({
      to: CHAT,
      text: FINDINGS,
    });
  });

  test.runIf(read.fanOut)("keeps its groups, deadlines, edits and parts", async () => {
    const fanOut = sessionOn(service, { session: "fan-out" });
    expect(await fanOut.read("timeline")).toMatchObject(read.fanOut);
    expect((await fanOut.start("again", { inbound: 7 })).inboundState).toBe("handled");
    const { announces } = await fanOut.end("again", "");
    expect(announces).toMatchObject([{ run: "slow", reason: "overdue" }]);
    const { deliveries } = await fanOut.end("tell", "NO_REPLY", {
      announces: ["b"],
      policy: { fallback: "findings" },
    });
    expect(deliveries).toMatchObject([{ text: FINDINGS }, { text: OTHER_FINDINGS }]);
  });

  test.runIf(read.bot)("keeps its host, lines, drafts, topics, leases and stops", async () => {
    const bot = sessionOn(service, { session: "bot" });
    expect(await bot.read("timeline")).toMatchObject(asOfNow(read.bot));
    expect(await bot.hook("outbox")).toMatchObject({ deliveries: [], announces: [] });
    const { next, announces } = await bot.hook("outbox", { host: "shop", sender: { id: "next" } });
    expect(next).toContainEqual(expect.objectContaining({ editsPlatformMessageId: "5", try: 2 }));
    expect(announces).toMatchObject([{ run: "leased", reason: "overdue" }]);
    const alert = { origin: OPS, topic: "import", quietSeconds: limits.deadlineSeconds };
    const isRecent = Date.now() - Date.parse(read.bot.entries[0].at) < alert.quietSeconds * 1000;
    expect((await bot.end("alert again", FINDINGS, alert)).action).toBe(
      isRecent ? "silent" : "deliver",
    );
    const failure = { interrupted: true, errorText: "Sorry." };
    expect((await bot.end("down again", "", failure)).deliveries).toEqual([]);
    expect((await bot.start("late", { inbound: 8 })).inboundState).toBe("handled");
  });
});
