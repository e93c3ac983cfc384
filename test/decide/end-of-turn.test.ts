import { describe, expect, test } from "vitest";
import { AGENT, ANSWER, block, CHAT, NOTE, OPS, textsOf } from "../support/samples.ts";
import { play } from "./play.ts";

const NEWS = "Parking behind it is free after 18:00.";
const outcomeOf = (answer) => answer.withheld[0]?.reason ?? answer.action;

describe("bare text after one row of the round", () => {
  test.each([
    ["a final reply", { role: "final" }, "scratchpad", "scratchpad"],
    ["a progress note", { role: "progress" }, "deliver", "scratchpad"],
    ["a final card", { role: "final", kind: "card" }, "scratchpad", "deliver"],
    ["a system row", { role: "final", kind: "system" }, "deliver", "deliver"],
    ["a reaction", { role: "final", operation: "reaction" }, "deliver", "deliver"],
    ["an empty row", { role: "final", text: " " }, "deliver", "deliver"],
    ["a row in a thread", { role: "final", to: { ...CHAT, threadId: 9 } }, "deliver", "scratchpad"],
    ["a row in another chat", { role: "final", to: OPS }, "deliver", "deliver"],
    ["a failed row", { role: "final", state: "failed" }, "deliver", "deliver"],
    ["a row that may not have arrived", { role: "final", state: "unknown" }, "deliver", "deliver"],
  ])("%s", (_name, row, underAnswer, underAnyReply) => {
    const sent = [{ id: "m", to: CHAT, text: ANSWER, ...row }];
    const under = (replyRule) => outcomeOf(play().end("r", NEWS, { sent, policy: { replyRule } }));
    expect(["answer", "any-reply", "never"].map(under)).toEqual([
      underAnswer,
      underAnyReply,
      "deliver",
    ]);
  });
});

test.each([
  [
    "a block's delivery comes first",
    `${block("planner", "Go on.")}${NEWS}`,
    { origin: null },
    "scratchpad",
  ],
  ["no origin", NEWS, { origin: null }, "no-origin"],
  ["an agent as the origin", NEWS, { origin: AGENT, policy: { bareText: "private" } }, "no-origin"],
  ["a private round", NEWS, { policy: { bareText: "private" } }, "private"],
  ["a nudging host", NEWS, { policy: { bareText: "nudge" } }, "nudge"],
  [
    "a nudging host with no blocks to ask for",
    NEWS,
    { policy: { bareText: "nudge", replyRule: "never" } },
    "deliver",
  ],
  ["only a hidden section", "<think>hm</think>", {}, "silent"],
])("the reason for bare text: %s", (_name, text, more, outcome) => {
  expect(outcomeOf(play().end("r", text, more))).toBe(outcome);
});

describe("blocks", () => {
  test("a repeat goes out again once something else was said", () => {
    const said = ["Door open.", "Door shut.", "Door open.", "Door open."];
    const answer = play().end("r", said.map((text) => block("chat", text)).join(""));
    expect(textsOf(answer)).toEqual(said.slice(0, 3));
    expect(answer.withheld).toMatchObject([
      { reason: "duplicate", evidence: [answer.deliveries[2].id] },
    ]);
  });

  test("a send in doubt counts as something else", () => {
    const sent = [
      { id: "a", to: CHAT, text: "Door open." },
      { id: "b", to: CHAT, text: "Door shut.", state: "unknown" },
    ];
    expect(textsOf(play().end("r", block("chat", "Door open."), { sent }))).toEqual(["Door open."]);
  });

  test("an agent gets every block", () => {
    expect(textsOf(play().end("r", block("planner", "Next.").repeat(2)))).toEqual([
      "Next.",
      "Next.",
    ]);
  });

  test("an unknown name is kept with no route, and the agent is told which exist", () => {
    const answer = play().end("r", block("mum", ANSWER), {
      destinations: { chat: CHAT, mum: null },
    });
    expect(answer.withheld).toEqual([
      { id: expect.any(String), text: ANSWER, reason: "unknown-destination", evidence: [] },
    ]);
    expect(answer.notice).toMatch(/"mum".*exist: "chat"\.$/);
  });
});

describe("a nudge", () => {
  const policy = { bareText: "nudge" };

  test("names the origin's destination, and keeps the text for release", () => {
    const { end, state } = play();
    const answer = end("r", ANSWER, { policy });
    expect(answer.nudge).toContain('<message to="chat">');
    expect(answer.withheld).toEqual([]);
    expect([...state.records.withheld.values()]).toMatchObject([
      { text: ANSWER, reason: "nudged" },
    ]);
  });

  test.each([
    ["silent", "NO_REPLY", [ANSWER]],
    ["wrapped", block("chat", NEWS), [NEWS]],
    ["bare again", NEWS, [NEWS]],
  ])("whose second attempt is %s", (_name, text, delivered) => {
    const { end } = play();
    end("r", ANSWER, { policy });
    expect(textsOf(end("r", text, { policy, attempt: 2 }))).toEqual(delivered);
  });

  test("is not made good where the model answered through its tool", () => {
    const { start, send, end } = play();
    start("r");
    end("r", ANSWER, { policy });
    send("m", NEWS);
    expect(end("r", "", { policy, attempt: 2 })).toMatchObject({
      action: "silent",
      answered: true,
    });
  });
});

test("under `evidence: delivered`, only this call's pending rows count", () => {
  const { start, send, end } = play();
  start("r");
  send("m", ANSWER);
  const answer = end("r", block("chat", ANSWER).repeat(2), { policy: { evidence: "delivered" } });
  expect(textsOf(answer)).toEqual([ANSWER]);
});

test("a host that sends by itself gets advice, which makes no row", () => {
  const answer = play().end("r", ANSWER, { policy: { sender: "host" } });
  expect(answer.deliveries).toEqual([{ to: CHAT, text: ANSWER, source: "bare" }]);
  expect(answer).toMatchObject({ answered: true, snapshotSeq: 0 });
});

test.each([
  ["an answer", ANSWER, true],
  ["a promise", "On it, I'll check and get back to you.", false],
])("`answered` after %s", (_name, text, answered) => {
  expect(play().end("r", text).answered).toBe(answered);
});

test("a replay may change its policy and the order of its destinations, but not its text", () => {
  const { end } = play();
  const first = end("r", ANSWER, { destinations: { a: CHAT, b: OPS } });
  const again = {
    destinations: { b: OPS, a: CHAT },
    attempt: 1,
    sent: [],
    policy: { bareText: "private" },
  };
  expect(end("r", ANSWER, again)).toEqual({ ...first, replayed: true });
  expect(end("r", NOTE, again).code).toBe("idempotency-conflict");
});

test("one message that is repeated as two blocks is withheld", () => {
  const parts = ["The shop is open.", "It closes at six."];
  const sent = [{ id: "m", to: CHAT, text: parts.join(" ") }];
  const text = parts.map((part) => block("home", part)).join("");
  const { deliveries, withheld } = play().end("r", text, { sent, destinations: { home: CHAT } });
  expect(deliveries).toEqual([]);
  expect(withheld.map(({ reason }) => reason)).toEqual(["duplicate", "duplicate"]);
});
