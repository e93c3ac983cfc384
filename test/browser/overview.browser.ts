import { expect, test } from "vitest";
import { defaultPolicy } from "../../schema/constants.ts";
import { request as endOfTurn } from "../../schema/hooks/end-of-turn.ts";
import { createBot, createClient } from "../../src/client/index.ts";
import { playDemo } from "../../src/demo/play.ts";
import { callOf } from "../../src/session/calls.ts";
import { addressOf } from "../../src/session/hash.ts";
import { SessionQueue } from "../../src/session/session.ts";
import { connect } from "../../src/store/database.ts";
import { databaseForTest } from "../support/database.ts";
import { ANSWER, CHAT, destinations } from "../support/samples.ts";
import { keys } from "../support/service.ts";
import { serviceForTest, sessionOn } from "../support/suite.ts";
import { button, inspectorForFile, overflow, PHONE, signIn } from "./page.ts";

const { service, open } = await inspectorForFile();
const { sessions } = await playDemo(createClient({ url: service.url, key: keys.bearer }));

const figures = (page) => () => page.locator(".figure").allTextContents();

test("a wrong key is refused in words, and a pasted one lasts until signing out", async () => {
  const page = await open({ key: "not-a-key" });
  await page.getByText("This key is not known.").waitFor();
  await signIn(page, "“curly”");
  await page.getByText("only ASCII").waitFor();

  await signIn(page, ` ${keys.bearer} `);
  await expect.poll(figures(page)).toEqual(["2", "1", "1"]);
  await page.reload();
  await expect.poll(figures(page)).toEqual(["2", "1", "1"]);

  await button(page, "Sign out").click();
  await page.getByLabel("Key").waitFor();
  expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
});

test("a signing key works too, and a session is found by part of its name", async () => {
  const page = await open({ key: keys.signing });
  await page.getByRole("searchbox").fill("TRAV");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.locator(".rows .title").allTextContents()).toEqual([sessions[1]]);
  await page.locator(".rows a").click();
  await page.getByText("The parent's replies already held these findings.").waitFor();
});

test("another tenant sees none of it, and is told how to get some examples", async () => {
  const page = await open({ key: keys.other, session: sessions[0] });
  await page.getByText("no session of that name").waitFor();
  await page.getByRole("link", { name: "Sessions" }).click();
  await page.getByText("npm run demo in a checkout").waitFor();
  await page.getByText("Nothing needs attention").waitFor();
  await expect.poll(figures(page)).toEqual(["0", "0", "0"]);
});

test("a failed read says so and can be tried again, and a withdrawn key signs out", async () => {
  const page = await open({ key: "" });
  await page.route("**/v1/stats?*utcOffset*", (route) => route.abort(), { times: 1 });
  await signIn(page, keys.bearer);
  await page.getByText("Could not load the counts").waitFor();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect.poll(figures(page)).toEqual(["2", "1", "1"]);

  await page.evaluate((key) => {
    const item = sessionStorage.key(0);
    sessionStorage[item] = sessionStorage[item].replace(key, "a-key-that-was-rotated-out");
  }, keys.bearer);
  await page.reload();
  await page.getByText("no longer accepts that key").waitFor();
});

test("each period's chart fits a phone", async () => {
  const page = await open({ viewport: PHONE });
  await page.getByText("Every decision").click();
  for (const [name, columns] of Object.entries({ "24 hours": 24, "7 days": 7, "30 days": 30 })) {
    await page.getByRole("button", { name }).click();
    expect(await page.locator(".chart li").count()).toBe(columns);
    expect(await overflow(page)).toBe(0);
  }
});

test("a decision at ten past midnight in Kolkata is in that day's column", async () => {
  const { variables } = await databaseForTest();
  const on = await serviceForTest({ variables });
  const day = new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 10);
  // The Worker's clock cannot be set, so the session's own code makes the decision here.
  const session = new SessionQueue(addressOf("acme", "late"), {
    db: connect(variables),
    log: { decision() {}, fault() {} },
    now: () => Date.parse(`${day}T00:10+05:30`),
    nonce: () => crypto.randomUUID(),
  });
  const body = endOfTurn.parse({
    session: "late",
    round: 1,
    origin: CHAT,
    destinations,
    text: ANSWER,
  });
  await session.call(callOf("end-of-turn", body, { policy: defaultPolicy, size: 0 }));

  const page = await open({ on, timezoneId: "Asia/Kolkata" });
  const title = page.locator(".tip strong");
  expect(await title.textContent()).toMatch(new RegExp(` ${Number(day.slice(-2))}$`));
});

test("a bot's ordinary replies are in no headline, whether they arrive or fail", async () => {
  const on = await serviceForTest();
  const bot = createBot({
    url: on.url,
    key: on.keys.bearer,
    name: "shop",
    channel: "telegram",
    respond: () => ANSWER,
    onError() {},
    post: ({ chat }) => (chat === "blocked" ? { state: "failed", error: "Forbidden" } : "1"),
  });
  for (const chat of ["open", "blocked"]) await bot.handle({ id: 1, chat, text: "Until when?" });
  await bot.close();
  await sessionOn(on).end(1, ANSWER);

  const page = await open({ on });
  await expect.poll(() => page.locator(".figure").allTextContents()).toEqual(["0", "1", "0"]);
});
