import { describe, expect, test } from "vitest";
import { createJudge } from "../../src/judge/index.ts";
import { RULE_SENTENCES } from "../../src/judge/rule-names.ts";
import { tell } from "./tell.ts";

const subject = "Find out why the greenhouse overheated";
const FINDINGS = `I have been through the controller's history and the service notes.

## Cause
The roof vent motor stalls when the gearbox is cold, and the controller never retries a stalled vent. The glass house then gains 4 degrees an hour in full sun.

## Evidence
- The vent position sensor read closed from dawn until the gardener arrived.
- The vent temperature rose.
- The shade screen and the misting pump ran as planned.
- The same stall appears on three frosty mornings in February.

## Fix
Grease the gearbox with a winter lubricant, and make the controller retry every ten minutes. Ask Halvorsen to fit the new relay.

## Damage
In all, 240 tomato seedlings wilted, and 35 pepper plants dropped their flowers.`;
const SUMMARY =
  "Found it: the roof vent motor stalls when the gearbox is cold, and the controller never retries a stalled vent. " +
  "240 tomato seedlings wilted, and 35 pepper plants dropped their flowers. Next, ask Halvorsen to fit the new relay.";
const BRIEF = "A cold gearbox jammed the roof vent motor, which cost us a lot of tomato seedlings.";
const afterEnd = (...replies) => tell(FINDINGS, replies, { subject, order: "after" });

describe("long findings", () => {
  test.each([
    [SUMMARY, "after", "summarised", "summarised-after-end"],
    [SUMMARY, "unknown", "related", "reported-in-any-order"],
    [SUMMARY, "before", "unrelated", "not-told"],
    [BRIEF, "after", "related", "reported-after-end"],
    [BRIEF, "before", "unrelated", "not-told"],
    [FINDINGS, "before", "covered", "every-sentence-found"],
    [
      FINDINGS.slice(0, FINDINGS.indexOf("## Damage")),
      "before",
      "related",
      "reported-in-any-order",
    ],
  ])("case %#", (reply, order, verdict, rule) => {
    expect(tell(FINDINGS, [reply], { subject, order })).toMatchObject({ verdict, rule });
    expect(RULE_SENTENCES[rule]).toMatch(/\.$/);
  });

  test("the evidence indexes all the replies, whatever their order", () => {
    const early = { text: SUMMARY, order: "before" };
    expect(afterEnd(early, "Lunch is here.", SUMMARY).evidence).toEqual([2]);
  });

  test.each([
    ["a changed figure", SUMMARY.replace("240", "420")],
    ["swapped figures", SUMMARY.replace("35", "240").replace("240", "35")],
    ["a dropped negation", SUMMARY.replace("never retries", "retries")],
    ["an added negation", SUMMARY.replace("motor stalls", "motor never stalls")],
    ["the other direction", `${SUMMARY} The vent temperature fell.`],
    ["another name", SUMMARY.replace("Halvorsen", "Okonkwo")],
    ["an excerpt, word for word", FINDINGS.slice(0, FINDINGS.indexOf("## Fix"))],
    ["a later retraction", SUMMARY, "Sorry, scratch that."],
    ["a later figure", SUMMARY, "So 310 tomato seedlings wilted."],
  ])("are not skipped after %s", (_, ...replies) => {
    expect(["related", "unrelated"]).toContain(afterEnd(...replies).verdict);
  });

  test.each([
    "I'll check whether the roof vent motor stalls when the gearbox is cold.",
    "Still waiting for word on the roof vent motor, the shade screen and the misting pump.",
    "Does the roof vent motor stall when the gearbox is cold?",
  ])("intent tells nothing: %s", (reply) => {
    expect(afterEnd(reply).verdict).toBe("unrelated");
  });

  test("in Chinese, a summary is told and a promise is not", () => {
    const detail = Array.from({ length: 45 }, (_, n) => `第${n}号温室的遮阳网运行正常。`).join("");
    const findings = `屋顶通风电机在低温下卡住，控制器不会重试。共有240株番茄幼苗枯萎。${detail}`;
    const verdictOf = (reply) =>
      tell(findings, [reply], { subject: "温室", order: "after" }).verdict;
    expect(verdictOf("查到了，屋顶通风电机在低温下卡住，240株番茄幼苗枯萎。")).not.toBe(
      "unrelated",
    );
    expect(verdictOf("我正在检查屋顶通风电机是否在低温下卡住。")).toBe("unrelated");
  });
});

test("short findings are never summarised", () => {
  const findings =
    "The roof vent motor stalls when the gearbox is cold. 240 tomato seedlings wilted. Grease it.";
  expect(tell(findings, [SUMMARY], { subject, order: "after" }).verdict).toBe("related");
});

