import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { ANSWER, NOTE, times } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import { button, focusedText, inspectorForFile, isInView, signIn } from "./page.ts";

const { service, open } = await inspectorForFile();
const { keys } = service;

const back = (page) => page.evaluate(() => history.back());
const rows = (page) => page.locator(".sessions a");

async function anotherSite() {
  const server = createServer((_request, response) => response.end("Another site"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function sessionWithNote(session) {
  const { send, end } = sessionOn(service, { session });
  await send("m", ANSWER, { role: "final" });
  await end(1, NOTE);
  return session;
}

test("a page that comes out of the back/forward cache after a sign-out asks for the key", async () => {
  const site = await anotherSite();
  const page = await open({ session: await sessionWithNote("cached"), otherSites: [site] });
  await button(page, "Release").click();
  await page.evaluate(() => {
    window.isTheFirstPage = true;
  });
  await page.goto(site);
  await page.goto(service.url);
  await button(page, "Sign out").click();

  // Playwright loses a page that comes out of this cache, so the browser is asked directly.
  const browser = await page.context().newCDPSession(page);
  const { entries, currentIndex } = await browser.send("Page.getNavigationHistory");
  const evaluate = async (expression) =>
    (await browser.send("Runtime.evaluate", { expression })).result.value;
  await browser.send("Page.navigateToHistoryEntry", { entryId: entries[currentIndex - 1].id });
  await expect.poll(() => evaluate("document.body.textContent")).toBe("Another site");
  await browser.send("Page.navigateToHistoryEntry", { entryId: entries[currentIndex - 2].id });
  await expect.poll(() => evaluate("window.isTheFirstPage")).toBe(true);
  await expect.poll(() => evaluate("document.body.textContent")).toContain("Sign in");
  expect(await evaluate("document.body.textContent + location.hash")).not.toMatch(
    /pharmacy|Release|cached/,
  );
});

test("the next tenant to sign in sees its own overview, also on going back", async () => {
  const page = await open({ session: await sessionWithNote("acme-only") });
  await page.getByRole("link", { name: "Message 1" }).click();
  await button(page, "Sign out").click();
  await signIn(page, keys.other);
  for (const step of [() => {}, back]) {
    await step(page);
    await page.getByText("No sessions yet").waitFor();
    await expect
      .poll(() => page.evaluate(() => location.hash + document.body.textContent))
      .not.toContain("acme");
  }
});

test("Back, Refresh, a reload and the Sessions link keep a row of the third page and the period", async () => {
  await times(80, (n) => service.hook("spawn", { session: `s${n}`, run: "r" }));
  const page = await open();
  await button(page, "7 days").click();
  for (const shown of [25, 50]) {
    await button(page, "Show more sessions").click();
    await rows(page).nth(shown).waitFor();
  }
  const name = await rows(page).nth(59).locator(".title").textContent();
  const row = rows(page).filter({ has: page.getByText(name, { exact: true }) });
  async function expectSamePlace() {
    await expect.poll(() => isInView(row)).toBe(true);
    expect(await button(page, "7 days").getAttribute("aria-pressed")).toBe("true");
  }

  for (const comeBack of [back, () => page.getByRole("link", { name: "Sessions" }).click()]) {
    await row.click();
    await page.getByText("Subagent started").waitFor();
    await comeBack(page);
    await expectSamePlace();
    expect(await focusedText(page)).toContain(name);
  }
  await button(page, "Refresh").click();
  await expectSamePlace();
  await page.reload();
  await expectSamePlace();
});

test("sessions that get a call while the list is being paged are listed, once each", async () => {
  const call = (session, run) => service.hook("spawn", { session, run }, keys.other);
  for (let n = 1; n <= 27; n++) await call(n, "first");
  const page = await open({ key: keys.other });
  await rows(page).nth(24).waitFor();
  await call(1, "not yet listed");
  await call(27, "listed already");

  await button(page, "Show more sessions").click();
  await button(page, "Show more sessions").waitFor({ state: "detached" });
  const names = await rows(page).locator(".title").allTextContents();
  expect(names.map(Number).sort((a, b) => a - b)).toEqual(await times(27, (n) => n + 1));
  expect(await focusedText(page)).toBe(await rows(page).nth(25).textContent());
});
