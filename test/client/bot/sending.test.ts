import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn, gate, until } from "./setup.ts";

const service = await serviceForFile();

const paragraph = (name) => `${name}: ${"and so the story goes on ".repeat(3)}`.trim();
const story = (...names) => names.map(paragraph).join("\n\n");
const IN_PARTS = { maxLength: 100 };
const names = (room) => room.texts().map((text) => text.split(":")[0]);

/** Streams one paragraph, and the others once its draft is in the chat. */
const inTwoGoes = (room, first, ...others) =>
  async function* () {
    yield paragraph(first);
    await until(() => expect(room.messages.length).toBeGreaterThan(0));
    yield `\n\n${story(...others)}`;
  };

test("two bots on one key each answer message 1, and neither posts the other's reply", async () => {
  const [shop, clinic] = [chatOn(service), chatOn(service)];
  const shopBot = shop.start(() => "Your parcel is on its way.");
  const limited = { rateLimitWaitSeconds: 0, post: () => ({ state: "retry", afterSeconds: 0.1 }) };
  const clinicBot = clinic.start(() => "Your results have come.", limited);
  await shopBot.say(1);
  await clinicBot.handle({ id: 1, chat: shop.chat, text: "Any news?" });
  await clinicBot.close();
  await sleep(300);

  await shopBot.recover();
  await shopBot.recover(`${clinic.host}:${shop.chat}`);
  await clinic.start(() => "").recover();
  expect(shop.texts()).toEqual(["Your parcel is on its way."]);
  expect(clinic.texts()).toEqual(["Your results have come."]);
});

test("one bot's recovery on Slack leaves its Telegram reply waiting", async () => {
  const room = chatOn(service);
  const limited = { rateLimitWaitSeconds: 0, post: () => ({ state: "retry", afterSeconds: 0.1 }) };
  const telegram = room.start(() => ANSWER, limited);
  await telegram.say(1);
  await telegram.close();
  await sleep(300);

  await room.start(() => "", { channel: "slack" }).recover();
  expect(await room.entries("message")).toMatchObject([{ state: "pending" }]);
  expect((await service.hook("outbox", { session: room.session })).deliveries).toEqual([]);
});

test("a connection that is really refused is tried until it is made", async () => {
  const room = chatOn(service);
  const closed = createServer().listen(0, "127.0.0.1");
  await new Promise((listening) => closed.once("listening", listening));
  const { port } = closed.address();
  await new Promise((done) => closed.close(done));
  let tries = 0;
  const post = (message) =>
    ++tries <= 2 ? fetch(`http://127.0.0.1:${port}`) : room.platform.post(message);

  await room.start(() => ANSWER, { post }).say(1);
  await until(() => expect(room.texts()).toEqual([ANSWER]));
  expect([tries, await room.listed()]).toEqual([3, []]);
});

test("a send that may have arrived is tried once more, and is then listed", async () => {
  const room = chatOn(service);
  const post = vi.fn(() => Promise.reject(new Error("socket hang up")));
  await room.start(() => ANSWER, { post }).say(1);
  expect(post).toHaveBeenCalledTimes(2);
  expect(await room.listed()).toEqual(["unknown"]);
});

test("part 2 of a streamed reply throws once, and the chat reads 1, 2, 3", async () => {
  const room = chatOn(service);
  let throws = 2;
  const post = (message) => {
    // Once as a draft, if it is shown as one, and once as the finished part.
    if (message.text.startsWith("B") && throws-- === 2) throw new Error("socket hang up");
    return room.platform.post(message);
  };
  await room.start(inTwoGoes(room, "A", "B", "C"), { ...IN_PARTS, post }).say(1);
  expect(room.texts()).toEqual(["A", "B", "C"].map(paragraph));
});

