import { expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { ANSWER, CHAT, FINDINGS, OPS } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import { button, entry, focusedText, inspectorForFile, tabTo } from "./page.ts";

const { service, open } = await inspectorForFile();

const confirm = (page) => button(page.getByRole("dialog"), "Release").click();
const notice = (page) => () => page.locator(".notice").textContent();

/** The dialog is open on a private text for the chat. */
async function aboutToRelease() {
  const { session, end } = sessionOn(service);
  await end(1, ANSWER, { policy: { bareText: "private" } });
  const page = await open({ session });
  await button(page, "Release").click();
  return { session, page };
}

const outbox = async (session) =>
  (await service.hook("outbox", { session, olderThanSeconds: 0 })).deliveries;

test("by keyboard alone: open a session, follow the evidence, and release a text", async () => {
  const session = "keyboard";
  const sent = [{ id: "m1", to: CHAT, text: "The build passed on all 12 targets." }];
  await service.hook("end-of-turn", {
    session,
    round: 1,
    origin: CHAT,
    sent,
    text: "Sent the answer.",
  });
  const page = await open();
  await page.locator(".sessions").getByRole("link", { name: session }).waitFor();
  await tabTo(page, session);
  await page.keyboard.press("Enter");
  await page.getByText("note to itself").waitFor();

  await tabTo(page, "Message 1");
  await page.keyboard.press("Enter");
  await expect.poll(() => focusedText(page)).toMatch(/^Delivered.*12 targets/);

  await tabTo(page, "Release");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByText("when a host next polls the outbox").waitFor();
  await page.keyboard.press("Escape");
  expect(await focusedText(page)).toBe("Release");
  expect(await outbox(session)).toEqual([]);

  await page.keyboard.press("Enter");
  await tabTo(page, "Release");
  await page.keyboard.press("Enter");
  await expect.poll(() => focusedText(page)).toMatch(/^Pending.*Released.*Sent the answer\./);
  expect(await button(page, "Release").count()).toBe(0);
  expect(await outbox(session)).toMatchObject([{ text: "Sent the answer.", to: CHAT }]);
});

test("a text with no route asks for one, and a failed release loses nothing typed", async () => {
  const session = "no-route";
  await service.hook("end-of-turn", { session, round: 1, text: "The disk is 91% full." });
  const page = await open({ session });
  // The route is set well ahead, so that it is in force by the time of the first release.
  await page.route("**/v1/release", (route) => route.abort(), { times: 1 });
  await button(page, "Release").click();
  await page.getByLabel("Channel type").fill("Slack");
  await page.getByLabel("Platform id").fill("  ");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").textContent()).toBe(
    "Enter the platform id, which is the chat's id on that channel.",
  );
  await page.getByLabel("Platform id").fill(" C1 ");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").getByText("cannot be reached").waitFor();

  await page.keyboard.press("Enter");
  await page.getByText("Was withheld").waitFor();
  const routes = (await outbox(session)).map(({ to }) => to);
  expect(routes).toEqual([{ channelType: "slack", platformId: "C1" }]);
});

test("a released text goes through a host's outbox to the chat, once, and shows as delivered", async () => {
  const client = createClient({ url: service.url, key: service.keys.bearer, timeoutMs: 30_000 });
  const session = "through-a-host";
  const chat = [];
  const send = async ({ to, text }) => ({ platformMessageId: chat.push({ to, text }) });
  const runModel = async () => `<message to="on-call">${ANSWER}</message>`;
  await client.runRound({ session, origin: CHAT, destinations: { user: CHAT }, send, runModel });
  expect(chat).toEqual([]);

  const page = await open();
  const item = page.locator(".attention").getByRole("link", { name: session });
  await item.click();
  await button(page, "Release").click();
  await page.getByLabel("Channel type").fill(OPS.channelType);
  await page.getByLabel("Platform id").fill(OPS.platformId);
  await confirm(page);
  await entry(page, "Pending").waitFor();

  for (const _poll of [1, 2]) await client.drainOutbox({ session, olderThanSeconds: 0, send });
  expect(chat).toEqual([{ to: OPS, text: ANSWER }]);
  await button(page, "Refresh").click();
  expect(await entry(page, /^Delivered/).textContent()).toContain(ANSWER);
  await page.getByRole("link", { name: "Sessions" }).click();
  await page.locator(".attention .rows").waitFor({ state: "attached" });
  expect(await item.count()).toBe(0);
});

test("a silence that was believed on a related reply is called a judgement, and can be overruled", async () => {
  const { session, spawn, send, complete, end } = sessionOn(service);
  await spawn("import");
  await complete("import", FINDINGS);
  await send("m", "The import finished, with 4,210 invoices loaded.");
  await end(1, "NO_REPLY", { announces: ["import"] });

  const page = await open({ session });
  const judged = entry(page, "Judged to be told");
  expect(await judged.textContent()).toMatch(/That can be wrong\..*Rule [a-z-]+: [A-Z]/);
  await button(judged, "Release the findings").click();
  await page.getByText("It will go to telegram 501.").waitFor();
  await confirm(page);
  await page.getByText("These findings were released as").waitFor();
  expect(await button(page, "Release the findings").count()).toBe(0);
  expect(await outbox(session)).toMatchObject([{ id: "m" }, { text: FINDINGS, to: CHAT }]);
});

test("a slow release cannot be made to look cancelled", async () => {
  const { session, page } = await aboutToRelease();
  const held = new Promise((resolve) => page.route("**/v1/release", resolve));
  await confirm(page);
  const request = await held;
  expect(await button(page, "Cancel").isDisabled()).toBe(true);
  for (const _press of [1, 2, 3]) await page.keyboard.press("Escape");
  await page.getByRole("dialog").getByText("too late to cancel").waitFor();

  await request.continue();
  await page.getByText("Was withheld").waitFor();
  await expect.poll(notice(page)).toBe("Released as message 1, to telegram 501.");
  expect(await outbox(session)).toHaveLength(1);
});

test("a release is reported as done even where the reload after it fails", async () => {
  const { page } = await aboutToRelease();
  await page.route("**/v1/timeline?*", (route) => route.abort());
  await confirm(page);
  await expect.poll(notice(page)).toMatch(/^Released as message 1.* out of date, so press Refresh/);
  expect(await page.getByRole("dialog").count()).toBe(0);
});

test("a 502 that hides a release is explained, and closing the dialog shows the truth", async () => {
  const { page } = await aboutToRelease();
  await page.route("**/v1/release", async (route) => {
    await route.fetch();
    await route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" });
  });
  await confirm(page);
  expect(await page.getByRole("alert").textContent()).toMatch(
    /^A proxy or gateway answered .* HTTP 502\..* may have been released all the same/,
  );
  await button(page, "Close").click();
  await page.getByText("Was withheld").waitFor();
});

test.each([
  ["another chat", CHAT, "Someone had already released this text, to another chat."],
  ["the same chat", OPS, "It had already been released as message 1, to slack C07."],
])("a text that someone else has released to %s is not sent again", async (_name, to, words) => {
  const { session, hook } = sessionOn(service);
  const { withheld } = await hook("end-of-turn", { round: 1, text: ANSWER });
  const page = await open({ session });
  await button(page, "Release").click();
  await hook("release", { id: withheld[0].id, to });
  await page.getByLabel("Channel type").fill(OPS.channelType);
  await page.getByLabel("Platform id").fill(OPS.platformId);
  await confirm(page);
  await page.getByText("Was withheld").waitFor();
  await expect.poll(notice(page)).toContain(words);
  expect(await outbox(session)).toMatchObject([{ to }]);
});
