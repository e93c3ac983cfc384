// A failure that a later message has made good must not invite a second copy.
import { expect, test } from "vitest";
import { ANSWER, CHAT, OPS } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import { button, entry, focusedText, inspectorForFile } from "./page.ts";

const { service, open } = await inspectorForFile();

const outcomes = (page) => page.locator(".round > header h2 + .badge").allTextContents();

/** The answer fails, and its repeat has been withheld. */
async function failedAnswer() {
  const on = sessionOn(service);
  await on.start(1, { inbound: 41 });
  await on.send("m", ANSWER);
  const { withheld } = await on.end(1, ANSWER);
  await on.hook("receipts", { id: "m", state: "failed" });
  async function rerun(round, text, state = "delivered") {
    await on.start(round, { inbound: 41 });
    const { id } = (await on.end(round, text)).deliveries[0];
    await on.hook("receipts", { id, state });
    return id;
  }
  return { ...on, rerun, kept: withheld[0].id };
}

test("a failure names the message that made it good, and nothing warns of a loss", async () => {
  const { session, rerun, rows } = await failedAnswer();
  await rerun(2, ANSWER);
  const page = await open({ session });
  await expect.poll(() => outcomes(page)).toEqual(["Answered later", "Answered"]);
  expect(await page.locator(".warning").count()).toBe(0);
  expect(await entry(page, /^Withheld/).textContent()).toContain("made good by message 2");
  expect(await button(page, "Release").count()).toBe(0);
  const failure = entry(page, /^FailedMade good/);
  await failure.getByRole("link", { name: "message 2" }).click();
  await expect.poll(() => focusedText(page)).toMatch(/^DeliveredMessage 2/);

  await button(page, "Release anyway").click();
  await page.getByRole("dialog").getByText("would be a second copy").waitFor();
  await button(page, "Send a second copy").click();
  await page.getByText("Was withheld").waitFor();
  expect(await rows()).toHaveLength(3);
});

test("a page from before a re-run's other answer cannot release in one press", async () => {
  const { session, rerun, rows } = await failedAnswer();
  const page = await open({ session });
  await page.getByText("may have neither that nor this").waitFor();
  await rerun(2, "You can go there until nine this evening.");
  await button(page, "Release").click();
  await button(page.getByRole("dialog"), "Release").click();
  await page.getByRole("alert").getByText("has made this good since").waitFor();
  await button(page, "Cancel").click();
  await page.getByText("Answered later").waitFor();
  expect(await rows()).toHaveLength(2);
});

test("a message whose tries are spent can be sent again, once", async () => {
  const { session, send, hook, post, rows } = sessionOn(service);
  await send("m", ANSWER, { files: ["map.png"] });
  for (let state = "pending", tries = 0; state === "pending" && tries < 20; tries++) {
    await hook("outbox", { olderThanSeconds: 0 });
    ({ state } = await hook("receipts", { id: "m", state: "retry" }));
  }
  const page = await open({ session });
  await button(page, "Send again").click();
  await button(page.getByRole("dialog"), "Send again").click();
  await entry(page, /^FailedReplaced/).waitFor();
  expect(await page.getByText("made good").count()).toBe(0);
  expect(await button(page, "Send again").count()).toBe(0);

  expect((await hook("release", { id: "m" })).replayed).toBe(true);
  expect((await post("release", { id: "m", to: OPS })).status).toBe(400);
  const { deliveries } = await hook("outbox", { olderThanSeconds: 0 });
  expect(deliveries).toMatchObject([{ text: ANSWER, files: ["map.png"], to: CHAT }]);
  expect(await rows()).toHaveLength(2);
});

test("a send in doubt is sent again only after a caution, and not once made good", async () => {
  const { session, send, hook, post } = sessionOn(service);
  await send("m", ANSWER);
  await hook("receipts", { id: "m", state: "unknown" });
  const page = await open({ session });
  await button(page, "Send again").click();
  await page.getByRole("dialog").getByText("may have arrived").waitFor();
  await send("since", ANSWER);
  await button(page, "Send again anyway").click();
  await page.getByRole("alert").getByText("has made this good since").waitFor();
  expect((await post("release", { id: "since" })).status).toBe(404);
});

test("a message that failed too has made nothing good, and the next that arrives has", async () => {
  const { session, rerun, end, post, kept } = await failedAnswer();
  await rerun(2, ANSWER, "failed");
  const page = await open({ session });
  await page.getByText("may have neither that nor this").waitFor();
  expect(await page.getByText("made good").count()).toBe(0);
  expect(await outcomes(page)).toEqual(["Not delivered", "Not delivered"]);

  const sent = Array.from({ length: 300 }, (_, id) => ({ id, to: OPS, text: `${id}` }));
  await end("between", "", { sent });
  await rerun(3, ANSWER);
  await page.goto(`${service.url}/#${new URLSearchParams({ session, entry: "2" })}`);
  await entry(page, /^Withheld/)
    .getByRole("link", { name: "message 303" })
    .waitFor();
  expect((await post("release", { id: kept })).body.code).toBe("made-good");
  expect((await post("release", { id: kept, to: { ...CHAT, platformId: "9" } })).status).toBe(200);
});

test("a round is answered later only once the later message has arrived", async () => {
  const { session, rerun } = await failedAnswer();
  await rerun(2, ANSWER, "retry");
  const page = await open({ session });
  await expect.poll(() => outcomes(page)).toEqual(["Still sending", "Still sending"]);
});

test("a release that was dropped for the same text reads as not sent, and not as in doubt", async () => {
  const { session, start, send, hook, kept } = await failedAnswer();
  await hook("release", { id: kept });
  await start(2, { inbound: 42 });
  await send("own", ANSWER);
  await hook("receipts", { id: "own", state: "delivered" });
  await hook("outbox", { olderThanSeconds: 0 });
  const page = await open({ session });
  expect(await entry(page, /^Not sent/).textContent()).toMatch(/same text had reached.*message 3/);
  expect(await page.getByText(/in doubt/i).count()).toBe(0);
});

test("a release that a host was given stays in doubt", async () => {
  const { session, hook, kept } = await failedAnswer();
  await hook("release", { id: kept });
  for (let poll = 0; poll < 4; poll++) await hook("outbox", { olderThanSeconds: 0 });
  const page = await open({ session });
  await entry(page, /^In doubt/).waitFor();
  expect(await page.getByText("Not sent").count()).toBe(0);
});
