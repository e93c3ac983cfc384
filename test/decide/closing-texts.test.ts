import { describe, expect, test } from "vitest";
import { RULE_SENTENCES } from "../../src/judge/rule-names.ts";
import { play } from "./play.ts";

const TRIP = `Here is the plan for Saturday, Noor:

**Morning:** the ferry leaves from the east pier, and breakfast is on board.
**Afternoon:** we rent bikes at the harbour and ride to the lighthouse.

The picnic basket is already ordered from the bakery. Bring a jacket, because the crossing is windy.`;
const RECAP = `Sent! Walked Noor through the island outing.

**Where things stand:**
- ✅ Ferry and breakfast sorted
- ✅ Bikes to the lighthouse
- ⏳ Waiting on her thoughts about the picnic`;

function actionAfter(answer, text, sendWasLast, more = {}) {
  const { start, send, end } = play();
  start("r");
  send("m", answer, more);
  return end("r", text, { sendWasLast }).action;
}

describe("sendWasLast", () => {
  test.each([
    [true, "silent"],
    [false, "deliver"],
    [undefined, "deliver"],
  ])("with %s, a recap is %s", (fact, action) =>
    expect(actionAfter(TRIP, RECAP, fact)).toBe(action),
  );

  test.each([
    "Ferry, breakfast, bikes and lighthouse are all planned. Shall I buy the tickets?",
    "Ferry, breakfast, bikes and picnic come to 90 euros.",
    "Ferry, breakfast, bikes and picnic move to Sunday.",
    "Sorry, the bikes and the picnic basket are at the lighthouse, after the ferry.",
    "Ferry, breakfast, bikes and lighthouse are planned. By the way, the museum shuts early.",
    "The picnic basket from the bakery and the harbour bikes are sold out.",
    "The ferry leaves from the west pier, and breakfast is on board.",
    "The picnic basket is not ordered from the bakery.",
    "The dentist wants a call.",
    "Please pack coins for the ferry, the harbour bikes and the lighthouse.",
    "Tell me your shoe size for the ferry, harbour bikes and lighthouse outing.",
    "In short: ferry first, then we rent bikes at the station and ride to the lighthouse, with a windy picnic.",
    `${RECAP}\n${RECAP}`,
  ])("straight after the send, this is still news: %s", (text) => {
    expect(actionAfter(TRIP, text, true)).toBe("deliver");
  });

  test("a recap may tell what a file holds", () => {
    expect(actionAfter(TRIP, RECAP, true, { files: ["map.png"] })).toBe("deliver");
  });

  test.each([
    ["failed", {}],
    ["delivered", { role: "progress" }],
  ])("it says nothing of an earlier answer when the last send is %s %j", (state, more) => {
    const { start, send, receipt, end } = play();
    start("r");
    send("m", TRIP);
    send("last", "The basket has cheese and pears in it.", more);
    receipt("last", state);
    expect(end("r", RECAP, { sendWasLast: true }).action).toBe("deliver");
  });

  test("after later work, only a copy or a declared answer withholds", () => {
    expect(actionAfter(TRIP, "Sent.", false)).toBe("deliver");
    expect(actionAfter(TRIP, TRIP, false)).toBe("silent");
    expect(actionAfter(TRIP, "Sent.", false, { role: "final" })).toBe("silent");
  });
});

describe.each([undefined, true])("with sendWasLast %s", (fact) => {
  test.each([
    ["The staging server is healthy.", "The production server is healthy."],
    ["Production database backups run nightly.", "Staging database backups run nightly."],
    ["The kitchen window lock was replaced.", "Done. The garage window lock was replaced."],
    ["The rental van deposit was not refunded.", "The rental van deposit was refunded."],
    ["Wi-Fi password: bluefox42", "Wi-Fi password: BlueFox42"],
    ["The upload limit per file is 5 Mb.", "The upload limit per file is 5 MB."],
    ["Password: tulip", "Password: Tulip!"],
    ["Your booking at the gym is cancelled.", "Asked the gym for a refund. Nothing further."],
    ["The boiler is under warranty.", "Sent the boiler photos, nothing further."],
    [
      "**Train:** Monday at noon from Leeds, back on Friday evening, with seats in the quiet coach.",
      "The Monday train with quiet seats is from York, back on Friday evening.",
    ],
    ["Your order is packed.", "Delivered order #7."],
    ["Your order is packed.", "Delivered #7 and 8 crates."],
    ["Your order is packed.", "Delivered at 7."],
  ])("after %j, %j is news", (answer, text) =>
    expect(actionAfter(answer, text, fact)).toBe("deliver"),
  );

  test.each([
    "Delivered (#7).",
    "Delivered (#7, #8).",
    "Sent #4412",
    "Replied [381] ✅",
    "Sent. Nothing further.",
  ])("%j is a receipt", (text) =>
    expect(actionAfter("Your order is packed.", text, fact)).toBe("silent"),
  );
});