describe("among several results", () => {
  const among = [
    {
      findings: "The inn Zeezicht has 3 rooms at 84 EUR, from the 12th.",
      subject: "Inns in Texel",
    },
    { findings: "The ferry to Texel takes 20 minutes, from the 12th.", subject: "Ferry times" },
  ];
  const rulesOf = (text, followsCompletion = true) =>
    among.map(
      (result) =>
        createJudge().told(result, [{ text, order: "after", followsCompletion }], among).rule,
    );
  const [TOLD, UNTOLD] = ["own-figure-or-name", "not-told"];

  test.each([
    [
      "Majatalo maksaa 84 ja lautta kestää 20 minuuttia kumpaankin suuntaan joka päivä.",
      [TOLD, TOLD],
    ],
    ["Zeezicht on vapaana.", [TOLD, UNTOLD]],
    ["Varaanko majatalon hintaan 84?", [TOLD, UNTOLD]],
    ["Huoneita on 3.", [UNTOLD, UNTOLD]],
    ["Kaikki alkaa päivänä 12 kuten eilen sovittiin yhdessä.", [UNTOLD, UNTOLD]],
    ["I'll check whether Zeezicht is free.", [UNTOLD, UNTOLD]],
  ])("%s", (text, rules) => {
    expect(rulesOf(text)).toEqual(rules);
  });

  test("a reply from before the completion shows nothing", () => {
    expect(rulesOf("Zeezicht on vapaana.", false)).toEqual([UNTOLD, UNTOLD]);
  });
});

describe("among like results", () => {
  const toldOf = (text, ...findings) => {
    const among = findings.map((one) => ({ findings: one, subject: "Check it" }));
    const reply = { text, order: "after", followsCompletion: true };
    return among.map((one) => createJudge().told(one, [reply], among).verdict !== "unrelated");
  };
  const NORTH = "The north cluster is healthy, with all nodes ready.";
  const ASIA = "The asia cluster is healthy, with all nodes ready.";
  const WEST = "The west cluster is degraded: two nodes are out of memory.";

  test.each([
    [NORTH, [true, false, false]],
    ["The north and asia clusters are healthy, with all nodes ready.", [true, true, false]],
    ["Both clusters are healthy, and their nodes are ready.", [true, true]],
  ])("%s", (text, told) => {
    expect(toldOf(text, ...[NORTH, ASIA, WEST].slice(0, told.length))).toEqual(told);
  });

  test("a sibling's verdict in the same reply does not count against a result", () => {
    const api = "The api tests pass: 212 green, no failures.";
    const cli = "The cli tests fail: the login command crashes on an empty password.";
    const text =
      "All 212 api tests pass. The cli tests fail since logging in with an empty password crashes the command.";
    expect(toldOf(text, api, cli)).toEqual([true, true]);
  });

  test("a name that opens the findings shows in a translation", () => {
    const findings = ["Brightwell can come on Tuesday.", "Okafor is booked until spring."];
    expect(toldOf("Am Dienstag kann Brightwell kommen.", ...findings)).toEqual([true, false]);
  });
});

test.each([
  ["The shop is down.", true],
  ["It has gone again.", true],
  ["Sorry, scratch that.", true],
  ["Kauppa kaatui juuri.", true],
  ["**The shop is up.**", false],
  ["Let me know if you need anything else.", false],
  ["You are welcome!", false],
  ["The pharmacy is open until 21:00 tonight.", false],
  ["Your order arrives on Thursday between 9 and 12.", false],
  ["The store has crashed.", true],
])("is %j against an earlier reply? %j", (later, isAgainst) => {
  expect(createJudge().isAgainst(later, "The shop is up.")).toBe(isAgainst);
});

describe("one reply that merges like results", () => {
  const cities = ["Lisbon", "Porto", "Faro"];

  test.each(cities)("covers the one for %s, where it has each word for word", (city) => {
    const reply = cities.map((one) => `Hotel ${one} has a room.`).join(" ");
    const subject = `Find a hotel room in ${city}`;
    expect(tell(`Hotel ${city} has a room.`, [reply], { subject }).verdict).toBe("covered");
  });

  describe.each([
    [
      "The 07:42 train costs 38 euros and takes 3 hours.",
      "The night coach costs 19 euros and takes 7 hours.",
    ],
    [
      "Rossio has a compact for €41 a day.",
      "Tejo has an estate for €58 a day.",
      "Alfama has a van for €77 a day.",
    ],
  ])("%s", (...results) => {
    test.each([" ", "\n\n", "\n- "])("covers each, joined by %j", (joint) => {
      const verdicts = results.map((one) => tell(one, [joint + results.join(joint)]).verdict);
      expect(verdicts).toEqual(results.map(() => "covered"));
    });
  });

  test("does not cover one that it goes on to change", () => {
    const text = "The night coach to Faro costs 19 euros and takes 7 hours.";
    expect(tell(text, [`${text} ${text.replace("19", "91")}`]).verdict).not.toBe("covered");
  });

  test("tells those that it rewords, and no other", () => {
    const reply = "In Lisbon a double room costs 84 euros. In Porto a double room costs 71 euros.";
    const verdicts = [84, 71, 66].map(
      (price, at) =>
        tell(`A double room in ${cities[at]} costs ${price} euros.`, [reply], {
          subject: cities[at],
        }).verdict,
    );
    expect(verdicts).toEqual(["related", "related", "unrelated"]);
  });
});
