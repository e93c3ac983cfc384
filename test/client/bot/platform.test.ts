import { expect, test, vi } from "vitest";
import { toMessage } from "../../../src/client/degraded/bodies.ts";
import { decideMessage } from "../../../src/client/degraded/messages.ts";
import { attempt } from "../../../src/client/sending/attempt.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn, gate, until } from "./setup.ts";

const service = await serviceForFile();
const to = { channelType: "test", platformId: "1" };
const response = (status, headers = {}) => new Response("", { status, headers });
const flood = { ok: false, error_code: 429, parameters: { retry_after: 7 } };

test.each([
  [
    { ok: true, ts: "1.2" },
    { state: "delivered", platformMessageId: "1.2" },
  ],
  [
    { id: "1", state: "sent" },
    { state: "delivered", platformMessageId: "1" },
  ],
  [{ message_id: 5 }, { state: "delivered", platformMessageId: 5 }],
  [Response.json({ ok: true, result: { message_id: 5 } }), { platformMessageId: 5 }],
  [{ id: { serial: 5 } }, { state: "delivered", platformMessageId: undefined }],
  [{ state: "Rejected" }, { state: "failed" }],
  [false, { state: "failed" }],
  [
    { ok: false, error: "channel_not_found" },
    { state: "failed", error: "channel_not_found" },
  ],
  [{ ok: false, error: "ratelimited" }, { state: "retry" }],
  [{ ok: false, error: "internal_error" }, { state: "unknown" }],
  [flood, { state: "retry", afterSeconds: 7 }],
  [
    { message: "You are being rate limited.", retry_after: 0.5 },
    { state: "retry", afterSeconds: 0.5 },
  ],
  [
    { statusCode: 429, headers: { "retry-after": "3" } },
    { state: "retry", afterSeconds: 3 },
  ],
  [{ statusCode: 404, headers: {} }, { state: "failed" }],
  [{ error: { message: "No such user", code: 100 } }, { state: "failed", error: "No such user" }],
  [{ data: {}, error: null }, { state: "delivered" }],
  [response(200), { state: "delivered" }],
  [response(403), { state: "failed", error: "HTTP 403" }],
  [response(429, { "Retry-After": "3" }), { state: "retry", afterSeconds: 3 }],
  [response(503), { state: "retry", afterSeconds: undefined }],
  [response(502), { state: "unknown" }],
  [Response.json(flood, { status: 429 }), { state: "retry", afterSeconds: 7 }],
  [Response.json({ ok: false, error: "is_archived" }), { state: "failed", error: "is_archived" }],
])("a send that returns %o is %o", async (returned, receipt) => {
  const message = { session: "s", id: "m", to, text: "Hello" };
  expect(await attempt(async () => returned as never, message)).toMatchObject(receipt);
});

test.each([
  ["grammY's rate limit", flood, "retry", 7],
  ["one inside a response's body", { response: { statusCode: 429, body: flood } }, "retry", 7],
  ["Slack's", { code: "slack_webapi_rate_limited_error", retryAfter: 4 }, "retry", 4],
  ["axios's", { response: { status: 429, headers: { "retry-after": "3" } } }, "retry", 3],
  ["ky's", { response: response(503, { "Retry-After": "2" }) }, "retry", 2],
  [
    "discord.js's",
    { name: "RateLimitError[/x]", timeToReset: 900, retryAfter: 1500 },
    "retry",
    1.5,
  ],
  ["a wrapped one with no wait", { cause: { status: 429 } }, "retry", undefined],
  ["a gateway's fault", { response: response(502) }, "unknown", undefined],
  [
    "an error that quotes a text",
    { message: "Reset while sending: 429 rate limit" },
    "unknown",
    undefined,
  ],
])("a send that throws %s", async (_name, fields, state, afterSeconds) => {
  const send = () => Promise.reject(Object.assign(new Error("No."), fields));
  const receipt = await attempt(send, { session: "s", id: "m", to, text: "Hello" });
  expect([receipt.state, receipt.afterSeconds]).toEqual([state, afterSeconds]);
});

