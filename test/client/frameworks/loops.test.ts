// What a chat receives from an agent's loop, in every framework alike.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { send, spawn } from "../../examples/model.ts";
import { serviceForFile } from "../../support/suite.ts";
import { ANSWER, chatOn, until } from "../bot/setup.ts";
import { frameworks, look } from "./agents.ts";

const service = await serviceForFile();
const NOTE = "Wrong tab. Trying the admin login:";
/** The Agents SDK would ask again for a text with no character in it. */
const NOTHING = ["\n"];
const INVOICE = "Your invoice of 310 euros is due on 4 May.";
const SORRY = "Sorry.";

describe.each(Object.entries(frameworks))("%s", (_name, respondWith) => {
  /** Answers one message with a model that plays `steps`, one a call. */
  async function play(steps, { tool = async () => "Seen.", tools = {}, ...options } = {}) {
    const chat = chatOn(service);
    const asked = [];
    const script = ({ messages }) => {
      const step = steps[asked.push(JSON.stringify(messages)) - 1] ?? NOTHING;
      return typeof step === "function" ? step(chat) : step;
    };
    const respond = await respondWith(script, tool, tools);
    const parts = [];
    async function* watched(turn) {
      for await (const part of await respond(turn)) yield parts[parts.push(part) - 1];
    }
    const bot = chat.start(watched, { errorText: SORRY, editIntervalMs: 60_000, ...options });
    await bot.say(1);
    await bot.idle();
    const { sendWasLast } = parts.findLast((part) => "sendWasLast" in part) ?? {};
    return { ...chat, bot, asked, sendWasLast };
  }

  test.each([
    [
      "notes before tool calls are left out",
      [[NOTE, look], ["Let me check.", look], [ANSWER]],
      [ANSWER],
    ],
    ["an answer before a last call stays", [[NOTE, look], [ANSWER, look], NOTHING], [ANSWER]],
    ["it stays before a sign-off", [[ANSWER, look], ["Saved."]], [`${ANSWER}\n\nSaved.`]],
    [
      "a text before a send comes first",
      [["Let me check.", send(ANSWER)], NOTHING],
      ["Let me check.", ANSWER],
    ],
    [
      "so it does beside another call",
      [["Let me check.", look, send(ANSWER)], NOTHING],
      ["Let me check.", ANSWER],
    ],
    [
      "a note from a step before the send does not",
      [[NOTE, look], [send(ANSWER)], NOTHING],
      [ANSWER],
    ],
    [
      "an answer from a step before the send does",
      [[ANSWER, look], [send(INVOICE, true)]],
      [ANSWER, INVOICE],
    ],
    [
      "so it does before a progress note and its lead-in",
      [[ANSWER, look], ["Now the invoice.", send("One moment.")], [INVOICE]],
      [`${ANSWER}\n\nNow the invoice.`, "One moment.", INVOICE],
    ],
    [
      "unless the send has it",
      [[ANSWER, look], [send(`${ANSWER} ${INVOICE}`, true)]],
      [`${ANSWER} ${INVOICE}`],
    ],
    ["a text that is also sent comes once", [[ANSWER, send(ANSWER, true)], NOTHING], [ANSWER]],
    [
      "a note about the send is withheld",
      [[send(ANSWER)], ["Sent the user the backup status."]],
      [ANSWER],
    ],
    ["a loop that ends on a note is run again", [[NOTE, look], NOTHING, [ANSWER]], [ANSWER]],
    ["a cut for length is a failure", [["The backup", { finish: "length" }]], [SORRY]],
    ["so is a filter's", [["The backup", { finish: "content_filter" }]], [SORRY]],
    [
      "so is an error in mid-stream",
      [["The backup", { error: { message: "overloaded" } }]],
      [SORRY],
    ],
    [
      "bare reasoning stays hidden in every step",
      [
        ["One.</think>Let me look.", look],
        ["Two.</th", `ink>${ANSWER}`],
      ],
      [ANSWER],
    ],
  ])("%s", async (_what, steps, texts) => {
    expect((await play(steps)).texts()).toEqual(texts);
  });

  test.each([
    [true, [[look], [send(ANSWER)], ["Done."]]],
    [false, [[send(ANSWER)], [look], ["Done."]]],
    [false, [[look, send(ANSWER)], ["Done."]]],
    [undefined, [[look], [ANSWER]]],
  ])("sendWasLast is %s after %j", async (expected, steps) => {
    expect((await play(steps)).sendWasLast).toBe(expected);
  });

  test("a final send is recorded as final, and the model is not called again", async () => {
    const { texts, asked, session } = await play([[send(ANSWER, true)], ["A recap."]]);
    expect([texts(), asked.length]).toEqual([[ANSWER], 1]);
    expect((await service.read("messages", { session })).messages).toMatchObject([
      { role: "final" },
    ]);
  });

  test("the model hears of a final send that failed, and of a tool beside one", async () => {
    const post = async () => ({ state: "failed", error: "too long" });
    expect((await play([[send(ANSWER, true)], ["NO_REPLY"]], { post })).asked[1]).toContain(
      "too long",
    );
    expect((await play([[send(ANSWER, true), look], NOTHING])).asked[1]).toContain("Seen.");
  });

  test("a send with a wrong argument sends nothing, and its note goes too", async () => {
    const wrong = { name: "send_message", input: { message: "Hi" } };
    const { texts, sendWasLast } = await play([["Let me reply.", wrong], [ANSWER]]);
    expect([texts(), sendWasLast]).toEqual([[ANSWER], undefined]);
  });

  test("a note is not drafted while a slow tool runs, and the answer is", async () => {
    async function* slowly({ messages }) {
      yield ANSWER.slice(0, 30);
      await until(() => expect(messages).toHaveLength(1));
      yield ANSWER.slice(30);
    }
    const tool = () => sleep(1_200, "Seen.");
    const { messages } = await play([[NOTE, look], slowly], { tool, editIntervalMs: 600 });
    expect(messages).toEqual([[expect.stringMatching(/^The backup finished/), ANSWER]]);
  });

  test("a subagent's result gets a turn of its own", async () => {
    const tools = { subagent: async (task) => `${task}: ${ANSWER}` };
    const steps = [["On it.", spawn("backup", "Check the backup")], NOTHING, [ANSWER]];
    const { texts, prompts } = await play(steps, { tools });
    expect(texts()).toEqual(["On it.", ANSWER]);
    expect(prompts[1]).toContain(`Check the backup: ${ANSWER}`);
  });

  test("a job that the queue took at the second try is told at once", async () => {
    const jobs = [];
    function enqueue(job) {
      if (jobs.push(job) === 1) throw new Error("The queue is busy.");
    }
    const again = () => [spawn("backup", "Check the backup")];
    const { bot, texts } = await play([again(), again(), ["On it."], [ANSWER]], {
      tools: { enqueue },
    });
    await bot.complete({ ...jobs[1], findings: ANSWER });
    await bot.idle();
    expect(texts()).toEqual(["On it.", ANSWER]);
  });

  test("a queued job has all that its worker needs to report it", async () => {
    const jobs = [];
    const tools = { enqueue: (job) => jobs.push(job) };
    const steps = [[spawn("backup", "Check the backup")], ["On it."], [ANSWER]];
    const { bot, texts } = await play(steps, { tools });
    await bot.complete({ ...jobs[0], findings: ANSWER });
    await bot.idle();
    expect([texts(), jobs[0].task]).toEqual([["On it.", ANSWER], "Check the backup"]);
  });
});
