// A host in any language gets order, ownership and retries by following `next`.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { secondsToNextTry } from "../../src/decide/sending/retries.ts";
import { CHAT } from "../support/samples.ts";
import { serviceForFile, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();
const PARTS = ["The first part.", "The second part.", "The third part."];
const inParts = { policy: { maxLength: 20 } };
const [a, b] = ["a", "b"].map((id) => ({ sender: { id, leaseSeconds: 60 } }));
const texts = ({ next }) => next.map(({ text }) => text);

function lineOf() {
  const s = sessionOn(service);
  const receipt = (row, state, more) =>
    s.hook("receipts", { id: row.id, try: row.try, state, ...more });
  return { ...s, receipt, ask: (sender) => s.hook("outbox", { to: CHAT, ...sender }) };
}

test("each receipt gives the next part, and another sender's row waits its turn", async () => {
  const s = lineOf();
  let answer = await s.end("r1", PARTS.join("\n\n"), { ...inParts, ...a });
  expect(await s.end("r2", "Later.", b)).toMatchObject({ next: [], nextInSeconds: 0.5 });
  for (const part of PARTS) {
    expect(texts(answer)).toEqual([part]);
    expect(texts(await s.ask(b))).toEqual([]);
    answer = await s.receipt(answer.next[0], "delivered", a);
  }
  expect(answer.next).toEqual([]);
  const [last] = (await s.ask(b)).next;
  expect(await s.receipt(last, "delivered", b)).not.toHaveProperty("nextInSeconds");
});

test("a line that has left memory is followed to its end, past another chat's rows", async () => {
  const s = lineOf();
  const lines = Array.from({ length: 140 }, (_, n) => `Line number ${n}.`);
  let answer = await s.end("r1", lines.join("\n\n"), { ...inParts, ...a });
  await s.send("other", "Elsewhere.", { to: { ...CHAT, platformId: "other" }, ...b });
  await s.end("r2", "The end.", a);
  const sent = [];
  for (; answer.next[0]; answer = await s.receipt(answer.next[0], "delivered", a)) {
    sent.push(...texts(answer));
  }
  expect(sent).toEqual([...lines, "The end."]);
});

test("a dead sender's rows go to the next that asks, and its late receipt changes nothing", async () => {
  const s = lineOf();
  const dying = { sender: { id: "a", leaseSeconds: 0.05 } };
  const [first] = (await s.end("r", PARTS.join("\n\n"), { ...inParts, ...dying })).next;
  await sleep(100);
  const [again] = (await s.ask(b)).next;
  expect(again).toMatchObject({ id: first.id, try: 2 });
  expect(await s.receipt(first, "retry", dying)).toMatchObject({ replayed: true, next: [] });
  expect(texts(await s.receipt(again, "delivered", b))).toEqual([PARTS[1]]);
});

test("a repeated receipt is not a second try", async () => {
  const s = lineOf();
  const [row] = (await s.end("r", PARTS[0], a)).next;
  await s.receipt(row, "unknown", a);
  expect(await s.receipt(row, "unknown", a)).toMatchObject({ state: "pending", replayed: true });
  await sleep(600);
  const [second] = (await s.ask(a)).next;
  expect(await s.receipt(second, "unknown", a)).toMatchObject({ state: "unknown", next: [] });
});

test("a stop drops all that waits, lists nothing, and acts once for its id", async () => {
  const s = lineOf();
  const many = Array.from({ length: 700 }, (_, n) => `Line number ${n}.`).join("\n\n");
  const [row] = (await s.end("r1", many, { inbound: 1, ...inParts, ...a })).next;
  await s.hook("cancel", { id: 2, all: true, origin: CHAT, inbound: [3] });
  expect(await s.receipt(row, "retry", a)).toMatchObject({ state: "failed", next: [] });
  const { items } = await service.read("attention", { limit: 1000 });
  expect(items.filter(({ session }) => session === s.session)).toEqual([]);

  expect(await s.start("r2", { inbound: [1, 3, 4] })).toMatchObject({ handled: ["1", "3"] });
  expect(await s.hook("cancel", { id: 2, all: true, origin: CHAT })).toMatchObject({
    replayed: true,
  });
  expect(texts(await s.end("r2", "Here you are.", a))).toEqual(["Here you are."]);
});

test("a host with no sender is offered a retried part together with those after it", async () => {
  const s = lineOf();
  const { deliveries } = await s.end("r", PARTS.join("\n\n"), inParts);
  await s.receipt(deliveries[0], "retry", { afterSeconds: 0.05 });
  await sleep(100);
  expect((await s.hook("outbox")).deliveries.map(({ text }) => text)).toEqual(PARTS);
});

test("a session belongs to the host that named itself in it", async () => {
  const s = lineOf();
  await s.end("r", PARTS[0], { host: "shop" });
  const offered = async (host) =>
    (await service.hook("outbox", { host, olderThanSeconds: 0, limit: 1000 })).deliveries.filter(
      ({ session }) => session === s.session,
    );
  expect([await offered(undefined), await offered("clinic")]).toEqual([[], []]);
  expect(await offered("shop")).toHaveLength(1);
  expect((await s.post("round-start", { round: "r2", host: "clinic" })).status).toBe(400);
});

test.each([
  ["is blanked where the parts went below it", "9", ["…"]],
  ["stays where a part was written over it", "2", []],
])("after a refused edit, the second draft %s", async (_name, lastId, edits) => {
  const s = lineOf();
  for (const id of ["1", "2"]) {
    const { next } = await s.send(id, "The…", { round: "r", draft: true, ...a });
    await s.receipt(next[0], "delivered", { platformMessageId: id, ...a });
  }
  let answer = await s.end("r", PARTS.slice(0, 2).join("\n\n"), { ...inParts, ...a });
  answer = await s.receipt(answer.next[0], "failed", a);
  for (const platformMessageId of ["8", lastId]) {
    answer = await s.receipt(answer.next[0], "delivered", { platformMessageId, ...a });
  }
  expect(texts(answer)).toEqual(edits);
});

async function refusedFiveTimes() {
  const s = lineOf();
  await s.spawn("c");
  await s.complete("c", "The pump costs 40 euros.");
  const offered = [];
  let last;
  for (let round = 1; round <= 5; round++) {
    [last] = (await s.end(round, "The pump costs 40 euros.", { announces: ["c"] })).deliveries;
    offered.push((await s.receipt(last, "failed")).announces.length);
  }
  async function listed() {
    const { items } = await service.read("attention", { limit: 1000 });
    return items.flatMap(({ session, kind }) => (session === s.session ? kind : [])).sort();
  }
  return { ...s, offered, last, listed };
}

test("a result is abandoned after five tellings that the chat refused", async () => {
  const { offered, listed } = await refusedFiveTimes();
  expect(offered).toEqual([1, 1, 1, 1, 0]);
  expect(await listed()).toEqual(["abandoned", "failed"]);
});

test.each([
  ["delivered", []],
  ["failed", ["abandoned", "failed"]],
])("once its last telling is sent again and %s, the list has %j", async (state, kinds) => {
  const { hook, receipt, last, listed } = await refusedFiveTimes();
  const { delivery } = await hook("release", { id: last.id });
  await receipt(delivery, state);
  expect(await listed()).toEqual(kinds);
});

test("a send that did not arrive is tried with backoff for an hour", () => {
  const waits = [];
  for (let now = 0; ; now += waits.at(-1) * 1000) {
    const wait = secondsToNextTry(
      { at: 0, retries: waits.length, doubts: 0 },
      { state: "retry" },
      now,
    );
    if (wait === undefined) break;
    waits.push(wait);
  }
  expect(waits.slice(0, 8)).toEqual([1, 2, 4, 8, 16, 32, 60, 60]);
  expect(waits.reduce((sum, wait) => sum + wait)).toBe(3603);
});

test("a split answer tells its results once its refused part has been sent again", async () => {
  const s = lineOf();
  const found = { pump: "The pond pump costs 40 euros.", hose: "The garden hose is 25 metres." };
  for (const run of Object.keys(found)) await s.spawn(run, { group: "g" });
  for (const [run, findings] of Object.entries(found)) await s.complete(run, findings);
  const tell = async (round) => {
    await s.start(round, { announces: Object.keys(found) });
    return s.end(round, Object.values(found).join("\n\n"), { policy: { maxLength: 35 }, ...a });
  };
  const [second] = (await s.receipt((await tell("r1")).next[0], "failed", a)).next;
  await s.receipt(second, "delivered", a);
  expect(await tell("r2")).toMatchObject({ action: "deliver", deliveries: [{ text: found.pump }] });
});
