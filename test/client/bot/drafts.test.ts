// The bot with no service and a fake clock, so that a test decides when each draft is due.
import { createHash } from "node:crypto";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createBot } from "../../../src/client/index.ts";

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  // WebCrypto hashes on another thread, and on a busy machine the fake clock would run ahead of it.
  vi.spyOn(crypto.subtle, "digest").mockImplementation(
    async (_algorithm, data) => Uint8Array.from(createHash("sha256").update(data).digest()).buffer,
  );
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Streams each chunk and lets `pauseMs` pass. Returns every call to the platform, and the chat. */
async function play(chunks, pauseMs, options = {}) {
  const calls = [];
  const chat = [];
  const show = (index, text) => {
    calls.push({ text, at: Date.now() });
    chat[index] = text;
    return { platformMessageId: index };
  };
  const bot = createBot({
    url: "http://127.0.0.1:1",
    key: "made-up",
    fetch: () => Promise.reject(new Error("down")),
    retries: 0,
    onWarning() {},
    onError: (error) => expect(error.code).toBe("unreachable"),
    name: "shop",
    channel: "test",
    recoverSeconds: false,
    post: async ({ text }) => show(chat.length, text),
    edit: async ({ text, platformMessageId }) => show(Number(platformMessageId), text),
    async *respond() {
      for (const chunk of chunks) {
        yield chunk;
        await vi.advanceTimersByTimeAsync(pauseMs);
      }
    },
    ...options,
  });
  await bot.handle({ id: 1, chat: 1, text: "Hello" });
  return { calls, chat };
}

const sentence = fc.constantFrom("It is 12 km.", "Take the bus 🚌 today.", "Tickets cost 3 euros.");
const hidden = fc
  .constantFrom("think", "thinking", "internal", "plan")
  .map((tag) => `<${tag}>ZZZ secret.\n\nZZZ more.</${tag}>`);
const token = fc.constantFrom("", "NO_REPLY", "**NO_REPLY**", "ANNOUNCE_SKIP");

function cut(text, places) {
  const ends = [...new Set([...places.map((place) => place % text.length), text.length])];
  return ends.sort((a, b) => a - b).map((end, n) => text.slice(ends[n - 1] ?? 0, end));
}

test("however a stream is cut, no draft shows a hidden section, a tag or part of a token", async () => {
  let drafted = 0;
  const parts = fc
    .array(fc.oneof(sentence, hidden), { minLength: 1, maxLength: 6 })
    .filter((pieces) => pieces.some((piece) => !piece.startsWith("<")));
  const places = fc.array(fc.nat(), { maxLength: 40, size: "max" });
  const property = fc.asyncProperty(parts, token, places, async (pieces, last, at) => {
    const chunks = cut([...pieces, last].join("\n"), at);
    const options = { maxLength: 40, policy: { hiddenTags: ["plan"] } };
    const { calls, chat } = await play(chunks, 1_000, options);
    // No sentence has any of these, nor half of an emoji.
    const leaks = calls.filter(({ text }) => /[<>*_ZNA]|secret/.test(text) || !text.isWellFormed());
    expect(leaks).toEqual([]);
    const words = (texts) => texts.join(" ").split(/\s+/).filter(Boolean);
    expect(words(chat)).toEqual(words(pieces.filter((piece) => !piece.startsWith("<"))));
    expect(chat.filter((text) => text.length > 40)).toEqual([]);
    drafted += calls.length - chat.length;
  });
  await fc.assert(property, { seed: 12, numRuns: 100 });
  expect(drafted).toBeGreaterThan(50);
});

test("drafts come at most once an interval", async () => {
  const { calls } = await play(Array(100).fill("word "), 100);
  const drafts = calls.slice(0, -1);
  expect(drafts.length).toBeGreaterThan(4);
  const gaps = drafts.slice(1).map(({ at }, n) => at - drafts[n].at);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(1_000);
});

test("a rate limit on a draft is waited out, and that draft is never sent late", async () => {
  const tried = [];
  const post = async ({ text }) =>
    tried.push({ text, at: Date.now() }) === 1
      ? { state: "retry", afterSeconds: 5 }
      : { platformMessageId: 0 };
  await play(Array(10).fill("word "), 1_000, { post });
  expect(tried).toHaveLength(2);
  expect(tried[1].at - tried[0].at).toBe(5_000);
  expect(tried[1].text.length).toBeGreaterThan(tried[0].text.length);
});

test("with startsInReasoning, nothing is shown before the closing tag", async () => {
  const chunks = ["The secret is here. ", "</think>It is 12 km. ", "Take the bus."];
  const { calls } = await play(chunks, 1_000, { startsInReasoning: true });
  expect(calls.map(({ text }) => text)).toEqual(["It is 12 km.", "It is 12 km. Take the bus."]);
});