test("a refused part stays listed, and a redelivery sends that part alone", async () => {
  const room = chatOn(service);
  let refuses = true;
  const post = (message) =>
    refuses && message.text.startsWith("B") ? { state: "failed" } : room.platform.post(message);
  const bot = room.start(inTwoGoes(room, "A", "B", "C"), { ...IN_PARTS, post });
  await bot.say(1);
  expect([names(room), await room.listed()]).toEqual([["A", "C"], ["failed"]]);

  refuses = false;
  await bot.say(1);
  expect([names(room), await room.listed()]).toEqual([["A", "C", "B"], []]);
  const rows = (await room.entries("message")).filter(({ draft }) => !draft);
  expect(rows.find(({ state }) => state === "failed").madeGoodBy).toBe(rows.at(-1).id);
});

test("thirteen parts all reach a chat that refuses each at first", async () => {
  const room = chatOn(service);
  const all = [..."ABCDEFGHIJKLM"];
  let tries = 0;
  const post = (message) =>
    ++tries % 2 === 1 ? { state: "retry", afterSeconds: 0.05 } : room.platform.post(message);
  await room.start(() => story(...all), { ...IN_PARTS, rateLimitWaitSeconds: 0, post }).say(1);
  // Each part is left to the outbox, for a whole second.
  await vi.waitFor(() => expect(names(room)).toEqual(all), 80_000);
  expect(tries).toBe(26);
}, 90_000);

test("a second replica leaves alone the parts of a slow sender that is alive", async () => {
  const room = chatOn(service);
  const post = (message) => sleep(1200).then(() => room.platform.post(message));
  const other = room.start(() => "", { recoverSeconds: 0.2 });
  const options = { ...IN_PARTS, leaseSeconds: 4, post };
  await room.start(() => story(..."ABCDE"), options).say(1);
  await other.close();
  expect(names(room)).toEqual([..."ABCDE"]);
});

test("the next answer waits behind one that met a rate limit, on any replica", async () => {
  const room = chatOn(service);
  const limited = { rateLimitWaitSeconds: 0, post: () => ({ state: "retry", afterSeconds: 1 }) };
  const first = room.start(() => "Answer 1.", limited);
  await first.say(1);
  await first.close();
  await room.start(() => "Answer 2.").say(2);
  await until(() => expect(room.texts()).toEqual(["Answer 1.", "Answer 2."]));
});

test("the answer of a process that died goes before the next, with no timer's help", async () => {
  const room = chatOn(service);
  const dying = room.startMortal((die) => ({ respond: () => "Answer 1.", post: die }));
  void dying.say(1);
  await dying.died();
  await room.start(() => "Answer 2.").say(2);
  expect(room.texts()).toEqual(["Answer 1.", "Answer 2."]);
});

test("a turn waits for another replica's, past several of its leases", async () => {
  const room = chatOn(service);
  const thinking = gate();
  const slow = room.start(() => thinking.opened.then(() => "Answer 1."));
  const first = slow.say(1);
  await until(() => expect(room.prompts).toHaveLength(1));
  const second = room.start(() => "Answer 2.").say(2);
  await sleep(500);
  expect(room.prompts).toHaveLength(1);
  thinking.open();
  await Promise.all([first, second]);
  expect(room.texts()).toEqual(["Answer 1.", "Answer 2."]);
});

test.each([[""], ["<think>They ask about the backup, so"], ["  \n"]])(
  "the text %j is asked for once more, and is then a failure that is listed",
  async (text) => {
    const room = chatOn(service);
    await room.start(() => text, { errorText: "Sorry." }).say(1);
    expect(room.prompts).toHaveLength(2);
    expect([room.texts(), await room.listed()]).toEqual([["Sorry."], ["unanswered"]]);

    await room.start(() => ANSWER).say(1);
    expect([room.texts(), await room.listed()]).toEqual([["Sorry.", ANSWER], []]);
  },
);

