// What the page says that a user has, and what it says before a release.
import { expect, test } from "vitest";
import { ANSWER, block, CHAT, FINDINGS, OPS, OTHER_FINDINGS } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import { button, entry, focusedText, inspectorForFile } from "./page.ts";

const { service, open } = await inspectorForFile();

const TRACE = "TypeError: rows is undefined\n    at load (import.js:41:7)";
const outcome = (page) => () => page.locator(".round > header .badge").first().textContent();
const cautions = (page) => page.getByRole("dialog").locator(".warning").allTextContents();
const chatter = (length) => Array.from({ length }, (_, id) => ({ id, to: OPS, text: `${id}` }));

test("a round with one reply delivered and one failed is not called answered", async () => {
  const { session, start, send, end, hook } = sessionOn(service);
  await start(1);
  await send("first", ANSWER);
  await send("second", OTHER_FINDINGS);
  await end(1, "");
  await hook("receipts", { id: "first", state: "delivered" });
  const page = await open({ session });
  await expect.poll(outcome(page)).toBe("Answered");
  async function expectAfter(state, label) {
    await hook("receipts", { id: "second", state });
    await button(page, "Refresh").click();
    await expect.poll(outcome(page)).toBe(label);
  }

  await expectAfter("unknown", "Delivery in doubt");
  await expectAfter("failed", "Partly delivered");
  await page.getByText("The user is missing").getByRole("link", { name: "message 2" }).click();
  await expect.poll(() => focusedText(page)).toMatch(/^Failed.*Mooring/);
  await expectAfter("retry", "Still sending");
  await expectAfter("delivered", "Answered");
  expect(await page.locator(".warning").count()).toBe(0);
});

test("a round whose second text had nowhere to go shows that, and then that it was released", async () => {
  const { session, end } = sessionOn(service);
  await end(1, block("chat", ANSWER) + block("nobody", OTHER_FINDINGS));
  const page = await open({ session });
  await expect.poll(outcome(page)).toBe("Partly delivered");

  await button(page, "Release").click();
  await page.getByLabel("Channel type").fill("Agent");
  await page.getByLabel("Platform id").fill("planner");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").textContent()).toBe(
    'The channel type is "agent", which reaches another agent and no user.',
  );
  await page.getByLabel("Channel type").fill("slack");
  await page.keyboard.press("Enter");
  await expect.poll(outcome(page)).toBe("Still sending");
});

test("a release asks again if the same text has been sent since the page was read", async () => {
  const { session, end, send, rows } = sessionOn(service);
  await end(1, ANSWER, { policy: { bareText: "private" } });
  const page = await open({ session });
  await button(page, "Release").click();
  await send("since", ANSWER);
  await button(page.getByRole("dialog"), "Release").click();
  await page
    .getByRole("alert")
    .getByText("Message 1 (id since) has made this good since")
    .waitFor();
  expect(await focusedText(page)).toBe("Cancel");
  expect(await rows()).toHaveLength(1);

  await button(page, "Send a second copy").click();
  await page.getByText("Was withheld").waitFor();
  expect(await rows()).toMatchObject([{ id: "since" }, { source: "release", to: CHAT }]);
});

test("a message that failed and then arrived keeps no warning", async () => {
  const { session, spawn, send, complete, hook } = sessionOn(service);
  await spawn("import");
  await send("m", FINDINGS);
  await complete("import", FINDINGS);
  await hook("receipts", { id: "m", state: "failed", error: "Bad Gateway" });
  await hook("receipts", { id: "m", state: "delivered" });
  const page = await open({ session });
  expect(await entry(page, /^Delivered/).textContent()).toContain("It failed at first");
  expect(await page.locator(".warning").count()).toBe(0);
});

test("a superseded failure is not offered without a caution", async () => {
  const { session, spawn, complete } = sessionOn(service);
  await spawn("first", { label: "Import" });
  await complete("first", TRACE, { status: "error" });
  await spawn("second", { label: "Import", replaces: "first" });
  const page = await open({ session });
  const expected = [
    expect.stringContaining("out of date"),
    expect.stringContaining("was not written for the user"),
  ];
  await entry(page, "Superseded").waitFor();
  expect(await entry(page, "Superseded").locator(".warning").allTextContents()).toEqual(expected);
  await page.getByText("It is a retry of Import (first).").waitFor();
  await button(page, "Release the findings").click();
  expect(await cautions(page)).toEqual(expected);
  await button(page, "Release anyway").waitFor();
});

test("a nested subagent's result is not offered without a caution", async () => {
  const { session, spawn, complete } = sessionOn(service);
  await spawn("parent");
  await spawn("child", { parent: "parent" });
  await complete("child", FINDINGS);
  await complete("parent", OTHER_FINDINGS);
  const page = await open({ session });
  const passed = entry(page, "Passed to its parent");
  expect(await passed.locator(".warning").textContent()).toContain("and not for the user");
  await button(passed, "Release the findings").click();
  expect(await cautions(page)).toEqual([expect.stringContaining("for another agent")]);
});

test("a run that began on an earlier page has its label, and its missed deadline a time", async () => {
  const { session, spawn, end, hook, read } = sessionOn(service);
  await spawn("run-7f3a", { label: "Visa rules", deadlineSeconds: 0.001 });
  const [{ deadlineAt }] = (await read("timeline")).entries;
  await end(1, "", { sent: chatter(150) });
  await hook("outbox");
  const page = await open({ session });
  await page.getByText("of 15").waitFor();
  const missed = entry(page, "missed its deadline");
  expect(await missed.locator("header .name").textContent()).toBe("Visa rules");
  expect(await missed.locator(".remark time").getAttribute("datetime")).toBe(deadlineAt);
  expect(await page.getByText("Subagent started").count()).toBe(0);
});

test("a run whose lease lapsed is not said to have timed out", async () => {
  const { session, spawn, hook } = sessionOn(service);
  await spawn("c", { leaseSeconds: 0.001, deadlineSeconds: 600 });
  await expect.poll(async () => (await hook("outbox")).announces).toHaveLength(1);
  const page = await open({ session });
  const said = await entry(page, "was lost with its host").textContent();
  expect(said).toContain("taken as failed");
  expect(said).not.toMatch(/deadline|timed out/);
});

test.each([
  ["another agent", { channelType: "agent", platformId: "planner" }, "for another agent"],
  ["no chat", null, "may not have been written for the user"],
])("a text for %s is not sent to a user without a caution", async (_name, origin, caution) => {
  const { session, end } = sessionOn(service);
  await end(1, FINDINGS, { origin });
  const page = await open({ session });
  await page.getByRole("button", { name: /^Release/ }).click();
  expect(await cautions(page)).toEqual([expect.stringContaining(caution)]);
});

test("a split message that broke off is partly delivered, and its untried part is missing", async () => {
  const { session, start, send, end, hook } = sessionOn(service);
  const sender = { id: "replica" };
  await start(1);
  const text = [ANSWER, ANSWER.replace("pharmacy", "bakery"), "Both take cards."].join("\n\n");
  let answer = await send("m", text, { sender, policy: { maxLength: ANSWER.length } });
  for (const state of ["delivered", "failed"]) {
    const [row] = answer.next;
    answer = await hook("receipts", { id: row.id, try: row.try, state, sender });
  }
  await end(1, "");
  const page = await open({ session });
  await expect.poll(outcome(page)).toBe("Partly delivered");
  const untried = entry(page, "Both take cards.");
  expect(await untried.textContent()).toMatch(/^Failed.*an earlier part.*Send again$/);
});
