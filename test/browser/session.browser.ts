import { expect, test } from "vitest";
import { ANSWER, CHAT, FINDINGS, NOTE, OPS } from "../support/samples.ts";
import { sessionOn } from "../support/suite.ts";
import {
  button,
  entry,
  focusedText,
  inspectorForFile,
  isInView,
  overflow,
  PHONE,
  tabTo,
} from "./page.ts";

const { service, open } = await inspectorForFile();

const chatter = (length) =>
  Array.from({ length }, (_, id) => ({ id, to: OPS, text: `Line ${id}` }));

/** A skipped announce, whose evidence is 350 entries further back. */
async function skipFarFromItsEvidence() {
  const calls = sessionOn(service);
  await calls.spawn("import");
  await calls.send("told", FINDINGS);
  await calls.end(1, "", { sent: chatter(350) });
  await calls.complete("import", FINDINGS);
  return calls;
}

test("a withheld text says why, by which rule and on what evidence", async () => {
  const { session, send, end } = sessionOn(service);
  await send("m", ANSWER, { role: "final" });
  await end(1, NOTE);
  const page = await open({ session });
  const said = await entry(page, "Withheld").textContent();
  expect(said).toContain("taken for the agent's note to itself");
  expect(said).toContain(`Message 1${ANSWER}`);
  expect(said).toContain("Rule declared-final: The agent had marked an earlier message");
});

test("a re-run, an interrupted turn and a cancelled one are shown as such", async () => {
  const { session, start, end, hook } = sessionOn(service);
  await start("first", { inbound: 41 });
  await end("first", "", { interrupted: true });
  await start("second", { inbound: 41 });
  await end("second", ANSWER);
  await start("third", { inbound: 42 });
  await hook("cancel", { round: "third" });

  const page = await open({ session });
  await page.getByText("The host cancelled round third").waitFor();
  expect(await page.locator(".round > header").allTextContents()).toEqual([
    expect.stringMatching(/^Round firstInterrupted/),
    expect.stringMatching(/^Round secondAnsweredRe-run.*the same message as round first/),
    expect.stringMatching(/^Round thirdCancelled/),
  ]);
  expect(await page.getByText(/^No answer$|with no answer/).count()).toBe(0);
});

test("a group, a retry, a parent, a deadline and each offer of an announce are told apart", async () => {
  const { session, spawn, complete, hook } = sessionOn(service);
  await spawn("a", { label: "Flights", group: "trip" });
  await spawn("b", { label: "Hotels", group: "trip" });
  await spawn("c", { label: "Fares", parent: "a" });
  await spawn("b2", { label: "Hotels again", replaces: "b" });
  await spawn("d", { label: "Visa", deadlineSeconds: 0.001 });
  await complete("stray", FINDINGS, { origin: CHAT });
  for (let poll = 0; poll < 4; poll++) await hook("outbox", { olderThanSeconds: 0 });

  const page = await open({ session });
  const said = (title) => entry(page, title).textContent();
  expect(await said("started Flights")).toContain("in the group trip.");
  expect(await said("started Fares")).toContain("It works for Flights");
  expect(await said("started Fares")).toContain("Its id is c.");
  expect(await said("started Hotels again")).toContain("It is a retry of Hotels.");
  expect(await said("missed its deadline")).toContain("Visa");
  expect(await entry(page, "stray").locator("header strong").allTextContents()).toEqual([
    ...["Subagent first reported", "Subagent finished", "Announced"],
    ...["second", "third", "fourth"].map((nth) => `Announced a ${nth} time`),
    "Announce abandoned",
  ]);
});

test.each([
  ["failed", "never arrived", "Its failure made the result of import owed again."],
  ["unknown", "may not have arrived", "It still counts as telling the result of import."],
])("a skip warns that its evidence is %s, however far back", async (state, warning, takenBack) => {
  const { session, hook } = await skipFarFromItsEvidence();
  await hook("receipts", { id: "told", state });
  const page = await open({ session });
  const skip = entry(page, "Announce skipped");
  expect(await skip.locator(".warning").textContent()).toContain(warning);
  expect(await skip.locator(".mark").getAttribute("class")).toBe("mark warn");

  await skip.getByRole("link", { name: "Message 1" }).click();
  await expect.poll(() => focusedText(page)).toContain(takenBack);
});

test("Back after following evidence returns to the decision, inside the session", async () => {
  const { session, end } = await skipFarFromItsEvidence();
  await end(2, "", { sent: chatter(380).slice(350) });
  const page = await open({ session });
  await entry(page, "Announce skipped").getByRole("link", { name: "Message 1" }).click();
  await expect.poll(() => focusedText(page)).toContain(FINDINGS);
  await button(page, "Show later").click();
  await page.getByText("1–200 of").waitFor();

  await page.evaluate(() => history.back());
  await expect.poll(() => focusedText(page)).toMatch(/^Announce skipped/);
  expect(await isInView(entry(page, "Announce skipped"))).toBe(true);
});

