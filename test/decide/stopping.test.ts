import { expect, test } from "vitest";
import { CHAT, FINDINGS } from "../support/samples.ts";
import { play } from "./play.ts";

function stopped(cancel: object = { all: true, id: "stop" }) {
  const session = play();
  session.call("round-start", { round: "r", origin: CHAT });
  session.call("cancel", cancel);
  const spawn = (origin = CHAT) => session.call("spawn", { run: "c", origin });
  return { ...session, spawn };
}

test("a spawn that was on its way is stopped with its round", () => {
  const { spawn, complete } = stopped();
  expect(spawn().ended).toBe("cancelled");
  expect(complete("c", FINDINGS)).toMatchObject({ action: "skip", reason: "cancelled" });
});

test.each([
  ["the round has ended", ({ call }) => call("end-of-turn", { round: "r", text: "" })],
  ["another round has started", ({ call }) => call("round-start", { round: "s", origin: CHAT })],
  ["half a minute has passed", ({ wait }) => wait(30)],
])("a spawn stands once %s", (_, next) => {
  const session = stopped();
  next(session);
  expect(session.spawn().ended).toBeUndefined();
});

test("so does one for another chat, and one whose round alone was cancelled", () => {
  expect(stopped().spawn({ ...CHAT, platformId: "other" }).ended).toBeUndefined();
  expect(stopped({ round: "r" }).spawn().ended).toBeUndefined();
});

test("an interrupted round's result is offered again with backoff, three times", () => {
  const { call, complete, wait } = play();
  complete("c", FINDINGS, { origin: CHAT });
  for (const [round, seconds] of [5, 20, 60].entries()) {
    call("round-start", { round, origin: CHAT, announces: ["c"] });
    call("end-of-turn", { round, text: "", interrupted: true });
    wait(seconds - 1);
    expect(call("outbox", {}).announces).toEqual([]);
    wait(1);
    expect(call("outbox", {}).announces).toHaveLength(1);
  }
});

test("a message that set out before the stop, and is decided after it, is withheld", () => {
  const { send, wait, start } = stopped();
  wait(-1);
  expect(send("m", FINDINGS, { round: "r" }).reason).toBe("cancelled");
  wait(1);
  expect(start("s").inboundState).toBe("new");
});
