// A session's queue with a model as judge, over a real database, on a clock that the test moves.
import { expect, test, vi } from "vitest";
import { defaultPolicy } from "../../schema/constants.ts";
import { hooks } from "../../schema/hooks/index.ts";
import { callOf } from "../../src/session/calls.ts";
import { addressOf } from "../../src/session/hash.ts";
import { platformOf } from "../../src/session/platform.ts";
import { SessionQueue } from "../../src/session/session.ts";
import { replyonce } from "../support/command.ts";
import { databaseForTest } from "../support/database.ts";
import { ANSWER, CHAT } from "../support/samples.ts";

/** Each call of `open` stands for a new object, with nothing in memory. */
async function sessionWith(JUDGE) {
  const { variables } = await databaseForTest();
  expect((await replyonce(["migrate"], { env: variables })).code).toBe(0);
  const clock = { now: Date.now() };
  const OUTPUT = { log() {}, error() {} };
  const platform = { ...platformOf({ ...variables, JUDGE, OUTPUT }), now: () => clock.now };
  function open() {
    const queue = new SessionQueue(addressOf("acme", "s"), platform);
    return async (hook, input) => {
      const body = hooks[hook].request.parse({ session: "s", round: "r", ...input });
      return (await queue.call(callOf(hook, body, { policy: defaultPolicy, size: 0 }))).answer;
    };
  }
  await open()("messages", { id: "a", to: CHAT, text: ANSWER });
  return { open, clock };
}

test("a call that has waited out another's verdict does not wait again", async () => {
  let queued;
  const judge = vi.fn(() => {
    queued = call("messages", { id: "c", to: CHAT, text: "Bring your prescription." });
    clock.now += 2_500;
    return "NOT_NEEDED";
  });
  const { open, clock } = await sessionWith(judge);
  const call = open();
  expect((await call("messages", { id: "b", to: CHAT, text: "Told." })).action).toBe("withhold");
  expect((await queued).action).toBe("send");
  expect(judge).toHaveBeenCalledOnce();
});

test("a replay does not ask again, though its answer is not in memory", async () => {
  const judge = vi.fn(() => "NOT_NEEDED");
  const { open } = await sessionWith(judge);
  for (const call of [
    ["messages", { id: "b", to: CHAT, text: "So there is no hurry." }],
    ["end-of-turn", { origin: CHAT, text: "They have 2 more hours." }],
  ]) {
    const first = await open()(...call);
    expect(await open()(...call)).toEqual({ ...first, replayed: true });
  }
  expect(judge).toHaveBeenCalledTimes(2);
});
