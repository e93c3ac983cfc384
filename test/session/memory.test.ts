// A session keeps little in memory. What has left it must still count, exactly as if it had not.
import { expect, test } from "vitest";
import { ANSWER, CHAT, FINDINGS, NOTE, OPS, times } from "../support/samples.ts";
import { serviceForFile, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();

const chatter = (count, to) =>
  Array.from({ length: count }, (_, n) => ({
    id: `x${n}`,
    to,
    text: `Tick ${n}.`,
    role: "progress",
  }));

test.each([
  ["400 rows in another chat", chatter(400, OPS), "skip"],
  ["99 later replies", chatter(99, CHAT), "skip"],
  ["100 later replies", chatter(100, CHAT), "announce"],
])("a result told before %s", async (_name, sent, action) => {
  const { spawn, send, end, complete } = sessionOn(service);
  await spawn("c");
  await send("m", FINDINGS);
  await end("r", "", { sent });
  expect((await complete("c", FINDINGS)).action).toBe(action);
});

test.each(["coverage", "window"])(
  "an old reply is found by its time, under %s",
  async (matcher) => {
    const { end, complete } = sessionOn(service);
    await end("r", FINDINGS);
    for (const round of [1, 2, 3]) await end(round, `It is ${round}.`, { origin: OPS });
    const body = { origin: CHAT, endedAt: "2020-01-01T00:00:00Z", policy: { matcher } };
    expect((await complete("c", FINDINGS, body)).reason).toBe("already-delivered");
  },
);

test("a round that ends long after it was displaced is judged on its own rows", async () => {
  const { start, send, end } = sessionOn(service);
  await start("slow");
  await send("m", ANSWER);
  for (const round of [1, 2, 3]) {
    await start(round, { takeover: true });
    await end(round, `It is ${round}.`);
  }
  expect((await end("slow", NOTE)).withheld).toMatchObject([
    { reason: "scratchpad", evidence: ["m"] },
  ]);
});

test("a re-run finds its first answer behind a hundred rows of no round", async () => {
  const { start, send, end } = sessionOn(service);
  await start("first", { inbound: 1 });
  await end("first", ANSWER);
  await times(100, (n) => send(n, `Tick ${n}.`));
  for (const round of [1, 2, 3]) await end(round, "");
  await start("again", { inbound: 1 });
  expect((await end("again", ANSWER)).action).toBe("silent");
});

test("a hundred children are all held, announced and made good", async () => {
  const { start, spawn, complete, end } = sessionOn(service);
  const runs = await times(100, (n) => `${n}`);
  await start("r");
  await times(100, (n) => spawn(n));
  await times(100, (n) => complete(n, `Shard ${n} holds ${n * 7} keys.`));
  expect((await end("r", "")).announces).toHaveLength(100);
  const policy = { fallback: "findings" };
  expect((await end("next", "", { announces: runs, policy })).deliveries).toHaveLength(100);
  expect((await complete(0, "")).reason).toBe("already-announced");
});

test("an old row's failure finds all that rested on it", async () => {
  const { start, spawn, send, end, complete, hook } = sessionOn(service);
  await start("r");
  await spawn("c");
  await send("m", FINDINGS);
  await send("copy", FINDINGS);
  await end("r", "");
  await complete("c", FINDINGS);
  for (const round of [1, 2, 3]) await end(round, `It is ${round}.`);
  expect(await hook("receipts", { id: "m", state: "failed" })).toMatchObject({
    withheld: [{ id: "copy" }],
    announces: [{ run: "c", action: "announce" }],
  });
});

test("a retry from the top finds its failure behind two hundred rows of another chat", async () => {
  const { start, send, hook } = sessionOn(service);
  await start("r");
  const parts = ["Step one is done.", "Step two is done.", "Step three is done."];
  for (const [id, text] of parts.entries()) await send(`first-${id}`, text);
  await hook("receipts", { id: "first-2", state: "failed" });
  await times(200, (n) => send(n, `Tick ${n}.`, { to: OPS }));
  const actions = [];
  for (const [id, text] of parts.entries()) actions.push((await send(`again-${id}`, text)).action);
  expect(actions).toEqual(["withhold", "withhold", "send"]);
});