test("a turn that dies after a progress note is listed once its lease is over", async () => {
  const room = chatOn(service);
  const dying = room.startMortal((die) => ({
    respond: (turn) => turn.send("On it.", { role: "progress" }).then(die),
  }));
  void dying.say(1);
  await until(async () => expect(await room.listed()).toEqual(["unanswered"]));
});

test("a stop that is delivered again, to another replica, spares the next question", async () => {
  const room = chatOn(service);
  await room.start(() => "").stop({ id: 2, chat: room.chat });
  const thinking = gate();
  const bot = room.start(() => thinking.opened.then(() => ANSWER));
  const answered = bot.say(3);
  await until(() => expect(room.prompts).toHaveLength(1));
  await bot.stop({ id: 2, chat: room.chat });
  thinking.open();
  await answered;
  expect(room.texts()).toEqual([ANSWER]);
});

test("a stop reaches another replica's turn and its subagent", async () => {
  const room = chatOn(service);
  const aborted = (signal) => new Promise((done) => signal.addEventListener("abort", done));
  const busy = room.start(
    async (turn) => {
      await turn.spawn({ label: "search" }, (signal) => aborted(signal).then(() => "Found."));
      await aborted(turn.signal);
      return ANSWER;
    },
    { leaseSeconds: 3 },
  );
  const turn = busy.say(1);
  await until(async () => expect(await room.entries("run")).toHaveLength(1));
  await room.start(() => "").stop({ id: 2, chat: room.chat });
  await turn;
  await busy.idle();
  expect([room.texts(), await room.listed()]).toEqual([[], []]);
});

test.each([[true], [false]])("texts and sends keep their order (edit: %s)", async (canEdit) => {
  const room = chatOn(service);
  const steps = ["Soak the beans.", "Eight hours will do.", "Boil them.", "One hour, no salt."];
  async function* respond(turn) {
    yield steps[0];
    await turn.send(steps[1]);
    yield steps[2];
    await turn.send(steps[3]);
    yield steps[3];
    await turn.send(steps[3]);
  }
  await room.start(respond, canEdit ? {} : { edit: undefined }).say(1);
  expect(room.texts()).toEqual(steps);
});

test("a re-run that starts from the top sends only what is new", async () => {
  const room = chatOn(service);
  const sends = ["The ferry leaves at 08:15.", "Tickets are sold at kiosk 4."];
  const script = (then) => async (turn) => {
    for (const text of sends) await turn.send(text);
    return then();
  };
  const dying = room.startMortal((die) => ({ respond: script(die) }));
  void dying.say(1);
  await dying.died();
  await room.start(script(() => "Bring a coat, since the deck is cold.")).say(1);
  expect(room.texts()).toEqual([...sends, "Bring a coat, since the deck is cold."]);
});

test("a host's slow clock does not make an earlier reply pass for a result's summary", async () => {
  const room = chatOn(service);
  const now = Date.now;
  const slow = vi.spyOn(Date, "now").mockImplementation(() => now() - 60_000);
  const working = gate();
  const bot = room.start(async (turn) => {
    if (turn.messages.length === 0)
      return "The cache leaked connections, and 312 checkouts failed.";
    await turn.spawn({ label: "audit" }, () =>
      working.opened.then(
        () => "Checkout failed since the cache leaked connections: 312 failures.",
      ),
    );
    return "I will see whether the cache leaked connections when checkout failed.";
  });
  await bot.say(1);
  working.open();
  await bot.idle();
  slow.mockRestore();
  expect(room.texts()).toHaveLength(2);
  expect((await room.entries("completion"))[0].endedAt).toBeUndefined();
});

test("a plain turn makes three calls, and none reads the timeline", async () => {
  const room = chatOn(service);
  const paths = [];
  const counting = (url, init) => {
    paths.push(new URL(url).pathname);
    return fetch(url, init);
  };
  await room.start(() => ANSWER, { fetch: counting }).say(1);
  expect(paths).toEqual(["/v1/round-start", "/v1/end-of-turn", "/v1/receipts"]);
});
