import { expect, test } from "vitest";
import { serviceForFile } from "../../support/suite.ts";
import { LONG_ANSWER, PARTS } from "../setup.ts";
import { ANSWER, chatOn, gate, never, until } from "./setup.ts";

const service = await serviceForFile();

const OTHER = "Casa Ribeira in Porto has a twin room for 85 euros a night.";
const REWORDED = "Good news: last night's copy went through, with nothing left out.";
const quiet = { errorText: "" };

/** Tells whichever results are in its prompt. */
const tell = ({ prompt }) => [ANSWER, OTHER].filter((one) => prompt.includes(one)).join(" ");

/** A `fetch` with which the outbox offers everything at once. */
function impatient(url, init) {
  if (!String(url).endsWith("/outbox")) return fetch(url, init);
  const body = JSON.stringify({ ...JSON.parse(init.body), olderThanSeconds: 0 });
  return fetch(url, { ...init, body });
}

/** Its nth turn for a message spawns the nth of `tries`. All but the last then throw. */
function failing(tries, onResults = tell) {
  return async (turn) => {
    if (turn.messages.length === 0) return onResults(turn);
    for (const [label, work] of Object.entries(tries.shift())) await turn.spawn({ label }, work);
    if (tries.length > 0) throw new Error("overloaded");
  };
}

test.each([
  ["the same findings are not told again", "backup", ANSWER, [ANSWER]],
  ["other findings are told", "backup", OTHER, [ANSWER, OTHER]],
  ["the same findings of another task are told", "archive", ANSWER, [ANSWER, ANSWER]],
])(
  "when a failed turn's result was told, and its re-run spawns: %s",
  async (_, label, found, all) => {
    const { start, texts, prompts } = chatOn(service);
    const tries = [{ backup: async () => ANSWER }, { [label]: async () => found }];
    const bot = start(failing(tries), quiet);
    await bot.say(1).then(bot.idle);
    await bot.say(1).then(bot.idle);
    expect(texts()).toEqual(all);
    expect(prompts[2]).toContain(`the user already has this:\n<already-told>\n${ANSWER}`);
  },
);

test("a re-run tells the same findings where the first telling is in doubt", async () => {
  const { start, texts, platform } = chatOn(service);
  let posts = 0;
  const post = (message) => (posts++ ? platform.post(message) : Promise.reject(new Error("reset")));
  const backup = async () => ANSWER;
  const bot = start(failing([{ backup }, { backup }]), { ...quiet, post });
  await bot.say(1).then(bot.idle);
  await bot.say(1).then(bot.idle);
  expect(texts()).toEqual([ANSWER]);
});

test("a re-run's new result is told though its sibling is a repeat", async () => {
  const { start, texts } = chatOn(service);
  const backup = async () => ANSWER;
  const bot = start(failing([{ backup }, { hotel: async () => OTHER, backup }]), quiet);
  await bot.say(1).then(bot.idle);
  await bot.say(1).then(bot.idle);
  expect(texts()).toEqual([ANSWER, OTHER]);
});

test("a new message that is answered with a failed one gets its own result", async () => {
  const { start, texts } = chatOn(service);
  const backup = async () => ANSWER;
  const bot = start(failing([{ backup }, { backup }]), quiet);
  await bot.say(1).then(bot.idle);
  await Promise.all([bot.say(1), bot.say(2)]).then(bot.idle);
  expect(texts()).toEqual([ANSWER, ANSWER]);
});

test("a re-run that spawns other work keeps the failed turn's subagent", async () => {
  const { start, texts, prompts } = chatOn(service);
  const found = gate();
  const bot = start(failing([{ backup: () => found.opened }, { hotel: async () => OTHER }]), quiet);
  await bot.say(1);
  await bot.say(1);
  found.open(ANSWER);
  await bot.idle();
  expect(texts().toSorted()).toEqual([OTHER, ANSWER]);
  expect(prompts[1]).toContain('You have already started the subagent "backup"');
});

test("a re-run after a promise in doubt does not bring the result twice", async () => {
  const { start, texts, platform } = chatOn(service);
  let posts = 0;
  const post = (message) => (posts++ ? platform.post(message) : Promise.reject(new Error("reset")));
  async function respond(turn) {
    if (turn.messages.length === 0) return ANSWER;
    await turn.spawn({ label: "backup" }, async () => ANSWER);
    return "On it.";
  }
  const bot = start(respond, { post });
  await bot.say(1).then(bot.idle);
  await bot.say(1).then(bot.idle);
  expect(texts().filter((text) => text === ANSWER)).toHaveLength(1);
});

test.each([
  ["finds the same", async () => ANSWER, [ANSWER]],
  ["fails", () => Promise.reject(new Error("no such host")), [ANSWER, "The backup failed."]],
])(
  "a result that waits behind a re-run is told once, where the re-run %s",
  async (_, again, all) => {
    const { start, texts, entries } = chatOn(service);
    const [first, busy] = [gate(), gate()];
    const wordings = [ANSWER, REWORDED];
    const respond = failing([{ backup: () => first.opened }, { backup: again }], ({ prompt }) =>
      prompt.includes(ANSWER) ? wordings.shift() : "The backup failed.",
    );
    const bot = start((turn) => (turn.messages[0]?.id === 2 ? busy.opened : respond(turn)), quiet);
    await bot.say(1);
    bot.say(2);
    await until(async () => expect(await entries("round")).toHaveLength(2));
    bot.say(1);
    first.open(ANSWER);
    await until(async () => expect(await entries("completion")).toHaveLength(1));
    busy.open("NO_REPLY");
    await bot.idle();
    expect(texts()).toEqual(all);
  },
);

