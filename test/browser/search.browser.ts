import { expect, test } from "vitest";
import { OPS } from "../support/samples.ts";
import { button, inspectorForFile } from "./page.ts";

const { service, open } = await inspectorForFile();

const found = (page) => () => page.locator(".rows .title, .rows .chats").allTextContents();
const send = (session, to, id = 1) => service.hook("messages", { session, id, to });

async function search(page, text) {
  await page.getByRole("searchbox").fill(text);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Search" }).waitFor();
}

test("a search finds sessions by chat and by name, each once, and shows their chats", async () => {
  const to = { channelType: "telegram", platformId: "90210" };
  await send("named-90210", OPS);
  await send("both-90210", to);
  await send("by-chat", to);
  const page = await open();
  await search(page, " 90210 ");
  await expect
    .poll(found(page))
    .toEqual([
      ...["by-chat", "telegram 90210"],
      ...["both-90210", "telegram 90210"],
      ...["named-90210", "slack C07"],
    ]);
  await search(page, "100%");
  await page.getByText("No session matches").waitFor();
});

test("a chat is found as the page prints it, and in any letter case", async () => {
  await send("shop", { channelType: "telegram", platformId: "500123", threadId: "7" });
  await send("elsewhere", { channelType: "sms", platformId: "500123" });
  await send("room", OPS);
  await send("room", { channelType: "matrix", platformId: "!AbC:example.org" }, 2);
  const page = await open();
  for (const text of ["telegram 500123", "Telegram 500123, thread 7", "TELEGRAM:500123"]) {
    await search(page, text);
    await expect.poll(found(page)).toEqual(["shop", "telegram 500123"]);
  }
  for (const text of ["!abc:EXAMPLE.org", "matrix !AbC:example.org"]) {
    await search(page, text);
    await expect.poll(found(page)).toEqual(["room", "matrix !AbC:example.org, slack C07"]);
  }
});

test("after a search and a sign-out, the browser has nothing of it", async () => {
  await send("private", { channelType: "telegram", platformId: "8675309" });
  const page = await open();
  // Chromium keeps what was typed into any field that does not opt out.
  expect(await page.getByRole("searchbox").getAttribute("autocomplete")).toBe("off");
  await search(page, "8675309");
  await page.reload();
  await expect.poll(found(page)).toEqual(["private", "telegram 8675309"]);
  const browser = await page.context().newCDPSession(page);
  const visited = JSON.stringify(await browser.send("Page.getNavigationHistory"));

  await button(page, "Sign out").click();
  await page.getByLabel("Key").waitFor();
  expect(visited).not.toContain("8675309");
  expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
});

test("a refusal and an outage are worded for an operator", async () => {
  const page = await open();
  await search(page, "7".repeat(600));
  expect(await page.getByRole("alert").locator("p").textContent()).toBe(
    "The search has 600 characters, and the limit is 512.",
  );
  const json = { code: "session-busy", detail: "This session is overloaded." };
  await page.route("**/v1/sessions?*", (route) => route.fulfill({ status: 429, json }));
  await button(page, "Try again").click();
  await page.getByText("too busy to answer. Try again in a moment.").waitFor();
});
