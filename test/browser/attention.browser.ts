import { expect, test } from "vitest";
import { ANSWER, CHAT, FINDINGS, OPS } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import { button, focusedText, inspectorForFile, isInView } from "./page.ts";

const { service, open } = await inspectorForFile();

const item = (page, session) => page.locator(".attention li", { hasText: session });
const row = (page, session) => page.locator(".sessions li", { hasText: session });

async function failedSend() {
  const calls = sessionOn(service);
  await calls.end(1, "", { sent: [{ id: "m", to: CHAT, text: ANSWER, state: "failed" }] });
  return calls;
}

test("a send that was reported as failed is listed and marked, until it is confirmed", async () => {
  const { session, hook } = await failedSend();
  const page = await open();
  expect(await item(page, session).textContent()).toMatch(/^Send failed.*telegram 501/);
  expect(await row(page, session).locator(".badge").textContent()).toBe("Send failed");
  await page.getByText("Every decision").click();
  expect(await page.getByRole("row", { name: "Send failed" }).textContent()).toMatch(/\.11$/);

  await hook("receipts", { id: "m", state: "delivered" });
  await button(page, "Refresh").click();
  await page.getByText("Nothing needs attention").waitFor();
  await row(page, session).waitFor();
  expect(await row(page, session).locator(".badge").count()).toBe(0);
});

test("an item leads to its entry, however far back, and Dismiss takes it off the list", async () => {
  const { session, end } = await failedSend();
  await end(2, "", { sent: Array.from({ length: 300 }, (_, id) => ({ id, to: OPS })) });
  const page = await open();
  await item(page, session).getByRole("link").click();
  await expect.poll(() => focusedText(page)).toMatch(/^Failed.*The pharmacy/);
  expect(await isInView(page.getByText(ANSWER))).toBe(true);

  await page.evaluate(() => history.back());
  await button(item(page, session), "Dismiss").click();
  await page.getByText("0 items").waitFor();
  await row(page, session).waitFor();
  expect(await row(page, session).locator(".badge").count()).toBe(0);
  expect((await service.read("attention")).items).toEqual([]);
});

test("each kind of item says what happened, and a read key can change none", async () => {
  const { session, start, send, complete, hook } = sessionOn(service);
  await send("m", ANSWER);
  await hook("receipts", { id: "m", state: "unknown" });
  await hook("end-of-turn", { round: 1, text: "The disk is 91% full." });
  await complete("import", FINDINGS, { origin: CHAT });
  for (let poll = 0; poll < 4; poll++) await hook("outbox", { olderThanSeconds: 0 });
  await start(2, { inbound: 41, leaseSeconds: 1 });
  await expect.poll(async () => (await service.read("attention")).items.length).toBe(4);

  const changes = (page) =>
    page.getByRole("button", { name: /Release|Dismiss|Send again/ }).allTextContents();
  for (const [key, onList, inSession] of [
    [service.keys.read, [], []],
    [
      service.keys.bearer,
      Array(4).fill("Dismiss"),
      ["Send again", "Release", "Release the findings"],
    ],
  ]) {
    const page = await open({ key });
    await expect
      .poll(() => item(page, session).locator(".badge").allTextContents())
      .toEqual(["Unanswered", "Result abandoned", "Text withheld", "Send in doubt"]);
    expect(await changes(page)).toEqual(onList);
    await page.getByText("The turn never ended").click();
    await expect.poll(() => focusedText(page)).toContain("The user's message has had no answer");
    expect(await changes(page)).toEqual(inSession);
  }
});
