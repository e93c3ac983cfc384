// An entry reads the same, whichever other entries are loaded.
import { expect, test } from "vitest";
import { ANSWER, FINDINGS, OPS, OTHER_FINDINGS } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import { entry, inspectorForFile } from "./page.ts";

const { service, open } = await inspectorForFile();

/** More entries than the page loads at once. */
const sent = Array.from({ length: 150 }, (_, id) => ({ id, to: OPS, text: `${id}` }));

test("an offer has its number although the earlier offers are on another page", async () => {
  const { session, spawn, complete, end, hook } = sessionOn(service);
  for (const run of ["a", "b"]) await spawn(run, { group: "trip" });
  await complete("a", FINDINGS);
  await complete("b", OTHER_FINDINGS);
  await hook("outbox", { olderThanSeconds: 0 });
  await end("between", "", { sent });
  await hook("outbox", { olderThanSeconds: 0 });

  const page = await open({ session });
  const offers = () => entry(page, "Announced").allTextContents();
  const third = expect.stringMatching(/^Announced a third time.*one of 2 results/);
  await expect.poll(offers).toEqual([third, third]);
});

test("a failed message names the texts that are withheld on it, on whatever page", async () => {
  const { session, start, send, end, hook } = sessionOn(service);
  await start(1);
  await send("m", ANSWER);
  for (const { id, to, text } of sent) await send(id, text, { to });
  for (let copy = 0; copy < 7; copy++) await send(`copy-${copy}`, ANSWER);
  const { withheld } = await end(1, ANSWER);
  await hook("receipts", { id: "m", state: "failed" });
  await hook("release", { id: withheld[0].id, to: OPS });

  const page = await open({ session });
  await page.goto(`${service.url}/#${new URLSearchParams({ session, entry: "2" })}`);
  const warning = await entry(page, /^Failed/)
    .locator(".warning")
    .textContent();
  expect(warning).toMatch(/^Still withheld because of it: The pharmacy.* and 2 more$/);
  expect(await entry(page, /^Withheld/).count()).toBe(0);
});

test("an interrupted turn is not said to have chosen silence where its start is not loaded", async () => {
  const { session, start, end } = sessionOn(service);
  await start(1);
  await end(1, "", { sent, interrupted: true });
  const page = await open({ session });
  await page.getByText("Round 1, continued").waitFor();
  expect(await page.getByText("ended with no answer").count()).toBe(0);
});

test("a subagent stays in its round where the round's start is not loaded", async () => {
  const { session, start, spawn, end } = sessionOn(service);
  await start(1);
  for (let run = 0; run < 105; run++) await spawn(run);
  await end(1, "");
  const page = await open({ session });
  await expect
    .poll(() => page.locator(".round h2").allTextContents())
    .toEqual(["Round 1, continued"]);
});
