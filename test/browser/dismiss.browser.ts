import { expect, test } from "vitest";
import { ANSWER, block, CHAT } from "../support/samples.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";
import { button, inspectorForFile, overflow, PHONE } from "./page.ts";

const { open } = await inspectorForFile();

const item = (page, session) => page.locator(".attention li", { hasText: session });
const listed = (page) => page.locator(".attention li.listed");
const counts = (page) => () =>
  page.getByRole("group", { name: "Kind" }).getByRole("button").allTextContents();
const sessionsListed = async (on) => (await on.read("attention")).items.map((one) => one.session);

/** A service of the test's own, with a send in this state in each of these sessions. */
async function withSends(names, state = "failed") {
  const on = await serviceForTest();
  for (const session of names) {
    const sent = [{ id: "m", to: CHAT, text: ANSWER, state }];
    await sessionOn(on, { session }).end(1, "", { sent });
  }
  return on;
}

test.each([
  ["a desktop", undefined],
  ["a phone", PHONE],
])("on %s, a double click dismisses one item, and no row moves", async (_name, viewport) => {
  const on = await withSends(["first", "second", "third"]);
  const page = await open({ on, viewport });
  const dismiss = button(item(page, "third"), "Dismiss");
  await dismiss.scrollIntoViewIfNeeded();
  const before = await item(page, "second").boundingBox();
  const { x, y } = await dismiss.boundingBox();
  await page.mouse.move(x + 20, y + 15);
  // The answer comes between the two clicks, as it does on a fast network.
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await page.getByText("2 items").waitFor();
  }
  expect(await item(page, "second").boundingBox()).toEqual(before);
  expect(await item(page, "third").locator("button").getAttribute("aria-disabled")).toBeNull();
  expect(await sessionsListed(on)).toEqual(["second", "first"]);
  expect(await overflow(page)).toBe(0);
});

test("a dismissal can be undone, leaves a record, and does not move its session", async () => {
  const on = await withSends(["older", "newer"]);
  const { items } = await on.read("attention");
  const page = await open({ on });
  await button(item(page, "older"), "Dismiss").click();
  await button(item(page, "older"), "Undo").click();
  await button(item(page, "older"), "Dismiss").waitFor();
  expect((await on.read("attention")).items).toEqual(items);

  await button(item(page, "older"), "Dismiss").click();
  await page.getByText("1 item", { exact: true }).waitFor();
  await expect
    .poll(() => page.locator(".sessions .title").allTextContents())
    .toEqual(["newer", "older"]);
  await item(page, "older").getByRole("link").click();
  await page.getByText(/It was dismissed from the attention list on .*\d:\d\d/).waitFor();
  // The user has no more than before.
  expect(await page.locator(".round > header .badge").textContent()).toBe("Not delivered");
});

test("a send in doubt that has failed since it was shown stays listed", async () => {
  const on = await withSends(["doubted"], "unknown");
  const page = await open({ on });
  await page.getByText("Look in the chat").waitFor();
  await on.hook("receipts", { session: "doubted", id: "m", state: "failed" });
  await button(page, "Dismiss").click();
  await page.getByText("Not dismissed: it has changed").waitFor();
  expect(await listed(page).locator(".badge").textContent()).toBe("Send failed");
  expect(await sessionsListed(on)).toEqual(["doubted"]);

  await button(page, "Dismiss").click();
  await button(page, "Undo").waitFor();
  expect(await sessionsListed(on)).toEqual([]);
});

test("Undo does not list a send that has arrived meanwhile", async () => {
  const on = await withSends(["late"]);
  const page = await open({ on });
  await button(page, "Dismiss").click();
  await button(page, "Undo").waitFor();
  await on.hook("receipts", { session: "late", id: "m", state: "delivered" });
  await button(page, "Undo").click();
  await page.getByText("No longer listed").waitFor();
  expect(await sessionsListed(on)).toEqual([]);
});

test("of 30 items, dismissing the 10 shown brings the next, with a count and a filter", async () => {
  const on = await withSends(Array.from({ length: 18 }, (_, n) => `failed-${n}`));
  for (let n = 0; n < 12; n++) {
    await sessionOn(on, { session: `kept-${n}` }).end(1, block("nobody", ANSWER));
  }
  const page = await open({ on });
  await expect.poll(counts(page)).toEqual(["All 30", "Send failed 18", "Text withheld 12"]);
  for (let n = 0; n < 10; n++)
    await button(page.locator(".attention li").nth(n), "Dismiss").click();
  await expect.poll(counts(page)).toEqual(["All 20", "Send failed 18", "Text withheld 2"]);
  await expect
    .poll(() => listed(page).locator(".title .name").allTextContents())
    .toEqual((await sessionsListed(on)).slice(0, 10));

  const names = () => page.locator(".attention .title .name").allTextContents();
  await button(page, "Text withheld 2").click();
  await expect.poll(names).toEqual(["kept-1", "kept-0"]);
  await page.reload();
  await expect.poll(names).toEqual(["kept-1", "kept-0"]);
  await button(page, "Send failed 18").click();
  await button(page, "Show more items").click();
  await expect.poll(async () => (await names()).length).toBe(18);
});