test.each([
  ["stops", (other, { chat }) => other.stop({ chat }), []],
  ["tells", (other, { session }) => other.recover(session).then(other.idle), [ANSWER]],
])("a result that another replica %s while it waits for its turn is left", async (_, act, all) => {
  const chat = chatOn(service);
  const [waiting, done] = [gate(), gate()];
  async function slowToStart(url, init) {
    const isForResult = String(url).endsWith("/round-start") && JSON.parse(init.body).announces;
    if (isForResult) await Promise.all([waiting.open(), done.opened]);
    return fetch(url, init);
  }
  const respond = failing([{ backup: async () => ANSWER }], () => REWORDED);
  const bot = chat.start(respond, { fetch: slowToStart });
  await Promise.all([bot.say(1), waiting.opened]);
  await act(chat.start(tell, { fetch: impatient }), chat);
  done.open();
  await bot.idle();
  expect(chat.texts()).toEqual(all);
});

test("a turn for a result that is run again cancels the runs of the one that died", async () => {
  const { start, chat, session, host, entries, texts } = chatOn(service);
  const origin = { channelType: "test", platformId: chat };
  const hook = (name, body) => service.hook(name, { session, host, origin, ...body });
  await hook("spawn", { run: "first" });
  await hook("round-start", { round: "dead", announces: ["first"], leaseSeconds: 0.5 });
  await hook("spawn", { run: "lost", group: "dead", leaseSeconds: 60 });
  await hook("completion-announce", { run: "first", findings: ANSWER });
  await until(async () => expect((await entries("round"))[0].state).toBe("unfinished"));
  async function respond(turn) {
    if (turn.prompt.includes(ANSWER)) await turn.spawn({ label: "hotel" }, async () => OTHER);
    return tell(turn);
  }
  const bot = start(respond, { fetch: impatient });
  await bot.recover(session).then(bot.idle);
  expect(texts()).toEqual([ANSWER, OTHER]);
  expect((await entries("run")).find(({ id }) => id === "lost").cancelled).toBe(true);
});

test("a turn for a result that is run again after a failed send brings its own result once", async () => {
  const { start, texts, platform } = chatOn(service);
  let posts = 0;
  const post = async (message) => (posts++ ? platform.post(message) : { state: "failed" });
  async function respond(turn) {
    if (turn.messages.length > 0) await turn.spawn({ label: "backup" }, async () => ANSWER);
    if (turn.prompt.includes(`<findings>\n${ANSWER}`)) {
      await turn.spawn({ label: "hotel" }, async () => OTHER);
      return ANSWER;
    }
    return turn.messages.length > 0 ? "" : OTHER;
  }
  const bot = start(respond, { post });
  await bot.say(1).then(bot.idle);
  expect(texts().toSorted()).toEqual([OTHER, ANSWER]);
});

test("a parent that is asked again for a result is told what it has just started", async () => {
  const { start, chat, prompts } = chatOn(service);
  const bot = start(async ({ spawn }) => {
    if (prompts.length === 1) await spawn({ label: "backup" }, async () => ANSWER);
    if (prompts.length === 2) await spawn({ label: "restore" }, () => never);
  });
  await bot.say(1);
  await until(() => expect(prompts).toHaveLength(3));
  await bot.stop({ chat });
  expect(prompts[2]).toContain('You have already started the subagent "restore"');
});

test("the turn that supersedes another does not write over its long message", async () => {
  const { start, texts } = chatOn(service);
  const sent = gate();
  async function respond({ messages, send }) {
    if (messages.length > 1) return ANSWER;
    await send(LONG_ANSWER).then(sent.open);
    return never;
  }
  const bot = start(respond, { midTurn: "supersede", maxLength: 70 });
  await Promise.all([bot.say(1), sent.opened.then(() => bot.say(2))]);
  expect(texts()).toEqual([...PARTS, ANSWER]);
});

test("the notice of a failed send outlasts a turn that is superseded", async () => {
  const { start, prompts } = chatOn(service);
  const post = async () => ({ state: "failed", error: "too long" });
  const replies = [ANSWER, never, "NO_REPLY"];
  const bot = start(() => replies.shift(), { midTurn: "supersede", post });
  await bot.say(1);
  bot.say(2);
  await until(() => expect(prompts).toHaveLength(2));
  await bot.say(3);
  expect(prompts[2]).toContain("never arrived");
});

test("a stopped subagent cannot send through its turn, though that has ended", async () => {
  const { start, chat, texts } = chatOn(service);
  const [stopped, sent] = [gate(), gate()];
  const bot = start(async ({ spawn, send }) => {
    await spawn({ label: "backup" }, () => stopped.opened.then(() => send(ANSWER)).then(sent.open));
  });
  await bot.say(1);
  await bot.stop({ chat }).then(stopped.open);
  await sent.opened;
  expect(texts()).toEqual([]);
});

test("a result that the chat refuses is told again", async () => {
  const { start, texts, platform } = chatOn(service);
  let posts = 0;
  const post = async (message) => (++posts < 3 ? { state: "failed" } : platform.post(message));
  const bot = start(failing([{ backup: async () => ANSWER }], tell), { post });
  await bot.say(1).then(bot.idle);
  expect([posts, texts()]).toEqual([3, [ANSWER]]);
});

test("a chat that refuses every reply costs five turns, and the result is listed", async () => {
  const { start, prompts, listed } = chatOn(service);
  const post = async () => ({ state: "failed" });
  const bot = start(failing([{ backup: async () => ANSWER }], tell), { post, ...quiet });
  await bot.say(1).then(bot.idle);
  expect(prompts).toHaveLength(1 + 5);
  expect(await listed()).toContain("abandoned");
});
