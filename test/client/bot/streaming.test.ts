import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn, until } from "./setup.ts";

const service = await serviceForFile();

/** Streams `head`, waits for its draft, and streams `tail`. */
const inTwo = (messages, head, tail) =>
  async function* () {
    yield head;
    await until(() => expect(messages).not.toEqual([]));
    yield tail;
  };

test("the finished text is the reply: nothing is withheld, and a redelivery is not run", async () => {
  const { start, messages, prompts, entries } = chatOn(service);
  const respond = inTwo(messages, ANSWER.slice(0, 30), ANSWER.slice(30));
  await start(respond).say(1);
  await start(respond).say(1);
  expect(messages).toEqual([[expect.stringMatching(/^The backup/), ANSWER]]);
  expect(prompts).toHaveLength(1);
  expect(await entries("message")).toMatchObject([
    { draft: true, platformMessageId: "1" },
    { text: ANSWER, state: "delivered", platformMessageId: "1" },
  ]);
  expect(await entries("withheld")).toEqual([]);
});

test("a draft that already shows the finished text is not edited", async () => {
  const { start, messages, entries } = chatOn(service);
  await start(inTwo(messages, `${ANSWER}\n\n`, "NO_REPLY")).say(1);
  expect(messages).toEqual([[ANSWER]]);
  expect(await entries("round")).toMatchObject([{ answered: true }]);
});

test("the finished text is posted anew where its draft cannot be edited", async () => {
  const { start, messages, texts, prompts } = chatOn(service);
  const edit = async () => ({ state: "failed", error: "message to edit not found" });
  const bot = start(inTwo(messages, ANSWER.slice(0, 30), ANSWER.slice(30)), { edit });
  await bot.say(1);
  expect(texts().slice(1)).toEqual([ANSWER]);
  await bot.say(2);
  expect(prompts[1]).toBe("Question 2");
});

test("a final edit that is left to the outbox still lands in its draft", async () => {
  const { start, messages, platform, texts } = chatOn(service);
  const edit = vi.fn(platform.edit).mockResolvedValueOnce({ state: "retry", afterSeconds: 1 });
  const respond = inTwo(messages, ANSWER.slice(0, 30), ANSWER.slice(30));
  await start(respond, { edit, rateLimitWaitSeconds: 0 }).say(1);
  await until(() => expect(texts()).toEqual([ANSWER]));
});

test.each([
  ["with drafts", {}],
  ["with no edit", { edit: undefined }],
])(
  "%s, text before a tool's message goes above it, and a note after it is withheld",
  async (_name, options) => {
    const { start, messages } = chatOn(service);
    await start(async function* ({ send }) {
      yield "Let me check the logs.";
      await send(ANSWER);
      yield "Sent the user the backup status. ";
      await sleep(100);
    }, options).say(1);
    expect(messages.map((versions) => versions.at(-1))).toEqual(["Let me check the logs.", ANSWER]);
  },
);

test("drafts go on after a progress message", async () => {
  const { start, messages, texts } = chatOn(service);
  await start(async function* ({ send }) {
    await send("On it…", { role: "progress" });
    yield ANSWER.slice(0, 30);
    await until(() => expect(messages).toHaveLength(2));
    yield ANSWER.slice(30);
  }).say(1);
  expect(texts()).toEqual(["On it…", ANSWER]);
});

test("reasoning that a tool call interrupts stays hidden", async () => {
  const { start, messages } = chatOn(service);
  await start(async function* ({ send }) {
    yield "<think>The secret is long. ";
    await send("On it…", { role: "progress" });
    yield "The secret goes on and on. ";
    await sleep(100);
    yield `</think>${ANSWER}`;
  }).say(1);
  expect(messages).toEqual([["On it…"], [ANSWER]]);
});

test("a block beside a streamed text is not lost, and the text is not sent twice", async () => {
  const { start, messages, texts, entries } = chatOn(service);
  await start(inTwo(messages, `${ANSWER}\n\n`, '<message to="ops">All done.</message>')).say(1);
  expect(texts()).toEqual([ANSWER]);
  expect(await entries("withheld")).toContainEqual(expect.objectContaining({ text: "All done." }));
});

test.each([
  ["there is no edit", { edit: undefined }],
  ["a late token would make it private", { policy: { tokenWithText: "withhold" } }],
])("a stream is sent whole where %s", async (_name, options) => {
  const { start, messages } = chatOn(service);
  await start(async function* () {
    yield ANSWER.slice(0, 30);
    await sleep(100);
    yield ANSWER.slice(30);
  }, options).say(1);
  expect(messages).toEqual([[ANSWER]]);
});

test("a post that returns no id is named as the cause", async () => {
  const { start, errors } = chatOn(service);
  const posted = [];
  const post = async ({ text }) => void posted.push(text);
  await start(inTwo(posted, ANSWER.slice(0, 30), ANSWER.slice(30)), { post }).say(1);
  expect(posted.at(-1)).toBe(ANSWER);
  expect(errors).toMatchObject([{ message: expect.stringContaining("platformMessageId") }]);
});

test("a message that is sent after the turn does not send the turn's text again", async () => {
  const { start, texts } = chatOn(service);
  let sendLater;
  await start(({ send }) => {
    sendLater = send;
    return ANSWER;
  }).say(1);
  await sendLater("Halfway there.", { role: "progress" });
  expect(texts()).toEqual([ANSWER, "Halfway there."]);
});

test("a block before a tool's message still reaches the service", async () => {
  const { start, entries } = chatOn(service);
  await start(async function* ({ send }) {
    yield 'One moment.\n<message to="ops">Checking.</message>\n';
    await send(ANSWER);
  }).say(1);
  expect(await entries("withheld")).toContainEqual(expect.objectContaining({ text: "Checking." }));
});

test("a stream that repeats its progress message is not drafted, and not sent", async () => {
  const { start, texts } = chatOn(service);
  await start(async function* ({ send }) {
    await send(ANSWER, { role: "progress" });
    yield ANSWER.slice(0, 30);
    await sleep(100);
    yield ANSWER.slice(30);
  }).say(1);
  expect(texts()).toEqual([ANSWER]);
});

test("post may return the message's id by itself", async () => {
  const { start, messages, platform, texts, errors } = chatOn(service);
  const post = async (message) => (await platform.post(message)).platformMessageId;
  await start(inTwo(messages, ANSWER.slice(0, 30), ANSWER.slice(30)), { post }).say(1);
  expect([texts(), errors]).toEqual([[ANSWER], []]);
});

test("text before a tool's message stays private where the policy says so", async () => {
  const { start, texts } = chatOn(service);
  await start(
    async function* ({ send }) {
      yield "The user wants the backup status.";
      await send(ANSWER);
    },
    { policy: { bareText: "private" } },
  ).say(1);
  expect(texts()).toEqual([ANSWER]);
});

test.each([
  ["has ended", "Let me check.", "", ["Let me check.", ANSWER]],
  [
    "has begun again",
    "Let me check.<think>Secret two. ",
    "Secret three.</think>",
    [ANSWER, "Let me check."],
  ],
])(
  "where reasoning with no opening tag %s at a tool's message, none of it shows",
  async (_name, before, after, expected) => {
    const { start, texts } = chatOn(service);
    await start(
      async function* ({ send }) {
        yield `Secret one.</think>${before}`;
        await send(ANSWER, { role: "progress" });
        yield after;
      },
      { startsInReasoning: true, editIntervalMs: 60_000 },
    ).say(1);
    expect(texts()).toEqual(expected);
  },
);
