// The bridge on the real Chat SDK, with its Slack and Telegram adapters against mocks.
import { createSlackAdapter } from "@chat-adapter/slack";
import { createMemoryState } from "@chat-adapter/state-memory";
import { createTelegramAdapter } from "@chat-adapter/telegram";
import { Actions, Button, Card, Chat, ConsoleLogger } from "chat";
import { describe, expect, onTestFinished, test } from "vitest";
import { resultOf } from "../../../src/client/frameworks/chat-sdk/refusals.ts";
import { clickOf, createChatBot } from "../../../src/client/frameworks/chat-sdk.ts";
import { receiptOfThrown } from "../../../src/client/sending/thrown.ts";
import { startBotApi } from "../../examples/bot-api.ts";
import { freePort } from "../../examples/loopback.ts";
import {
  BOT_TOKEN,
  buttonOf,
  DIRECT,
  SIGNING_SECRET,
  signed,
  startSlack,
} from "../../examples/slack-api.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, until } from "../bot/setup.ts";

const service = await serviceForFile();
const logger = new ConsoleLogger("silent");
const NO_RETRIES = { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
const card = Card({
  children: [Actions([Button({ id: "approve", label: "Approve", value: "2.4" })])],
});

const slackAdapter = (apiUrl, options = NO_RETRIES) =>
  createSlackAdapter({
    apiUrl,
    botToken: BOT_TOKEN,
    signingSecret: SIGNING_SECRET,
    webClientOptions: { ...options, logLevel: "error" },
    logger,
  });

/** A bot with a new `Chat`, which remembers no message. `take` resolves when its turn is over. */
function botOn(adapters, respond, { concurrency = "concurrent", ...options } = {}) {
  const state = createMemoryState();
  const chat = new Chat({ userName: "helper", adapters, state, concurrency, logger });
  const turns = [];
  const errors = [];
  const bot = createChatBot(chat, {
    url: service.url,
    key: service.keys.bearer,
    timeoutMs: 20_000,
    name: "helper",
    recoverSeconds: false,
    onError: (error) => errors.push(error),
    respond: (turn) => respond(turns[turns.push(turn) - 1], bot),
    ...options,
  });
  onTestFinished(bot.close);
  async function take(request) {
    const tasks = [];
    await Object.values(bot.webhooks)[0](request, { waitUntil: (task) => tasks.push(task) });
    await Promise.all(tasks);
    await bot.idle();
  }
  return { bot, turns, errors, take };
}

describe("on Slack", () => {
  async function stage(respond, options) {
    const slack = await startSlack();
    const { take, ...bot } = botOn({ slack: slackAdapter(slack.url) }, respond, options);
    const deliver = async (message) => {
      for (const one of message.deliveries) await take(signed("http://bot/", one));
      return message;
    };
    const ask = (more) => deliver(slack.say("UANA", "<@UBOT> how did the backup go?", more));
    return { slack, deliver, ask, ...bot };
  }

  test("a turn has the author, the files and a link's address", async () => {
    const { slack, deliver, turns } = await stage(() => ANSWER);
    const files = [{ name: "plan.pdf", mimetype: "application/pdf", size: 9 }];
    await deliver(slack.say("UANA", "<@UBOT> see <https://example.com/a|this>", { files }));
    expect(turns[0].messages).toMatchObject([
      {
        text: "@helper see this\nhttps://example.com/a",
        author: { id: "UANA", name: "Ana", isBot: false },
        files: [{ name: "plan.pdf", mimeType: "application/pdf", size: 9 }],
      },
    ]);
  });

  test("it answers direct messages and its own threads, but no other, nor what is not accepted", async () => {
    const accept = ({ author }) => author.id !== "UCY";
    const { slack, deliver, ask } = await stage(
      ({ messages }) => `To ${messages[0].author.name}.`,
      { accept },
    );
    await deliver(slack.say("UBEN", "Lunch?"));
    const { ts } = await ask();
    for (const user of ["UCY", "UBEN"]) await deliver(slack.say(user, "And?", { thread_ts: ts }));
    await deliver(slack.say("UANA", "Hello", { channel: DIRECT, channel_type: "im" }));
    const received = slack.messages.map(({ versions, thread }) => [versions[0], thread]);
    expect(received).toEqual([
      ["To Ana.", ts],
      ["To Ben.", ts],
      ["To Ana.", undefined],
    ]);
  });

  test.each([
    [false, 1],
    [true, 2],
  ])(
    "with answerEdits %s, an edit that comes twice makes %i answers",
    async (answerEdits, count) => {
      const { slack, deliver, ask } = await stage(({ messages }) => `Re: ${messages[0].text}`, {
        answerEdits,
      });
      const edit = slack.edit(await ask(), "<@UBOT> how did the restore go?");
      await deliver(await deliver(edit));
      expect(slack.messages).toHaveLength(count);
    },
  );

  test("a stream is shown in edits of one message, while the bot is typing", async () => {
    const { slack, ask } = await stage(
      async function* () {
        yield ANSWER.slice(0, 30);
        await until(() =>
          expect([slack.messages.length, slack.statuses]).toEqual([1, ["Typing..."]]),
        );
        yield ANSWER.slice(30);
      },
      { editIntervalMs: 10 },
    );
    await ask();
    expect([slack.texts(), slack.messages[0].versions.length]).toEqual([[ANSWER], 2]);
    await until(() => expect(slack.statuses).toEqual(["Typing...", ""]));
  });

  test("a card shows its text, and repeated clicks are one turn that can mark it", async () => {
    const { slack, deliver, ask, turns } = await stage(async (turn) => {
      const click = clickOf(turn.messages[0]);
      if (!click) return void (await turn.send("Deploy?", { kind: "card", payload: card }));
      await turn.edit(click.messageId, `Approved ${click.value.length}.`);
      return "Deployed.";
    });
    await ask();
    const [posted] = slack.messages;
    expect(posted.blocks[0].text.text).toBe("Deploy?");
    const button = { ...buttonOf(posted), value: "x".repeat(2_000) };
    for (const user of ["UBEN", "UCY"]) await deliver(slack.click(user, posted, button));
    expect([slack.texts(), turns.length]).toEqual([["Approved 2000.", "Deployed."], 2]);
  });

  test("a rate limit is waited out", async () => {
    const { slack, ask } = await stage(() => ANSWER);
    slack.faults.push({ status: 429, headers: { "retry-after": "1" } });
    const askedAt = Date.now();
    await ask();
    await until(() => expect(slack.texts()).toEqual([ANSWER]));
    expect(slack.messages[0].at - askedAt).toBeGreaterThanOrEqual(1_000);
  });

  test("a refusal, and files with no readFile, are failed sends that name the cause", async () => {
    const results = [];
    const { slack, ask } = await stage(async (turn) => {
      results.push(await turn.send(ANSWER), await turn.send("The log.", { files: ["log.txt"] }));
    });
    slack.faults.push({ body: { ok: false, error: "is_archived" } });
    await ask();
    expect(results).toMatchObject([
      { state: "failed", reason: expect.stringContaining("is_archived") },
      { state: "failed", reason: expect.stringContaining("readFile") },
    ]);
  });

  test("settings that would lose or repeat messages are refused", () => {
    const url = "http://127.0.0.1:1/";
    const start = (slack, options) => () => botOn({ slack }, () => ANSWER, options);
    expect(start(slackAdapter(url), { concurrency: null })).toThrow('concurrency: "concurrent"');
    expect(start(slackAdapter(url, {}))).toThrow("retries: 0");
  });

  test("a post that made no connection is known not to have arrived", async () => {
    const adapter = slackAdapter(`http://127.0.0.1:${await freePort()}/`);
    const error = await adapter
      .postMessage("slack:C1:", "Hi")
      .catch(resultOf)
      .catch((one) => one);
    expect(receiptOfThrown(error).state).toBe("retry");
  });
});

describe("on Telegram", () => {
  let lastChatId = 9000;

  async function stage(respond, options) {
    const api = await startBotApi(++lastChatId);
    const start = () => {
      const settings = { apiBaseUrl: api.url, botToken: "1:made-up", secretToken: "made-up" };
      const telegram = createTelegramAdapter({ ...settings, mode: "webhook", logger });
      const { take, ...bot } = botOn({ telegram }, respond, options);
      const headers = { "x-telegram-bot-api-secret-token": settings.secretToken };
      const deliver = (update) =>
        take(new Request("http://bot/", { method: "POST", headers, body: JSON.stringify(update) }));
      return { deliver, ...bot };
    };
    return { api, start, texts: api.texts };
  }

  test("a message, its copy at a replica and its edit get one answer, in its topic", async () => {
    const { api, start, texts } = await stage(() => ANSWER);
    const update = api.update("How did the backup go?", { message_thread_id: 12 });
    await Promise.all([start().deliver(update), start().deliver(update)]);
    const edited_message = { ...update.message, text: "How did it go?", edit_date: 2 };
    await start().deliver({ update_id: 99, edited_message });
    expect([texts(), api.messages[0].topic]).toEqual([[ANSWER], 12]);
    expect(api.actions).toContain("typing");
  });

  test("a long answer whose second part gets a 429 arrives whole and in order", async () => {
    const text = Array.from({ length: 30 }, (_, n) =>
      `Stop ${n}:`.padEnd(297, " rail").concat("."),
    ).join("\n\n");
    const { api, start, texts } = await stage(() => text);
    const limit = api.rateLimit(2, 1);
    await start().deliver(api.update("List every stop."));
    await until(() => expect(texts().join("\n\n")).toBe(text));
    expect(limit.refusals).toBe(1);
  });

  test("a card has its buttons, and a click can mark it", async () => {
    const { api, start, texts } = await stage(async (turn) => {
      const click = clickOf(turn.messages[0]);
      if (click) await turn.edit(click.messageId, `Approved ${click.value}`);
      else await turn.send("Deploy?", { kind: "card", payload: card });
    });
    const { deliver, turns } = start();
    const update = api.update("Deploy 2.4");
    await deliver(update);
    const { id, reply_markup } = api.messages[0];
    const click = {
      from: update.message.from,
      message: { ...update.message, message_id: id },
      data: reply_markup.inline_keyboard[0][0].callback_data,
    };
    for (const n of [101, 102])
      await deliver({ update_id: n, callback_query: { id: `${n}`, ...click } });
    expect([texts(), turns.length]).toEqual([["Approved 2.4"], 2]);
  });

  test("a file is downloaded, and one is uploaded", async () => {
    const readFile = (filename) => ({ filename, data: Buffer.from("all is well") });
    const { api, start } = await stage(
      async (turn, bot) => {
        const bytes = await bot.download(turn.chat, turn.messages[0].files[0]);
        await turn.send(`It says ${new TextDecoder().decode(bytes)}`, { files: ["log.txt"] });
      },
      { readFile },
    );
    const document = { file_id: "hello", file_name: "a.txt" };
    await start().deliver(api.update(undefined, { document }));
    expect(api.uploads).toEqual([
      { caption: "It says hello", name: "log.txt", text: "all is well" },
    ]);
  });
});

test.each([
  [
    { code: "RATE_LIMITED", retryAfterMs: 1_500 },
    { state: "retry", afterSeconds: 1.5 },
  ],
  [
    { message: '429 {"retry_after": 0.3}', originalError: { status: 429 } },
    { state: "retry", afterSeconds: 0.3 },
  ],
  [
    { message: "403", originalError: { status: 403 } },
    { state: "failed", error: "403" },
  ],
  [{ code: "VALIDATION_ERROR", message: "Bad Request: message is not modified" }, {}],
])("the error %j is %j", (error, result) => {
  expect(resultOf(error)).toEqual(result);
});

test.each([
  { code: "slack_webapi_platform_error", data: { error: "internal_error" } },
  { code: "NETWORK_ERROR", originalError: { status: 502 } },
])("after the error %j the message may have arrived", (error) => {
  expect(() => resultOf(error)).toThrow();
});