describe("messages of one round", () => {
  const actionsOf = (...messages) => {
    const { start, send } = play();
    start("r");
    return messages.map(([text, more], id) => send(`m${id}`, text, more).action);
  };

  test("another letter case is another message", () => {
    expect(actionsOf(["5 Mb"], ["5 MB"], ["**5 MB**"])).toEqual(["send", "send", "withhold"]);
  });

  test.each([
    [(seat) => ["Book it?", { kind: "card", payload: { seat } }]],
    [(seat) => [`Book seat ${seat}?`, { kind: "question" }]],
  ])("a card or a question repeats any equal one", (card) => {
    expect(actionsOf(card(1), card(2), card(1))).toEqual(["send", "send", "withhold"]);
  });

  test("cards whose content the service cannot see all go", () => {
    const card = ["Book it?", { kind: "card" }];
    expect(actionsOf(card, card)).toEqual(["send", "send"]);
  });
});

test.each(["note-to-self", "speaks-of-user"])("a stored %s still has its sentence", (rule) => {
  expect(RULE_SENTENCES[rule]).toMatch(/\.$/);
});

test.each([
  ["Deploy is almost finished.", "Deploy is finished."],
  [
    "The deploy to staging is almost finished, and the logs look quiet.",
    "The deploy to staging is finished.",
  ],
  ["The backup will be deleted.", "The backup was deleted."],
  ["Some tests passed.", "All tests passed."],
  [
    "Some tests passed. The deploy is almost finished.",
    "All tests passed. The deploy is finished.",
  ],
  ["Use x > 5 in the filter.", "Use x < 5 in the filter."],
  ["Bring your passport and your ID card.", "Bring your passport or your ID card."],
  ["The transfer went to your account.", "The transfer went from your account."],
  ["Alice pays Bob 20 euros.", "Bob pays Alice 20 euros."],
  ["Is the payment confirmed?", "The payment is confirmed."],
  [TRIP, TRIP.replace("already ordered from", "ordered at")],
])("after %j, the near copy %j goes out", (answer, text) => {
  expect([undefined, true].map((fact) => actionAfter(answer, text, fact))).toEqual([
    "deliver",
    "deliver",
  ]);
});

describe("after a message that was withheld as a repeat of another round's", () => {
  const ALERT = "The disk is full.";
  function again(first, second, more) {
    const game = play();
    game.start("first", { inbound: first });
    game.send("a", ALERT, more);
    game.end("first", "", { interrupted: more === undefined });
    game.start("r", { inbound: second });
    expect(game.send("b", ALERT, more).reason).toBe("duplicate");
    return game;
  }

  describe.each([
    ["by its topic", () => again("u", "v", { topic: "disk", role: "final" })],
    ["by an earlier try", () => again("u", ["u", "v"])],
  ])("%s", (_, repeated) => {
    test.each([
      [ALERT, "silent"],
      ["I told the user about the disk.", "silent"],
      ["I cleared the old logs, which freed 40 GB.", "deliver"],
    ])("%j is %s", (text, action) => {
      expect(repeated().end("r", text, { sendWasLast: true }).action).toBe(action);
    });

    test("the text goes out if that reply has failed since", () => {
      const { receipt, end } = repeated();
      receipt("a", "failed");
      expect(end("r", ALERT, { sendWasLast: true }).action).toBe("deliver");
    });
  });
});
