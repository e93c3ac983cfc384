import { describe, expect, test } from "vitest";
import { CHAT, destinations } from "../support/samples.ts";
import { play } from "./play.ts";

const ERROR =
  'API Error: 529 {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}';
const [[OWN], [OTHER, OTHER_ROUTE]] = Object.entries(destinations);
const keptIn = ({ records }) =>
  [...(records.withheld?.values() ?? [])].map(({ reason, to, text }) => ({ reason, to, text }));

describe("a block in a tool's message", () => {
  test("for an unknown name is kept, with no chat to release it to", () => {
    const { send, state } = play();
    const args = ["m", '<message to="boss">Refuse this refund.</message>'];
    expect(send(...args)).toMatchObject({ action: "withhold", reason: "unknown-destination" });
    expect(send(...args)).toMatchObject({ reason: "unknown-destination", replayed: true });
    expect(keptIn(state)).toEqual([
      { reason: "unknown-destination", to: null, text: "Refuse this refund." },
    ]);
  });

  test("for another chat is kept for that chat, and the text beside it goes", () => {
    const { send, state } = play();
    const text = `I will ask. <message to="${OTHER}">Refuse this refund.</message>`;
    expect(send("m", text, { destinations })).toMatchObject({ text: "I will ask." });
    expect(keptIn(state)).toMatchObject([{ to: OTHER_ROUTE, text: "Refuse this refund." }]);
  });

  test("does not leave an edit to blank its message", () => {
    const edit = { operation: "edit", edits: "m" };
    const answer = play().send("e", '<message to="boss">No.</message>', edit);
    expect(answer).toMatchObject({ action: "withhold", reason: "unknown-destination" });
  });

  test.each([
    [OWN, { destinations }],
    [CHAT.platformId, {}],
  ])("for the call's own route, as %s, is sent without the note beside it", (name, more) => {
    const answer = play().send("m", `Replying now. <message to="${name}">Yes.</message>`, more);
    expect(answer).toMatchObject({ action: "send", text: "Yes." });
  });
});

describe("a provider's error", () => {
  test("is withheld, and its message can be answered again", () => {
    const { start, end } = play();
    start("r", { inbound: "u" });
    expect(end("r", ERROR)).toMatchObject({
      action: "silent",
      answered: false,
      withheld: [{ reason: "model-error", text: ERROR }],
    });
    expect(start("again", { inbound: "u" }).inboundState).toBe("retry");
  });

  test("is withheld from a tool's message", () => {
    expect(play().send("m", ERROR)).toMatchObject({ action: "withhold", reason: "model-error" });
  });
});

test("a remark on a silence is kept as private", () => {
  const { end, send } = play();
  expect(send("m", "(silence)")).toMatchObject({ action: "withhold", reason: "private" });
  expect(end("r", "(Already covered.) NO_REPLY")).toMatchObject({
    action: "silent",
    withheld: [{ reason: "private", text: "(Already covered.)" }],
  });
});
