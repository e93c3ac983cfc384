import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderInbox } from "../../../src/client/bot/folder-inbox.ts";
import { scratchFolder } from "../../support/service.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn, until } from "./setup.ts";

const service = await serviceForFile();

function newInbox() {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return { folder, inbox: folderInbox(folder) };
}

test("what a crash left of a message is removed at the next start", async () => {
  const { folder, inbox } = newInbox();
  writeFileSync(join(folder, "0a.message.1b.partial"), '{"message":{"text":"My PIN is');
  expect([await inbox.list(), readdirSync(folder)]).toEqual([[], []]);
});

test("a process that starts costs no message that another is storing", async () => {
  const { folder, inbox } = newInbox();
  const ids = Array.from({ length: 20 }, (_, id) => BigInt(id));
  const puts = ids.map((id) => inbox.put(`key-${id}`, { id, chat: 1, text: "Hello" }));
  await Promise.all([...puts, folderInbox(folder).list()]);
  expect((await inbox.list()).map(({ id }) => id).sort()).toEqual(ids.map(String).sort());
});

test("a notification whose process dies is sent by the next one", async () => {
  const room = chatOn(service);
  const { folder, inbox } = newInbox();
  const first = room.startMortal((die) => ({ respond: die, inbox }));
  void first.notify({ id: 1, chat: room.chat, prompt: "Write the digest." });
  await first.died();
  await until(() => expect(readdirSync(folder).join()).toMatch(/\.message$/));
  await room.start((turn) => `${turn.messages.length}: ${turn.prompt}`, { inbox }).idle();
  expect(room.texts()).toEqual(["0: Write the digest."]);
  expect([await room.listed(), readdirSync(folder)]).toEqual([[], []]);
});

test("a turn may wait for a notification to its own chat, which follows its answer", async () => {
  const room = chatOn(service);
  const alert = { id: 1, chat: room.chat, text: "We close at five." };
  const bot = room.start(() => bot.notify(alert).then(() => ANSWER), { inbox: newInbox().inbox });
  await bot.say(1);
  await bot.idle();
  expect(room.texts()).toEqual([ANSWER, alert.text]);
});
