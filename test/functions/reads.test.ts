import { expect, test } from "vitest";
import { reads } from "../../schema/reads.ts";
import { ANSWER, CHAT, FINDINGS, NOTE, times } from "../support/samples.ts";
import { serviceForFile, serviceForTest, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();

async function pagesOf(read, cursor, next) {
  const pages = [await read({})];
  while (pages.at(-1)[next] !== undefined) pages.push(await read({ [cursor]: pages.at(-1)[next] }));
  return pages;
}

async function eventful(on) {
  const session = sessionOn(on);
  await session.start("r1");
  await session.spawn("c", { label: "import" });
  await session.send("m", ANSWER);
  await session.complete("c", FINDINGS);
  await session.end("r1", NOTE);
  await session.end("r2", "NO_REPLY", { announces: ["c"], policy: { fallback: "findings" } });
  return session;
}

test("rows come in pages, and an unknown session has none", async () => {
  const { end, read } = sessionOn(service);
  expect(await read("messages", { afterSeq: "", limit: "" })).toEqual({ messages: [] });
  const sent = Array.from({ length: 6 }, (_, id) => ({ id, to: CHAT, text: `Row ${id}` }));
  await end("r", "", { sent });
  const pages = await pagesOf(
    (query) => read("messages", { limit: 3, ...query }),
    "afterSeq",
    "nextSeq",
  );
  expect(pages.map((page) => page.messages.map((row) => row.seq))).toEqual([
    [1, 2, 3],
    [4, 5, 6],
  ]);
});

test("pages of the longest texts are cut by size, and lose nothing", async () => {
  const { send, read } = sessionOn(service);
  await times(12, (n) => send(n, `${n}`.padEnd(200_000, "x")));
  const rows = await pagesOf((query) => read("messages", query), "afterSeq", "nextSeq");
  expect(rows.map((page) => page.messages.length)).toEqual([10, 2]);
  const entries = await pagesOf((query) => read("timeline", query), "after", "next");
  expect(entries.map((page) => page.entries.length)).toEqual([10, 2]);
});

test("the timeline has every round, row, run and decision, with reasons and evidence", async () => {
  const { read } = await eventful(service);
  const timeline = await read("timeline");
  expect(reads.timeline.answer.parse(timeline)).toEqual(timeline);
  expect(timeline.entries).toMatchObject([
    { type: "round", id: "r1", state: "ended", answered: true },
    { type: "run", id: "c", label: "import" },
    { type: "message", id: "m", round: "r1", state: "pending" },
    { type: "completion", run: "c", findings: FINDINGS, state: "settled" },
    { type: "decision", action: "hold", reason: "round-open" },
    { type: "withheld", text: NOTE, reason: "scratchpad", evidence: ["m"] },
    { type: "decision", action: "announce", reason: "not-delivered" },
    { type: "ending", round: "r1", action: "silent" },
    { type: "round", id: "r2", started: false, announces: ["c"] },
    { type: "message", source: "fallback", text: FINDINGS },
    { type: "decision", action: "settle", reason: "untold", evidence: [timeline.entries[9].id] },
    { type: "ending", round: "r2", action: "deliver" },
  ]);
  const pages = await pagesOf((query) => read("timeline", { limit: 5, ...query }), "after", "next");
  expect(pages.flatMap((page) => page.entries)).toEqual(timeline.entries);
});

test("a page of the timeline says how the records that it names stand", async () => {
  const { read, hook } = await eventful(service);
  await hook("receipts", { id: "m", state: "unknown" });
  const { entries, cited } = await read("timeline", { after: 3, limit: 3 });
  expect(entries).toMatchObject([
    { type: "completion", origin: CHAT },
    { type: "decision", completionEntry: 4 },
    { type: "withheld", evidence: ["m"] },
  ]);
  expect(cited).toEqual([{ id: "m", entry: 3, seq: 1, state: "unknown", text: ANSWER }]);
});

test("sessions and counts are the tenant's own, and an erased session leaves both", async () => {
  const own = await serviceForTest();
  const [gone, ...kept] = await times(4, () => eventful(own));
  await sessionOn(own, { key: own.keys.other }).end("r", ANSWER);
  await own.request("DELETE", `/v1/sessions?session=${gone.session}`);

  const pages = await pagesOf(
    (query) => own.read("sessions", { limit: 2, ...query }),
    "after",
    "next",
  );
  const listed = pages.flatMap((page) => page.sessions);
  expect(listed.map((one) => one.session).sort()).toEqual(kept.map((one) => one.session).sort());
  expect(listed[0]).toMatchObject({ messages: 2, entries: 12, counts: { scratchpad: 1 } });

  const stats = await own.read("stats");
  expect(stats).toMatchObject({
    tenant: "acme",
    sessions: 3,
    counts: { scratchpad: 3, fallback: 3 },
  });
  expect(stats.counts.bare).toBeUndefined();
  expect(stats.hours.reduce((sum, hour) => sum + (hour.counts.fallback ?? 0), 0)).toBe(3);
});

test("an erased session starts afresh, with new ids", async () => {
  const { session, end, read } = sessionOn(service);
  const erase = async () =>
    (await service.request("DELETE", `/v1/sessions?session=${session}`)).body;
  const [before] = (await end("r", ANSWER)).deliveries;
  expect([await erase(), await erase()]).toEqual([{ erased: true }, { erased: false }]);
  expect(await read("timeline")).toEqual({ entries: [], total: 0 });
  const after = await end("r", NOTE);
  expect(after).toMatchObject({ replayed: false, deliveries: [{ seq: 1 }] });
  expect(after.deliveries[0].id).not.toBe(before.id);
});
