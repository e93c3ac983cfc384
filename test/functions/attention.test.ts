import { setTimeout as sleep } from "node:timers/promises";
import Libsql from "libsql";
import { describe, expect, test } from "vitest";
import { reads } from "../../schema/reads.ts";
import { databaseFile } from "../../src/local/folder.ts";
import { AGENT, ANSWER, block, CHAT, FINDINGS, OTHER_FINDINGS } from "../support/samples.ts";
import { serviceForFile, serviceForTest, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();

async function itemsOf({ session }) {
  const { items } = await service.read("attention", { limit: 1000 });
  return items.filter((item) => item.session === session);
}

async function markOf({ session }) {
  return (await service.read("sessions", { q: session })).sessions[0].attention;
}

const receipt = (state) => (on) => on.hook("receipts", { id: "m", state });
const release = (on, { id }) => on.hook("release", { id, to: CHAT });
const sentAs = (state) => (on) =>
  on.end("r", "", { sent: [{ id: "m", to: CHAT, text: ANSWER, state }] });

async function exhaustOutbox(on) {
  for (let poll = 0; poll < 4; poll++) await on.hook("outbox", { olderThanSeconds: 0 });
}

async function rerun(on) {
  await on.start("again", { inbound: 41 });
  await on.end("again", "It closes at nine.");
}

async function lapse(on) {
  await on.start("r", { inbound: 41, leaseSeconds: 0.05 });
  await sleep(100);
}

async function abandon(on) {
  await on.spawn("c");
  await on.complete("c", FINDINGS);
  await exhaustOutbox(on);
}

async function leaveUntold(on, policy) {
  await on.spawn("c");
  await on.complete("c", FINDINGS);
  await on.end("r", "NO_REPLY", { announces: ["c"], policy });
}

/** What goes wrong, the item that it makes, and each thing that makes it good. */
const troubles = {
  "a failed send": {
    async cause(on) {
      await on.start("r", { inbound: 41 });
      await on.send("m", ANSWER);
      await on.end("r", "");
      await receipt("failed")(on);
    },
    item: { id: "m", kind: "failed", to: CHAT },
    remedies: { "a delivered receipt": receipt("delivered"), "a re-run that answers": rerun },
  },
  "a send that is reported in `sent` as failed": {
    cause: sentAs("failed"),
    item: { id: "m", kind: "failed", to: CHAT },
    remedies: { "a delivered receipt": receipt("delivered") },
  },
  "a send in doubt": {
    async cause(on) {
      await on.send("m", ANSWER, { round: "r" });
      await receipt("unknown")(on);
    },
    item: { id: "m", kind: "unknown", to: CHAT },
    remedies: { "the same text again": (on) => on.send("m2", ANSWER, { round: "r" }) },
  },
  "a send that the outbox gave up on": {
    async cause(on) {
      await on.send("m", ANSWER);
      await exhaustOutbox(on);
    },
    item: { id: "m", kind: "unknown", to: CHAT },
    remedies: { "a delivered receipt": receipt("delivered") },
  },
  "a block for an unknown destination": {
    cause: (on) => on.end("r", block("nobody", ANSWER)),
    item: { kind: "withheld", reason: "unknown-destination" },
    remedies: { "a release": release },
  },
  "a reply with no origin": {
    cause: (on) => on.end("r", ANSWER, { origin: null }),
    item: { kind: "withheld", reason: "no-origin" },
    remedies: { "a release": release },
  },
  "a result that is left untold": {
    cause: (on) => leaveUntold(on, { fallback: "off" }),
    item: { kind: "withheld", reason: "untold", to: CHAT },
    remedies: { "a release": release },
  },
  "a result that its host cannot send": {
    async cause(on) {
      const policy = { sender: "host" };
      await leaveUntold(on, policy);
      await on.end("r", "NO_REPLY", { announces: ["c"], policy, attempt: 2 });
    },
    item: { kind: "withheld", reason: "undeliverable" },
    remedies: { "a release": release },
  },
  "findings that come late": {
    async cause(on) {
      await leaveUntold(on, { fallback: "findings" });
      await on.complete("c", OTHER_FINDINGS);
    },
    item: { kind: "withheld", reason: "late-findings", to: CHAT },
    remedies: { "a release": release },
  },
  "an announce that no round takes": {
    cause: abandon,
    item: { kind: "abandoned", to: CHAT },
    remedies: {
      "a round that tells it": (on) => on.end("late", FINDINGS, { announces: ["c"] }),
      async "a release"(on, { entry }) {
        const { entries } = await on.read("timeline", { after: entry - 1, limit: 1 });
        await on.hook("release", { id: entries[0].releaseId });
      },
    },
  },
  "a round whose lease lapses": {
    cause: lapse,
    item: { id: "r", kind: "unanswered", to: CHAT },
    remedies: { "a re-run that answers": rerun, "its own late reply": (on) => on.end("r", ANSWER) },
  },
};

const alwaysWorks = {
  "a dismissal": (on, { id }) => on.hook("dismiss", { id }),
  erasing: ({ session }) => service.request("DELETE", `/v1/sessions?session=${session}`),
};

describe.each(Object.entries(troubles))("%s", (_name, { cause, item, remedies }) => {
  test.each(Object.entries({ ...remedies, ...alwaysWorks }))(
    "is listed and marked until %s",
    async (name, remedy) => {
      const on = sessionOn(service);
      await cause(on);
      const items = await itemsOf(on);
      expect(items).toMatchObject([item]);
      expect(await markOf(on)).toEqual({ [item.kind]: 1 });
      const { entries } = await on.read("timeline", { after: items[0].entry - 1, limit: 1 });
      expect(entries[0].needsAttention).toBe(true);

      await remedy(on, items[0]);
      expect(await itemsOf(on)).toEqual([]);
      if (name !== "erasing") expect(await markOf(on)).toEqual({});
    },
  );
});

test.each(Object.entries(troubles))("the dismissal of %s can be undone", async (_name, trouble) => {
  const on = sessionOn(service);
  await trouble.cause(on);
  const [item] = await itemsOf(on);
  const { id, kind, at, entry } = item;
  const ofKind = await service.read("attention", { kind, limit: 1000 });
  expect(ofKind.items).toContainEqual(item);
  expect(ofKind.items).toHaveLength(ofKind.counts[kind]);

  const stale = await on.hook("dismiss", { id, kind, at: Date.parse(at) - 1 });
  expect(stale).toEqual({ dismissed: false, listed: { kind, at } });
  expect(await on.hook("dismiss", { id, kind, at })).toEqual({ dismissed: true });
  const { entries } = await on.read("timeline", { after: entry - 1, limit: 1 });
  expect(Date.parse(entries[0].dismissedAt)).toBeGreaterThanOrEqual(Date.parse(at));
  await on.hook("dismiss", { id, undo: true });
  expect(await itemsOf(on)).toEqual([item]);
});

test("a send that is reported in `sent` as failed is counted", async () => {
  const on = sessionOn(service);
  await sentAs("failed")(on);
  const [{ counts }] = (await service.read("sessions", { q: on.session })).sessions;
  expect(counts["receipt-failed"]).toBe(1);
});

test("an open round, a pending reply, a duplicate and an agent's message are not listed", async () => {
  const on = sessionOn(service);
  await on.start("r", { inbound: 41 });
  expect([await itemsOf(on), await markOf(on)]).toEqual([[], {}]);
  await on.send("first", ANSWER);
  await on.send("repeat", ANSWER);
  await on.send("m", FINDINGS, { to: AGENT });
  await receipt("failed")(on);
  expect([await itemsOf(on), await markOf(on)]).toEqual([[], {}]);
});

test("the list is the tenant's own, newest first, and pages lose nothing", async () => {
  const own = await serviceForTest();
  for (const { cause } of Object.values(troubles)) await cause(sessionOn(own));
  await sentAs("failed")(sessionOn(own, { key: own.keys.other }));
  async function expectPages() {
    const whole = await own.read("attention");
    expect(reads.attention.answer.parse(whole)).toEqual(whole);
    expect(whole.total).toBe(whole.items.length);
    expect(whole.items).toHaveLength(Object.keys(troubles).length);
    const pages = [await own.read("attention", { limit: 2 })];
    while (pages.at(-1).next) {
      pages.push(await own.read("attention", { limit: 2, after: pages.at(-1).next }));
    }
    expect(pages.flatMap(({ items }) => items)).toEqual(whole.items);
    return whole.items;
  }
  const newestFirst = Object.values(troubles).map(({ item }) => item);
  expect(await expectPages()).toMatchObject(newestFirst.reverse());
  expect((await own.read("stats")).attention).toEqual({
    failed: 2,
    unknown: 2,
    withheld: 5,
    abandoned: 1,
    unanswered: 1,
  });

  // One call can list many items, in several tables, in the same millisecond.
  const db = new Libsql(databaseFile(own.data));
  for (const table of ["messages_out", "withheld", "completions", "rounds"]) {
    db.exec(`update ${table} set attention_at = 1000 where attention_at is not null`);
  }
  db.close();
  await expectPages();
});

describe("a release that waits for the outbox", () => {
  test.each([
    ["is dropped once the agent has delivered the same", ANSWER, "delivered", []],
    ["goes out if the agent's own copy failed", ANSWER, "failed", [ANSWER]],
    ["goes out after another reply", FINDINGS, "delivered", [ANSWER]],
  ])("%s", async (_name, text, state, offered) => {
    const on = sessionOn(service);
    await on.send("m", ANSWER);
    await on.hook("receipts", { id: "m", state: "failed" });
    await on.hook("release", { id: "m" });
    await on.start("next", { inbound: 42 });
    const [{ id }] = (await on.end("next", text)).deliveries;
    await on.hook("receipts", { id, state });

    const { deliveries } = await on.hook("outbox", { olderThanSeconds: 0 });
    expect(deliveries.map((one) => one.text)).toEqual(offered);
    const listed = (await itemsOf(on)).map((item) => item.id);
    expect(listed).toEqual(state === "failed" ? [id] : []);
  });
});
