import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { faults } from "./proxy.ts";
import { ANSWER, IN_PARTS, LONG_ANSWER, origin, PARTS, team, useService } from "./setup.ts";

const newHost = useService();
const buttons = { buttons: [{ label: "Restore", data: "restore:42" }] };

/** A platform that gives these results for one text, and then takes it. */
function refusing(send, text, ...results) {
  return async (message) => (message.text === text && results.shift()) || send(message);
}

describe.each(["up", "down"])("with the service %s", (service) => {
  async function host() {
    const made = await newHost();
    if (service === "down") made.proxy.fail(faults.reset);
    return made;
  }

  test("a preview that is edited into the full answer is not followed by the answer", async () => {
    const { round, received } = await host();
    const model = async ({ send, edit }) => {
      const { id } = await send({ text: "The backup fin" });
      await edit(id, { text: ANSWER });
      return ANSWER;
    };
    const send = async (message) => ({ platformMessageId: 70 + received.push(message) });
    await round(model, { send });
    expect(received).toMatchObject([
      { text: "The backup fin" },
      { text: ANSWER, operation: "edit", edits: received[0].id, editsPlatformMessageId: "71" },
    ]);
  });

  test("what the host sent by itself is not sent again", async () => {
    const { round, texts } = await host();
    await round(async ({ record }) => {
      expect(await record({ text: ANSWER })).toEqual({ state: "delivered" });
      return ANSWER;
    });
    expect(texts()).toEqual([]);
  });

  test("of three parts the second fails once: a retry from the top sends what is missing", async () => {
    const { round, send, texts } = await host();
    const sendAll = async (turn) => {
      for (const text of PARTS) if ((await turn.send({ text })).state === "failed") return false;
      return true;
    };
    const model = async (turn) => void ((await sendAll(turn)) || (await sendAll(turn)));
    await round(model, { send: refusing(send, PARTS[1], { state: "failed" }) });
    expect(texts()).toEqual(PARTS);
  });

  test("a message keeps its buttons, and other buttons make another message", async () => {
    const { round, received } = await host();
    await round(async ({ send }) => {
      for (const payload of [buttons, buttons, { buttons: [] }])
        await send({ text: "Go?", payload });
    });
    expect(received.map(({ payload }) => payload)).toEqual([buttons, { buttons: [] }]);
  });

  test("a short rate limit on the second part is waited out", async () => {
    const { round, send, texts } = await host();
    const limited = refusing(send, PARTS[1], { state: "retry", afterSeconds: "0.05" });
    const result = await round(async () => LONG_ANSWER, { ...IN_PARTS, send: limited });
    expect([texts(), result.retryAfterSeconds]).toEqual([PARTS, undefined]);
  });
});

test("an edit goes to its message's chat, and names no message of another", async () => {
  const { round, received } = await newHost();
  const model = async ({ send, edit }) => {
    const { id } = await send({ text: "Looking", to: team });
    await edit(id, { text: ANSWER });
    await edit(id, { text: ANSWER, to: origin });
  };
  await round(model, { send: async (one) => ({ platformMessageId: received.push(one) }) });
  expect(received.slice(1).map((one) => [one.to, one.editsPlatformMessageId])).toEqual([
    [team, "1"],
    [origin, undefined],
  ]);
});

test("buttons come back through the outbox", async () => {
  const { operator, session, drain, received } = await newHost();
  await operator.messages({ session, id: 1, to: origin, text: "Go?", payload: buttons });
  await drain({ olderThanSeconds: 0 });
  expect(received).toMatchObject([{ payload: buttons }]);
});

describe("a rate limit that is too long to wait out", () => {
  const limit = { state: "retry", afterSeconds: 1 };
  const impatient = { rateLimitWaitSeconds: 0 };

  test.each(["this process", "another"])(
    "leaves the rest to the outbox, which %s drains in order, once each",
    async (who) => {
      const { client, options, round, session, send, texts, rows } = await newHost(impatient);
      const limited = refusing(send, PARTS[1], limit, limit);
      const drainer = who === "another" ? createClient(options) : client;
      let result = await round(async () => LONG_ANSWER, { ...IN_PARTS, send: limited });
      expect(result.sent.map(({ state }) => state)).toEqual(["delivered", "retry", "retry"]);
      for (const after of [["retry"], ["delivered", "delivered"]]) {
        await sleep(result.retryAfterSeconds * 1000);
        result = await drainer.drainOutbox({ session, send: limited });
        expect(result.sent.map(({ state }) => state)).toEqual(after);
      }
      expect([texts(), result.retryAfterSeconds]).toEqual([PARTS, undefined]);
      expect((await rows()).map(({ state }) => state)).toEqual(PARTS.map(() => "delivered"));
    },
  );

  test("holds back the turn's later messages to that chat, but not to another", async () => {
    const { round, drain, send, texts } = await newHost(impatient);
    const model = async (turn) => {
      await turn.send({ text: "On it", role: "progress" });
      await turn.send({ text: "A backup was asked for.", to: team });
      await sleep(1_200);
      return ANSWER;
    };
    const { retryAfterSeconds } = await round(model, { send: refusing(send, "On it", limit) });
    await sleep(retryAfterSeconds * 1000);
    await drain();
    expect(texts()).toEqual(["A backup was asked for.", "On it", ANSWER]);
  });

  test.each([
    ["in observe mode", { mode: "observe" }],
    ["with a refused key", { key: "a-key-that-was-rotated-away" }],
  ])("is waited out all the same %s, where no outbox would send it", async (_name, options) => {
    const { round, send, texts } = await newHost({ ...impatient, ...options });
    await round(async () => ANSWER, {
      send: refusing(send, ANSWER, { ...limit, afterSeconds: 0.1 }),
    });
    expect(texts()).toEqual([ANSWER]);
  });
});

test("a drain does not send part 3 while part 2 is on its way", async () => {
  const { round, drain, send, texts } = await newHost();
  const slow = async (message) => {
    if (message.text === PARTS[1]) await drain({ olderThanSeconds: 0 });
    return send(message);
  };
  await round(async () => LONG_ANSWER, { ...IN_PARTS, send: slow });
  expect(texts()).toEqual(PARTS);
});

test("a row that has had ten tries within its hour is still tried again", async () => {
  const { operator, session, drain, attention } = await newHost({ rateLimitWaitSeconds: 0 });
  await operator.messages({ session, id: 1, to: origin, text: ANSWER });
  for (let retries = 0; retries < 9; retries++) {
    await operator.receipts({ session, id: 1, state: "retry" });
    if (retries < 8) await operator.outbox({ session });
  }
  const result = await drain({ send: async () => ({ state: "retry" }) });
  expect(result).toMatchObject({ sent: [{ state: "retry" }], retryAfterSeconds: 60 });
  expect(await attention()).toEqual([]);
});