test("a reply outlasts rate limits that the platform's library throws", async () => {
  const room = chatOn(service);
  const limited = Object.assign(new Error("Slow down."), flood, { parameters: { retry_after: 0 } });
  const post = vi
    .fn(room.platform.post)
    .mockRejectedValueOnce(limited)
    .mockRejectedValueOnce(limited);
  await room.start(() => ANSWER, { post }).say(1);
  expect([room.texts(), await room.listed()]).toEqual([[ANSWER], []]);
});

test("a post that returns a 429 is tried again, and one that returns `ok: false` is listed", async () => {
  const room = chatOn(service);
  const post = vi
    .fn()
    .mockResolvedValueOnce(response(429, { "Retry-After": "0" }))
    .mockResolvedValue({ ok: false, error: "is_archived" });
  await room.start(() => ANSWER, { post }).say(1);
  expect(post).toHaveBeenCalledTimes(2);
  expect(await room.listed()).toContain("failed");
  expect(String(room.errors)).toContain("is_archived");
});

test("a draft's edit that lands after the last one is written over", async () => {
  const room = chatOn(service);
  const [asked, lands] = [gate(), gate()];
  let edits = 0;
  async function edit(message) {
    const call = ++edits;
    if (call === 1) {
      asked.open();
      await lands.opened;
    }
    return call === 3 ? { state: "retry", afterSeconds: 0 } : room.platform.edit(message);
  }
  async function* respond() {
    yield "Take the tablets ";
    await until(() => expect(room.messages).toHaveLength(1));
    yield "daily, with ";
    await asked.opened;
    yield "no alcohol.";
  }
  await room.start(respond, { edit, postSeconds: 0.2 }).say(1);
  lands.open();
  const whole = "Take the tablets daily, with no alcohol.";
  const half = expect.not.stringContaining("alcohol");
  await until(() => expect(room.messages).toEqual([[half, whole, half, whole]]));
});

test("a refused edit is listed until a later edit of that message arrives", async () => {
  const room = chatOn(service);
  const edit = vi.fn().mockResolvedValueOnce({ state: "failed", error: "No." });
  const bot = room.start(
    async (turn) => void (await turn.edit(turn.messages[0].text, "Approved.")),
    {
      edit,
    },
  );
  await bot.say(1, "card-1");
  expect(await room.listed()).toEqual(["failed"]);
  await bot.say(2, "card-2");
  expect(await room.listed()).toEqual(["failed"]);
  await bot.say(3, "card-1");
  expect(await room.listed()).toEqual([]);
});

test("files may be given as `{name}`, and more than a name is refused with its cause", async () => {
  const room = chatOn(service);
  const post = vi.fn();
  const respond = async (turn) => {
    for (const name of ["a.png", "b.png"]) await turn.send("Chart", { files: [{ name }] });
    await turn.send("Chart", { files: [{ name: "b.png", url: "https://example.com/c" }] });
  };
  await room.start(respond, { post, errorText: "" }).say(1);
  expect(post.mock.calls.map(([{ files }]) => files)).toEqual([["a.png"], ["b.png"]]);
  expect(String(room.errors)).toContain("Put other fields in payload");
});

test("the client never takes two attachments that are not names for the same", () => {
  const chart = (id) => ({ session: "s", id, to, text: "Chart", files: [new Blob([id]) as never] });
  const first = { ...toMessage(chart("a")), state: "delivered" } as const;
  expect(decideMessage(chart("b"), { origin: to, messages: [first] }).action).toBe("send");
});

test("with an inbox, calls in one tick take effect in the order made", async () => {
  const room = chatOn(service);
  const inbox = { put() {}, delete() {}, list: async () => [] };
  const bot = room.start((turn) => `Answer ${turn.messages.map(({ id }) => id)}`, { inbox });
  void bot.say(1);
  void bot.stop({ id: 2, chat: room.chat });
  void bot.say(3);
  await bot.close();
  expect(room.texts()).toEqual(["Answer 3"]);
});
