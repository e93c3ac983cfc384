import { describe, expect, test } from "vitest";
import { createClient, ReplyonceError } from "../../src/client/index.ts";
import { faults } from "./proxy.ts";
import { ANSWER, origin, useService } from "./setup.ts";

const newHost = useService();
const unavailable = { code: "storage-unavailable", detail: "Try again." };

describe("keys", () => {
  test("a whsec_ key signs posts and reads, and is never sent", async () => {
    const { options, service, proxy, session } = await newHost();
    const client = createClient({ ...options, key: `${service.keys.signing}\n` });
    await client.strict.endOfTurn({ session, round: 1, origin, text: "Grüße 👋" });
    const { messages } = await client.read.messages({ session });
    expect(messages.map((row) => row.text)).toEqual(["Grüße 👋"]);
    expect(JSON.stringify(proxy.calls)).not.toContain(service.keys.signing.slice(6));
  });

  test.each([
    [{ key: undefined }, /key is missing/],
    [{ key: "whsec_not base64!" }, /base64/],
    [{ url: "localhost:8787" }, /http/],
    [{ mode: "observer" }, /mode/],
    [{ timeoutMs: Number.NaN }, /timeoutMs/],
    [{ rateLimitWaitSeconds: 60 }, /rateLimitWaitSeconds/],
  ])("%o is refused at once", (bad, message) => {
    const options = { url: "http://127.0.0.1:1", key: "k".repeat(24), ...bad };
    expect(() => createClient(options)).toThrow(message);
  });
});

describe("strict calls", () => {
  test.each(["/", "/v1", "/v1/"])("take a url that ends in %s", async (end) => {
    const { options, session } = await newHost();
    const client = createClient({ ...options, url: options.url + end });
    expect(await client.strict.spawn({ session, run: 7n })).toMatchObject({ replayed: false });
  });

  test("throw the problem's code and fields, without a retry", async () => {
    const { client, session, proxy } = await newHost({ retries: 2 });
    const error = await client.strict.spawn({ session, run: 1, lable: "x" }).catch((e) => e);
    expect(error).toBeInstanceOf(ReplyonceError);
    expect(error).toMatchObject({ code: "invalid-request", status: 400 });
    expect(error.errors[0].pointer).toContain("lable");
    expect(proxy.calls).toHaveLength(1);
  });

  test("pass on how long a busy session asks to wait", async () => {
    const { client, session } = await newHost();
    await client.strict.roundStart({ session, round: 1 });
    await expect(client.strict.roundStart({ session, round: 2 })).rejects.toMatchObject({
      code: "round-in-progress",
      retryAfterSeconds: expect.any(Number),
    });
  });

  test("add waitSeconds to the deadline", async () => {
    const { client, operator, session } = await newHost({ timeoutMs: 50 });
    await operator.strict.roundStart({ session, round: 1 });
    const waiting = client.strict.roundStart({ session, round: 2, waitSeconds: 20 });
    await new Promise((resolve) => setTimeout(resolve, 300));
    await operator.strict.endOfTurn({ session, round: 1 });
    expect(await waiting).toMatchObject({ replayed: false });
  });

  test("send the client's policy, under a call's own", async () => {
    const { client, session } = await newHost({ policy: { bareText: "private" } });
    const end = (round, policy) =>
      client.strict.endOfTurn({ session, round, origin, text: ANSWER, policy });
    expect((await end(1, { bareText: null })).action).toBe("silent");
    expect((await end(2, { bareText: "deliver" })).action).toBe("deliver");
  });
});

describe("retries", () => {
  test("repeat a call whose answer was lost, which stores it once", async () => {
    const { client, proxy, session, rows } = await newHost({ retries: 2 });
    proxy.fail(faults.loseAnswer, { times: 1 });
    const answer = await client.endOfTurn({ session, round: 1, origin, text: ANSWER });
    expect(answer).toMatchObject({ action: "deliver", replayed: true });
    expect(await rows()).toMatchObject([{ id: answer.deliveries[0].id }]);
  });

  test("wait for Retry-After", async () => {
    const { client, proxy, session } = await newHost({ retries: 2 });
    proxy.fail(faults.answer(503, unavailable, { "retry-after": "1" }), { times: 1 });
    await client.strict.spawn({ session, run: 1 });
    expect(proxy.calls[1].at - proxy.calls[0].at).toBeGreaterThan(700);
  });

  test("stop where Retry-After is past the deadline", async () => {
    const { client, proxy, session } = await newHost({ retries: 2 });
    proxy.fail(faults.answer(503, unavailable, { "retry-after": "3600" }));
    await expect(client.strict.spawn({ session, run: 1 })).rejects.toMatchObject({
      code: "storage-unavailable",
    });
    expect(proxy.calls).toHaveLength(1);
  });

  test("share one deadline", async () => {
    const { client, proxy, session } = await newHost({ retries: 5, timeoutMs: 300 });
    proxy.fail(faults.hang);
    await expect(client.strict.spawn({ session, run: 1 })).rejects.toMatchObject({
      code: "timeout",
    });
    expect(proxy.calls.length).toBeLessThan(2);
  });

  test("end after the number asked for", async () => {
    const { client, proxy, session } = await newHost({ retries: 2 });
    proxy.fail(faults.reset);
    await expect(client.strict.spawn({ session, run: 1 })).rejects.toMatchObject({
      code: "unreachable",
    });
    expect(proxy.calls).toHaveLength(3);
  });
});

test("reads, releases and erases a session whose name needs escaping", async () => {
  const { client } = await newHost();
  const session = `a&b=c +#/${crypto.randomUUID()}`;
  const { withheld } = await client.endOfTurn({ session, round: 1, text: ANSWER });
  const { delivery } = await client.release({ session, id: withheld[0].id, to: origin });

  expect((await client.read.messages({ session })).messages).toMatchObject([{ id: delivery.id }]);
  expect(JSON.stringify(await client.read.timeline({ session }))).toContain("no-origin");
  expect(JSON.stringify(await client.read.sessions({ limit: 100 }))).toContain(session);
  expect(JSON.stringify(await client.read.stats())).toContain("no-origin");
  await expect(client.read.health()).resolves.toBeTypeOf("object");

  await client.erase({ session });
  expect((await client.read.messages({ session })).messages).toEqual([]);
});

test("dismisses an item of the attention list", async () => {
  const { client, round, session, attention } = await newHost();
  await round(async () => ANSWER, { send: async () => ({ state: "failed" }) });
  const [{ id }] = await attention();
  expect(await client.dismiss({ session, id })).toEqual({ dismissed: true });
  expect(await attention()).toEqual([]);
});
