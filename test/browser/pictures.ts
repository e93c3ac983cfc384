// Retakes the pictures in docs/images. In a built checkout: npx tsx test/browser/pictures.ts
import { startService } from "../support/service.ts";
import { launchChromium } from "./chromium.ts";

const service = await startService();
const browser = await launchChromium();

/** The hooks of one session with one chat. */
function chat(session, channelType, platformId) {
  const origin = { channelType, platformId };
  const hook = (name, body = {}) => service.hook(name, { session, ...body });
  return {
    hook,
    origin,
    start: (round, inbound) => hook("round-start", { round, origin, inbound }),
    end: (round, text, more = {}) => hook("end-of-turn", { round, origin, text, ...more }),
    async send(id, text, state, error = undefined) {
      await hook("messages", { id, to: origin, text });
      await hook("receipts", { id, state, error });
    },
  };
}

async function play() {
  const travel = chat("travel:C04TRIPS", "slack", "C04TRIPS");
  await travel.hook("spawn", { run: "r1", label: "Hotels in Porto", origin: travel.origin });
  await travel.hook("completion-announce", { run: "r1", findings: "Three are under €120." });
  for (let poll = 0; poll < 4; poll++) await travel.hook("outbox", { olderThanSeconds: 0 });

  const ops = chat("ops", "slack", "C04OPS");
  await ops.end(1, '<message to="on-call">Version 2.14 is live.</message>');

  const billing = chat("billing:88412", "discord", "88412");
  await billing.start(1, 17);
  await billing.end(1, "", { interrupted: true });

  const support = chat("support:7001", "telegram", "7001");
  const shipped = "Your order 4471 has shipped, and should arrive on Friday.";
  await support.start(1, 101);
  await support.send("m1", shipped, "delivered");
  await support.end(1, shipped);
  await support.start(2, 102);
  await support.send("m2", "The address is now 12 Mill Road, Ely.", "delivered");
  await support.send("m3", "The courier needs a phone number. Which one?", "failed", "Bad Gateway");
  await support.end(2, "");
}

try {
  await play();
  const viewport = { width: 960, height: 600 };
  const page = await browser.newPage({ viewport, deviceScaleFactor: 1.5, locale: "en-US" });
  async function shoot(name, last) {
    const { y, height } = await page.locator(last).boundingBox();
    const bottom = y + height + (await page.evaluate(() => scrollY));
    await page.setViewportSize({ ...viewport, height: Math.ceil(bottom) + 12 });
    await page.evaluate(() => scrollTo(0, 0));
    await page.mouse.move(0, 0);
    await page.screenshot({ path: `docs/images/${name}.png` });
  }
  await page.goto(service.url);
  await page.getByLabel("Key").fill(service.keys.bearer);
  await page.keyboard.press("Enter");
  await page.locator(".attention li").first().waitFor();
  await shoot("attention", ".attention");
  await page.locator(".sessions").getByRole("link", { name: "support:7001" }).click();
  await page.locator(".conversation").waitFor();
  await shoot("inspector", ".round:last-child");
} finally {
  await browser.close();
  await service.stop();
}
