import { expect, test } from "vitest";
import { hooks } from "../../schema/hooks/index.ts";
import { ANSWER, block, CHAT, FINDINGS, NOTE, OPS, textsOf } from "../support/samples.ts";
import { serviceForFile, serviceForTest, sessionOn } from "../support/suite.ts";

const service = await serviceForFile();

test("a tool send and a note about it are one reply", async () => {
  const { start, send, end, rows } = sessionOn(service);
  await start("r");
  await send("m", ANSWER);
  expect(await end("r", NOTE)).toMatchObject({
    action: "silent",
    answered: true,
    withheld: [{ text: NOTE, to: CHAT, reason: "scratchpad", evidence: ["m"] }],
  });
  expect(await rows()).toMatchObject([{ seq: 1, text: ANSWER }]);
});

test("a result that the parent told is not announced, until that send fails", async () => {
  const { spawn, send, complete, hook } = sessionOn(service);
  await spawn("c");
  await send("m", FINDINGS);
  expect(await complete("c", FINDINGS)).toMatchObject({ action: "skip", evidence: ["m"] });
  const receipt = await hook("receipts", { id: "m", state: "failed", error: "Chat not found" });
  expect(receipt.announces).toMatchObject([{ run: "c", action: "announce" }]);
  expect(receipt.notice).toContain("Chat not found");
});

test("every answer has the shape that the API documents", async () => {
  const { hook } = sessionOn(service);
  const text = `${block("ops", ANSWER)}${block("nobody", ANSWER)}`;
  const calls = [
    ["round-start", { round: "r", origin: CHAT }],
    ["spawn", { run: "c" }],
    ["messages", { id: "m1", to: CHAT, text: ANSWER }],
    ["messages", { id: "m2", to: CHAT, text: ANSWER }],
    ["completion-announce", { run: "c", findings: FINDINGS }],
    ["end-of-turn", { round: "r", text, destinations: { ops: OPS } }],
    ["receipts", { id: "m1", state: "failed" }],
    ["release", { id: "m2" }],
    ["outbox", { olderThanSeconds: 0 }],
    ["cancel", { runs: ["c"] }],
    ["dismiss", { id: "m1" }],
  ];
  for (const [name, body] of calls) {
    const answer = await hook(name, body);
    expect(hooks[name].answer.parse(answer)).toEqual(answer);
  }
  expect(new Set(calls.map(([name]) => name))).toEqual(new Set(Object.keys(hooks)));
});

test("a replay shows a delivery's present state, long after its round", async () => {
  const { end, hook } = sessionOn(service);
  const [delivery] = (await end(0, ANSWER)).deliveries;
  expect(delivery.id.length).toBeLessThanOrEqual(25);
  for (const round of [1, 2, 3]) await end(round, `It is ${round}.`);
  await hook("receipts", { id: delivery.id, state: "delivered" });
  const again = await end(0, ANSWER);
  expect(again).toMatchObject({
    replayed: true,
    deliveries: [{ ...delivery, state: "delivered" }],
  });
});

test.each([
  ["a NUL", "before\0after", "before\0after"],
  ["half an emoji", "cut here \ud83d", "cut here \ufffd"],
  ["quotes and escapes", `'; -- "\\u0041" \\n\r\n\u2028 ?1`, `'; -- "\\u0041" \\n\r\n\u2028 ?1`],
  ["a number", "0012", "0012"],
])("a text with %s is stored as it was delivered", async (_name, text, stored) => {
  const { end, rows } = sessionOn(service);
  expect(textsOf(await end("r", text))).toEqual([stored]);
  expect(await rows()).toMatchObject([{ text: stored }]);
});

test.each(["__proto__", "007", "1e3", '["a",null]', "😀".repeat(512)])(
  "an odd id (%#) serves as any id",
  async (id) => {
    const { start, spawn, send, end, complete } = sessionOn(service, { session: id });
    await start(id, { inbound: id, announces: [id] });
    await spawn(id);
    await send(id, FINDINGS);
    await end(id, "");
    for (const round of [1, 2, 3]) await end(round, "");
    expect(await complete(id, FINDINGS)).toMatchObject({ run: id, action: "skip", evidence: [id] });
    expect(await start("again", { inbound: id })).toMatchObject({ alreadyAnswered: true });
  },
);

test("the deployment's policy stands under a call's own", async () => {
  const own = await serviceForTest({ variables: { REPLYONCE_POLICY: '{"bareText": "private"}' } });
  const { end } = sessionOn(own);
  expect((await end(1, ANSWER, { policy: { bareText: null } })).withheld).toMatchObject([
    { reason: "private" },
  ]);
  expect(textsOf(await end(2, ANSWER, { policy: { bareText: "Deliver" } }))).toEqual([ANSWER]);
});

test("a decision is one line of the log, without its text", async () => {
  const { session, end } = sessionOn(service);
  await end("r", "A private matter.");
  const lines = () =>
    service
      .logged()
      .split("\n")
      .filter((line) => line.includes(session));
  await expect.poll(lines).toHaveLength(1);
  expect(JSON.parse(lines()[0])).toEqual({
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    tenant: "acme",
    session,
    hook: "end-of-turn",
    action: "deliver",
    reason: "bare",
  });
  expect(service.logged()).not.toMatch(/private matter|pharmacy|test-bearer/);
});

test("a session's name stays text in the log", async () => {
  await sessionOn(service, { session: "a\u009b2J\u202e\nb" }).end("r", ANSWER);
  await expect.poll(service.logged).toContain(String.raw`"session":"a\u009b2J\u202e\nb"`);
});
