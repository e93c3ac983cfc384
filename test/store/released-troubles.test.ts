// Version 0.1.0 kept no attention list and no chats. Its troubled sessions must be found all the same.
import { copyFileSync, rmSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { databaseFile } from "../../src/local/folder.ts";
import { CHAT, FINDINGS, OPS } from "../support/samples.ts";
import { scratchFolder, startService } from "../support/service.ts";
import { sessionOn } from "../support/suite.ts";

const data = scratchFolder();
copyFileSync("test/store/released/troubles/0.1.0.db", databaseFile(data));
const service = await startService({ data });
afterAll(async () => {
  await service.stop();
  rmSync(data, { recursive: true });
});

const listed = async () => (await service.read("attention")).items;
const release = (on, { id }) => on.hook("release", { id, to: CHAT });
const confirm = (on, { id }) => on.hook("receipts", { id, state: "delivered" });

async function rerun(on) {
  await on.start("again", { inbound: 41 });
  await on.end("again", "It closes at nine.");
}

const troubles = [
  ["failed", { id: "m", kind: "failed", to: CHAT }, rerun],
  ["failed-in-sent", { id: "m", kind: "failed", to: CHAT }, confirm],
  ["unknown", { id: "m", kind: "unknown", to: CHAT }, confirm],
  ["unknown-destination", { kind: "withheld", reason: "unknown-destination" }, release],
  ["no-origin", { kind: "withheld", reason: "no-origin" }, release],
  ["undeliverable", { kind: "withheld", reason: "undeliverable", to: OPS }, release],
  [
    "abandoned",
    { kind: "abandoned", to: OPS },
    (on) => on.end("late", FINDINGS, { origin: OPS, announces: ["c"] }),
  ],
  ["unanswered", { id: "r", kind: "unanswered", to: CHAT }, rerun],
];

test("only the troubled sessions are listed, and each is found by its chat", async () => {
  expect((await listed()).map(({ session }) => session).sort()).toEqual(
    troubles.map(([session]) => session).sort(),
  );
  expect((await service.read("sessions", { chat: OPS.platformId })).sessions).toMatchObject([
    { session: "abandoned", chats: [OPS], attention: { abandoned: 1 } },
    { session: "undeliverable", chats: [OPS], attention: { withheld: 1 } },
  ]);
});

test.each(troubles)("%s is listed until it is made good", async (session, expected, remedy) => {
  const own = async () => (await listed()).filter((item) => item.session === session);
  const items = await own();
  expect(items).toMatchObject([expected]);
  await remedy(sessionOn(service, { session }), items[0]);
  expect(await own()).toEqual([]);
});
