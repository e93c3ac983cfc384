import { afterAll, expect, onTestFinished } from "vitest";
import { serviceForFile } from "../support/suite.ts";
import { launchChromium } from "./chromium.ts";

export const PHONE = { width: 320, height: 640 };

/** One service and one browser for a whole test file. `open` gives a fresh tab that is signed in. */
export async function inspectorForFile() {
  const [service, browser] = await Promise.all([serviceForFile(), launchChromium()]);
  afterAll(() => browser.close());
  return {
    service,
    open: ({ on = service, ...options } = {}) => openInspector(browser, on, options),
  };
}

/** At the test's end, the page must have kept to its origin and its policy. */
async function openInspector(browser, service, options) {
  const { session, key = service.keys.bearer, otherSites = [], ...device } = options;
  const context = await browser.newContext({ locale: "en-US", ...device });
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  const urls: string[] = [];
  const faults: string[] = [];
  context.on("request", (request) => urls.push(request.url()));
  page.on("framenavigated", (frame) => urls.push(frame.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => {
    // Chromium logs every refusal by the service. Anything else is a breach of the policy.
    if (!line.text().startsWith("Failed to load resource")) faults.push(line.text());
  });

  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
    expect([...new Set(urls.map((url) => new URL(url).origin))]).toEqual([
      service.url,
      ...otherSites,
    ]);
    const keys: string[] = Object.values(service.keys);
    const holdsKey = (url) => keys.some((key) => decodeURIComponent(url).includes(key));
    expect(urls.filter(holdsKey)).toEqual([]);
  });

  await page.goto(`${service.url}/${session ? `#${new URLSearchParams({ session })}` : ""}`);
  if (key) await signIn(page, key);
  return page;
}

export async function signIn(page, key) {
  await page.getByLabel("Key").fill(key);
  await page.keyboard.press("Enter");
}

export function focusedText(page) {
  return page.evaluate(() => document.activeElement.textContent);
}

export function overflow(page) {
  return page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** The timeline's entries that have this text. */
export const entry = (page, hasText) => page.locator(".round li", { hasText });

/** Whether all of it is in the window, and no header lies over its middle. */
export function isInView(locator) {
  return locator.evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const uppermost = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && element.contains(uppermost);
  });
}

export async function tabTo(page, text, limit = 30) {
  for (let presses = 0; presses < limit; presses++) {
    await page.keyboard.press("Tab");
    const isOnPage = await page.evaluate(() => document.activeElement !== document.body);
    if (isOnPage && (await focusedText(page)).startsWith(text)) return;
  }
  throw new Error(`The keyboard does not reach "${text}" in ${limit} presses.`);
}
