// What the migrations work out from a 0.1.0 database, in cases that the first fixture lacks.
import { copyFileSync, rmSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { databaseFile } from "../../../src/local/folder.ts";
import { CHAT, FINDINGS, OPS } from "../../support/samples.ts";
import { scratchFolder, startService } from "../../support/service.ts";
import { sessionOn } from "../../support/suite.ts";
import { badDay } from "./bad-day.ts";

const data = scratchFolder();
copyFileSync("test/store/migration/format-1.db", databaseFile(data));
const service = await startService({ data });
afterAll(async () => {
  await service.stop();
  rmSync(data, { recursive: true });
});
const open = (session) => sessionOn(service, { session });

test("whatever a user may be missing is on the attention list", async () => {
  const { items } = await service.read("attention");
  expect(items.map(({ session, kind }) => `${session} ${kind}`).sort()).toEqual([
    "abandoned abandoned",
    "died unanswered",
    "misaddressed withheld",
    "re-run failed",
  ]);
});

test("sessions are found by the chats that they used", async () => {
  const { sessions } = await service.read("sessions", { chat: OPS.platformId });
  const chats = Object.fromEntries(sessions.map((one) => [one.session, one.chats]));
  expect(chats).toEqual({ misaddressed: [OPS], "two-chats": [CHAT, OPS] });
});

test("a hold whose round died is found across the tenant", async () => {
  const { announces } = await service.hook("outbox", {});
  expect(announces).toMatchObject([{ session: "died", runs: ["c"], origin: CHAT }]);
});

test("a stored call is still a replay, also one that left a `sent` state out", async () => {
  for (const [hook, body] of badDay["two-chats"]) {
    expect((await open("two-chats").hook(hook, body)).replayed).toBe(true);
  }
});

test("an inbound id is handled only in the chat that was answered", async () => {
  const { start, end } = open("two-chats");
  expect((await start("a", { inbound: 5, origin: OPS })).inboundState).toBe("retry");
  await end("a", "");
  expect((await start("b", { inbound: 5 })).inboundState).toBe("handled");
});

test("an answer that failed no longer counts for the re-run that had copied it", async () => {
  const again = await open("re-run").start("third", { inbound: 5 });
  expect(again).toMatchObject({ inboundState: "retry", alreadyAnswered: false });
});

test("a resumed run's next result is not told by the reply to its last", async () => {
  const announce = await open("resumed").complete("c", FINDINGS, { completion: 2 });
  expect(announce.action).toBe("announce");
});
