// Each thing that a bot's turns can leave on the attention list, or in a timeline.
import Libsql from "libsql";
import { expect, test } from "vitest";
import { limits } from "../../schema/constants.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { ANSWER, CHAT, FINDINGS } from "../support/samples.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";
import { button, entry, inspectorForFile } from "./page.ts";

const { service, open } = await inspectorForFile();

const sender = { id: "replica" };
const PROVIDER_ERROR =
  '429 {"type":"error","error":{"type":"rate_limit_error","message":"Rate limited"}}';

/** The words of each item, and what causes it. */
const troubles = {
  async "The turn failed before it answered"({ start, end }) {
    await start(1, { inbound: 1 });
    await end(1, "", { interrupted: true });
  },
  async "The turn ended with nothing to say"({ start, end }) {
    await start(1, { inbound: 1 });
    await end(1, "");
  },
  async "The parent did not tell this result"({ spawn, complete, end }) {
    await spawn("c");
    await complete("c", FINDINGS);
    for (const attempt of [1, 2]) await end(1, "NO_REPLY", { announces: ["c"], attempt });
  },
  async "as many messages as one turn may"({ start, send }) {
    await start(1);
    for (const id of ["a", "b"]) await send(id, `${ANSWER} ${id}`, { policy: { maxMessages: 1 } });
  },
  async "as when a bot is blocked"({ spawn, complete, end, hook }) {
    await spawn("c");
    await complete("c", FINDINGS);
    for (let round = 1; round <= limits.tellings; round++) {
      const { deliveries } = await end(round, FINDINGS, { announces: ["c"] });
      await hook("receipts", { id: deliveries[0].id, state: "failed" });
    }
  },
};

test("each item says its cause, and can be dismissed and put back", async () => {
  const on = await serviceForTest();
  // One row waits in line, and one was released to a host that never polls. The Worker's clock
  // cannot be set, so they are aged in the database.
  await sessionOn(on).send("m", ANSWER, { sender });
  const unpolled = sessionOn(on, { session: "unpolled" });
  const { withheld } = await unpolled.end(1, ANSWER, { policy: { bareText: "private" } });
  await unpolled.hook("release", { id: withheld[0].id });
  const db = new Libsql(databaseFile(on.data));
  db.exec("update messages_out set attention_at = attention_at - 3600000");
  db.exec("update sessions set version = version + 1");
  db.close();
  for (const cause of Object.values(troubles)) await cause(sessionOn(on));

  const { total } = await on.read("attention");
  const page = await open({ on });
  for (const hasText of [...Object.keys(troubles), "has waited an hour", "unpolled"]) {
    const item = page.locator(".attention li", { hasText }).last();
    await button(item, "Dismiss").click();
    await page.getByText(`${total - 1} items`).waitFor();
    await button(item, "Undo").click();
    await page.getByText(`${total} items`).waitFor();
  }
});

test("Undo does not list a message that a re-run has answered since", async () => {
  const { session, start, end } = sessionOn(service);
  await start(1, { inbound: 1 });
  await end(1, "", { interrupted: true });
  const page = await open();
  const item = page.locator(".attention li", { hasText: session });
  await button(item, "Dismiss").click();
  await button(item, "Undo").waitFor();
  await start(2, { inbound: 1 });
  await end(2, ANSWER);
  await button(item, "Undo").click();
  await item.getByText("No longer listed").waitFor();
});

test("a provider's error, its apology, a draft and a muted round are told apart", async () => {
  const { session, start, send, end } = sessionOn(service);
  await start("error", { inbound: "a" });
  await end("error", PROVIDER_ERROR, { errorText: "Sorry, that failed." });
  await start("streamed", { inbound: "b" });
  await send("d", "The pharmacy on", { draft: true, sender });
  await end("streamed", ANSWER);
  for (let n = 0; n <= limits.botTurns; n++) {
    await start(n, { inbound: n, cause: "bot", origin: { ...CHAT, platformId: "bots" } });
    if (n < limits.botTurns) await end(n, "NO_REPLY", { origin: null });
  }

  const page = await open({ session });
  expect(await entry(page, "Sorry, that failed.").textContent()).toMatch(/Apology.*turn failed/);
  expect(await entry(page, "Streamed draft").textContent()).toContain("is no reply itself");
  expect(await page.locator(".round > header").last().textContent()).toMatch(/Muted.*Only bots/);
  await button(entry(page, "Model error"), "Release anyway").click();
  await page.getByRole("dialog").getByText("was not written for the user").waitFor();
});