test("a long session opens at its newest entries, and Show earlier is one press away", async () => {
  const { session } = await skipFarFromItsEvidence();
  const page = await open({ session });
  await expect.poll(() => isInView(entry(page, "Announce skipped"))).toBe(true);
  expect(await page.getByText("Line 200").count()).toBe(0);

  await tabTo(page, "Show earlier", 1);
  for (const line of ["Line 252", "Line 152", "Line 52"]) {
    await page.keyboard.press("Enter");
    await expect.poll(() => isInView(page.getByText(line, { exact: true }))).toBe(true);
  }
  expect(await page.locator("article").count()).toBe(351);
  await button(page, "Latest").click();
  await expect.poll(() => isInView(entry(page, "Announce skipped"))).toBe(true);
});

test("a session is read across the gaps that erasing a chat has left", async () => {
  const { session, send, end } = sessionOn(service);
  const gone = { channelType: "slack", platformId: "ERASED" };
  const toErase = (prefix) => chatter(250).map(({ id }) => ({ id: prefix + id, to: gone }));
  await send("first", ANSWER);
  await end(1, "", { origin: gone, sent: toErase("a") });
  await end(2, "", { sent: chatter(120) });
  await end(3, "", { origin: gone, sent: toErase("b") });
  await service.request("DELETE", `/v1/chats?${new URLSearchParams(gone)}`);

  const page = await open({ session });
  await page.getByText("Line 119").waitFor();
  await button(page, "Show earlier").click();
  await page.getByText(ANSWER).waitFor();
  expect(await page.locator("article").count()).toBe(121);
  expect(await button(page, "Show earlier").isVisible()).toBe(false);
});

test("markup in messages, labels and ids stays text", async () => {
  const markup = `"><script>window.ran = 1</script><img src="/x" onerror="window.ran = 1">`;
  const session = markup;
  const to = { channelType: markup, platformId: markup, threadId: markup };
  const message = { session, to, text: markup, files: [markup] };
  await service.hook("round-start", { session, round: markup, origin: to });
  await service.hook("spawn", { session, run: markup, label: markup, task: markup });
  await service.hook("messages", { ...message, id: markup });
  await service.hook("messages", { ...message, id: "again" });
  await service.hook("completion-announce", { session, run: markup, findings: markup });
  await service.hook("end-of-turn", { session, round: markup });
  await service.hook("receipts", { session, id: markup, state: "failed", error: markup });

  const page = await open();
  const elements = () => page.locator("body script, img").count();
  await page.locator(".sessions").getByRole("link", { name: markup }).waitFor();
  expect(await elements()).toBe(0);
  await page.locator(".sessions").getByRole("link", { name: markup }).click();
  await button(page, "Release").click();

  expect(await page.locator("h1").textContent()).toBe(markup);
  // The task, the message, its duplicate, the findings and the dialog's copy.
  expect(await page.locator(".prose").allTextContents()).toEqual(Array(5).fill(markup));
  expect(await page.locator(".event header .name").first().textContent()).toBe(markup);
  expect(await elements()).toBe(0);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});

test("long names that differ only at their ends are told apart on a phone", async () => {
  const names = ["1", "2"].map(
    (last) => `agent:main:telegram:group:-1001234567890:topic:4471${last}`,
  );
  for (const session of names) await service.hook("spawn", { session, run: "r" });
  const isWhole = (name) =>
    name.evaluate(
      ({ parentElement: box }) =>
        box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight + 1,
    );

  const page = await open({ viewport: PHONE });
  for (const name of names) expect(await isWhole(page.getByText(name))).toBe(true);
  expect(
    await page.getByText(names[0]).evaluate((name) => name.scrollWidth - name.clientWidth),
  ).toBe(0);
  await page.getByText(names[0]).click();
  expect(await isWhole(page.locator("h1").getByText(names[0]))).toBe(true);
  expect(await overflow(page)).toBe(0);
});

test("very long and right-to-left texts fit a phone, and can be read whole", async () => {
  const session = "s".repeat(512);
  const to = { channelType: "matrix", platformId: "p".repeat(512) };
  const long = "W".repeat(200_000);
  // Together they are more than one page of the timeline holds.
  for (let id = 0; id < 12; id++) await service.hook("messages", { session, id, to, text: long });
  await service.hook("end-of-turn", { session, round: session, text: "تم شحن طلبك اليوم." });

  const page = await open({ session, viewport: PHONE });
  expect(await page.getByText("تم شحن").evaluate((text) => text.matches(":dir(rtl)"))).toBe(true);
  expect(await page.locator("article").count()).toBe(13);
  await page.getByRole("button", { name: "Show all 200,000 characters" }).first().click();
  expect(await page.locator(".prose").first().textContent()).toBe(long);
  expect(await overflow(page)).toBe(0);
});
