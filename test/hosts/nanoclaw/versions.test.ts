// What differs between NanoClaw 2.0 and the versions that stream blocks and write asynchronously.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ANSWER, origin, useService } from "../../client/setup.ts";
import { alice, createHost } from "./host.ts";

const newClient = useService();
const block = (text) => `<message to="alice">${text}</message>`;

async function setUp() {
  const context = await newClient();
  const host = createHost({ ...context.options, session: context.session });
  const attach = (options?, ids = [host.receive(alice)]) =>
    host.adapter.attach({ push() {} }, ids, options);
  return { ...context, host, attach };
}

test("a slow write is awaited, so that rows keep their order", async () => {
  const { host, attach } = await setUp();
  const delays = [40, 0];
  host.restart({
    writeMessageOut: (row) => sleep(delays.shift()).then(() => host.insert("messages_out", row)),
  });
  await attach().finish(block("Good morning.") + block(ANSWER));
  expect(host.texts()).toEqual(["Good morning.", ANSWER]);
});

test("a write that is rejected gets no receipt, and the next container makes it good", async () => {
  const { host, attach, rows } = await setUp();
  host.restart({ writeMessageOut: () => Promise.reject(new Error("disk full")) });
  await expect(attach().finish(ANSWER)).rejects.toThrow("disk full");
  expect(await rows()).toMatchObject([{ state: "pending" }]);
  host.restart();
  await attach().finish("Good morning.");
  expect(host.texts()).toEqual([ANSWER, "Good morning."]);
});

test.each([false, true])("a streamed block is written once (follow-up: %s)", async (isPushed) => {
  const { host, attach } = await setUp();
  const turns = attach({ streamsBlocks: true });
  host.toolSend(ANSWER);
  if (isPushed) turns.followUp([host.receive(alice)]);
  await turns.finish(block(ANSWER));
  expect(host.texts()).toEqual([ANSWER]);

  // The next turn's block is one that the stream missed.
  turns.followUp([host.receive(alice)]);
  await turns.finish(block(ANSWER));
  expect(host.texts()).toEqual([ANSWER, ANSWER]);
});

test.each([
  [{ timestamp: "2026-03-01 10:00:00" }, "2026-03-01T10:00:00.000Z"],
  [{ timestamp: "2026-03-01T10:00:00.250Z" }, "2026-03-01T10:00:00.250Z"],
  [
    { timestamp: "2026-03-01 10:00:00", deliver_after: "2026-03-01T12:00:00+01:00" },
    "2026-03-01T11:00:00.000Z",
  ],
])("a tool's row with %j was sent at %s", async (times, sentAt) => {
  const { host, attach, rows } = await setUp();
  const turns = attach();
  host.toolSend(ANSWER, times);
  await turns.finish(null);
  expect(await rows()).toMatchObject([{ sentAt }]);
});

test("a query that ends with no result gives up its round, and keeps its sends", async () => {
  const { host, attach, operator, session, rows } = await setUp();
  const turns = attach();
  host.toolSend("On it.");
  await turns.interrupt();
  await turns.interrupt();
  expect(await rows()).toMatchObject([{ text: "On it.", state: "delivered" }]);
  await expect(operator.strict.roundStart({ session, round: "next" })).resolves.toBeDefined();
});

test("a preview that is edited into the answer is not followed by the answer", async () => {
  const { host, attach } = await setUp();
  const turns = attach();
  host.toolSend("Looking…", { id: "preview" });
  host.insert("delivered", { message_out_id: "preview", platform_message_id: "7001:42" });
  const edit = { operation: "edit", messageId: "7001:42", text: ANSWER };
  host.toolSend("", { content: JSON.stringify(edit) });
  await turns.finish(ANSWER);
  expect(host.texts()).toEqual(["Looking…", ANSWER]);
});

test("a session key is enough to recover, to screen a send and to end a turn", async () => {
  const { host, attach, operator, session, warnings, rows } = await setUp();
  await operator.endOfTurn({ session, round: 1, origin, text: "Good morning." });
  host.restart(await operator.sessionKey({ session, expiresInSeconds: 60 }));
  const turns = attach();
  const row = host.toolRow("On it.", { timestamp: new Date().toISOString() });
  host.insert("messages_out", await host.adapter.screen(row));
  await turns.finish(ANSWER);
  expect([host.texts(), warnings]).toEqual([["Good morning.", "On it.", ANSWER], []]);
  expect((await rows()).map(({ state }) => state)).toEqual(Array(3).fill("delivered"));
});
