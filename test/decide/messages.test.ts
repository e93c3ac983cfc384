import { expect, test } from "vitest";
import { AGENT, ANSWER, CHAT, OPS } from "../support/samples.ts";
import { play } from "./play.ts";

test.each([
  ["the same text", {}, {}, "withhold"],
  ["other markup", {}, { text: `**${ANSWER}**` }, "withhold"],
  ["other letter case", {}, { text: ANSWER.toUpperCase() }, "send"],
  ["another time", {}, { text: ANSWER.replace("21", "22") }, "send"],
  ["the same files in another order", { files: ["a", "b"] }, { files: ["b", "a"] }, "withhold"],
  ["another file", { files: ["a"] }, { files: ["b"] }, "send"],
  ["another chat", {}, { to: OPS }, "send"],
  ["a thread of the same chat", {}, { to: { ...CHAT, threadId: 4 } }, "withhold"],
  ["the chat, after a thread", { to: { ...CHAT, threadId: 4 } }, {}, "send"],
  ["a card", {}, { kind: "card" }, "send"],
  ["an agent", { to: AGENT }, { to: AGENT }, "send"],
  ["another round", {}, { round: "next" }, "send"],
  [
    "an unconfirmed send, for a host with receipts",
    {},
    { policy: { evidence: "delivered" } },
    "send",
  ],
])("a second send: %s", (_name, first, second, action) => {
  const { start, send } = play();
  start("r");
  send("m1", ANSWER, first);
  expect(send("m2", ANSWER, second).action).toBe(action);
});

test("with no round, nothing is a duplicate", () => {
  const { send } = play();
  send("m1", ANSWER);
  expect(send("m2", ANSWER)).toMatchObject({ action: "send", seq: 2 });
});

test.each([
  ["a chat", { destinations: { ops: CHAT } }, "Hi."],
  ["an edit", { operation: "edit", destinations: { ops: CHAT } }, "Hi."],
  ["a host with no blocks", { policy: { replyRule: "never" } }, '<message to="ops">Hi.</message>'],
  ["an agent", { to: AGENT }, '<think>x</think><message to="ops">Hi.</message>'],
])("the text that is sent to %s", (_name, more, text) => {
  expect(play().send("m", '<think>x</think><message to="ops">Hi.</message>', more).text).toBe(text);
});

test("a silent text with a file still sends the file", () => {
  expect(play().send("m", "NO_REPLY", { files: ["a.pdf"] })).toMatchObject({
    action: "send",
    text: "",
  });
});

test("a withheld send replays as withheld, even once it would be news", () => {
  const { start, send } = play();
  start("r");
  send("m1", ANSWER);
  const first = send("m2", ANSWER);
  send("m3", "Closed now.");
  expect(send("m2", ANSWER)).toEqual({ ...first, replayed: true });
  expect(send("m2", "Other.").code).toBe("idempotency-conflict");
});

test("a reported send that is retried through the hook is cleaned", () => {
  const { send, end } = play();
  const text = "<think>x</think>Hi.";
  end("r", "", { sent: [{ id: "m", to: CHAT, text, state: "failed" }] });
  expect(send("m", text).text).toBe("Hi.");
});

test("the id of a reported send cannot carry another text", () => {
  const { send, end } = play();
  end("r", "", { sent: [{ id: "m", to: CHAT, text: ANSWER }] });
  expect(send("m", ANSWER)).toMatchObject({ seq: 1, state: "delivered", replayed: true });
  expect(send("m", "Other.").code).toBe("idempotency-conflict");
});
