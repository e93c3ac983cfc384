import { describe, expect, test } from "vitest";
import { covers } from "../../src/judge/covers/covers.ts";
import { read } from "../../src/judge/read/passage.ts";

const evidence = (text, ...replies) => covers(read(text), replies.map(read))?.evidence;
const FACT = "The restore test passed on staging";

describe("a repeat is covered", () => {
  test.each([
    ["a greeting and an offer", `${FACT}.`, `Hi! Good news, ${FACT}. Shall I go on?`],
    ["an introduction", `${FACT}.`, `Here is what the helper found:\n\n> ${FACT}.`],
    ["a report's own preamble", `Task complete. Summary: ${FACT}.`, `${FACT}.`],
    ["entities and escapes", "R&D is < 5% (v1.2).", "R&amp;D is &lt; 5% \\(v1\\.2\\)\\."],
    ["link syntax", "See [the log](https://x.test/a_b).", "See <https://x.test/a_b|the log>."],
    ["other digits", "المبلغ 1500 ريال", "المبلغ ١٥٠٠ ريال"],
    ["separators", "It has 1200000 rows.", "It has 1,200,000 rows."],
    ["a spelt currency", "The fee is $3 a day.", "The fee is three dollars a day."],
    ["a date's order", "It ends on 5 March.", "It ends on March 5th."],
    ["contractions", "It does not build.", "It doesn't build."],
    ["decoration", "Build passed. Image pushed.", "✅ Build passed. 🐳 Image pushed."],
    [
      "moved items",
      "Web:\n- 4 cores\n- 8 GB\nMail:\n- 2 cores",
      "Mail:\n- 2 cores\nWeb:\n- 8 GB\n- 4 cores",
    ],
    ["a greeting by name", `${FACT}.`, `Hi Ana, ${FACT}.`],
    ["light words", "The hotel confirmed the room.", "The hotel just confirmed your room."],
    ["a letter", `${FACT}.`, `Dear Mrs Cole,\n\n${FACT}.\n\nKind regards`],
    ["a range of prices", "Seats cost £28-65.", "Seats cost £28–£65."],
    ["a mention", `${FACT}.`, `@ana ${FACT}.`],
    ["how the speaker knows", `${FACT}.`, `I checked the logs, and ${FACT}.`],
    ["a short offer", `${FACT}.`, `${FACT}. Want details?`],
    ["joined sentences", "The shop is open. It closes at 6.", "The shop is open and closes at 6."],
    [
      "two words for one",
      "Dogs must wait. No pass is sold.",
      "Dogs have to wait. No pass is sold.",
    ],
    ["an ISO date", "It ends on 2027-03-05.", "It ends on March 5, 2027."],
    ["a currency's code", "The fee is EUR 1200.00 a year.", "The fee is €1,200 a year."],
    ["a time of day", "It opens until 9 pm.", "It opens until 9 p.m."],
    ["a section's label", "**Cause:** The glaze is too thick.", "The glaze is too thick."],
    ["circled numbers", "建议：\n1. 修改参数。\n2. 重建索引。", "【建议】①修改参数；②重建索引。"],
    ["a shortcode", `${FACT}.`, `:tada: ${FACT}.`],
    ["myriads", "残りは32,000円です。", "残りは3万2千円です。"],
    ["quotation marks after a digit", "Open the tab Week 2 first.", 'Open the tab "Week 2" first.'],
    [
      "a table of pairs",
      "| Plan | Price |\n|-|-|\n| Solo | $9 |\n| Team | $49 |",
      "Plan prices: Solo $9, Team $49.",
    ],
    ["a wrapped line", `${FACT} and took 6 minutes.`, `${FACT}\nand took 6 minutes.`],
    [
      "a table as a list",
      "| Plan | Price | Seats |\n|-|-|-|\n| Team | $49 | 15 |",
      "Team: price $49, 15 seats",
    ],
    ["spread-out JSON", '{"ok":true,"rows":4}', '```json\n{\n  "ok": true,\n  "rows": 4\n}\n```'],
    [
      "a word from Object.prototype",
      "The constructor calls toString.",
      "The `constructor` calls `toString`.",
    ],
  ])("%s", (_, text, reply) => {
    expect(evidence(text, reply)).toEqual([0]);
  });
});

describe("a changed fact is not covered", () => {
  test.each([
    ["a sign", "It changed by -4%.", "It changed by 4%."],
    ["a sign in Chinese", "最低气温-5度。", "最低气温5度。"],
    ["a sign before a currency", "The balance is -$40.", "The balance is $40."],
    ["brackets for a loss", "Net income: ($400)", "Net income: $400"],
    ["a decimal point", "Take .5 mg daily.", "Take 5 mg daily."],
    ["a power", "It needs 10² steps.", "It needs 102 steps."],
    ["a range", "See pages 10-40.", "See pages 10, 40."],
    ["a unit's case", "The link carries 80 Mb a second.", "The link carries 80 MB a second."],
    ["feet for inches", "The gap is 6' wide.", 'The gap is 6" wide.'],
    ["a letter that is a light word", "Take vitamin E every day.", "Take vitamin every day."],
    ["one light word for another", "Ana signed that lease today.", "Ana signed your lease today."],
    [
      "a column's name",
      "| Plan | Monthly |\n|-|-|\n| Solo | $9 |",
      "| Plan | Yearly |\n|-|-|\n| Solo | $9 |",
    ],
    ["a verdict as a column's name", "| Job | Failed |\n|-|-|\n| api | 3 |", "- api: 3"],
    ["who pays", "The client has paid in full.", "The client is paid in full."],
    ["primes", "The gap is 6′ wide.", "The gap is 6″ wide."],
    ["a ranking of bare names", "Tulokset:\n- Oslo\n- Porto", "Tulokset:\n- Porto\n- Oslo"],
    [
      "a ranking by its heading",
      "Best first:\n- Hotel Mar, $90\n- Hotel Sol, $80",
      "Best first:\n- Hotel Sol, $80\n- Hotel Mar, $90",
    ],
    ["a Greek question", "Το πλοίο φεύγει αύριο.", "Το πλοίο φεύγει αύριο;"],
    ["a currency", "It costs $40.", "It costs £40."],
    ["a comparator", "Latency is < 5 ms.", "Latency is <= 5 ms."],
    ["a grade", "The grade is A- overall.", "The grade is A overall."],
    ["a letter as a name", "Go with plan A today.", "Go with plan today."],
    ["a flag's case", "Run chmod -R on it.", "Run chmod -r on it."],
    ["an operator", "Use `a || b` here.", "Use `a && b` here."],
    ["brackets in code", "Use `(a + b) / c` here.", "Use `a + (b / c)` here."],
    ["indentation", "```\nif a:\n  b()\n  c()\n```", "```\nif a:\n  b()\nc()\n```"],
    ["a diff's direction", "```\n- old line\n+ new line\n```", "```\n+ old line\n- new line\n```"],
    ["a word that also greets", "The flight leaves at 9.", "The morning flight leaves at 9."],
    ["the tense", "The site is down.", "The site was down."],
    ["the voice", "Ana paid on Monday.", "Ana was paid on Monday."],
    ["the person", "I signed the lease.", "You signed the lease."],
    ["a conjunction", "Bring a passport and a visa.", "Bring a passport or a visa."],
    ["a comma after no", "No, tests failed.", "No tests failed."],
    ["a verdict emoji", "Rollback rehearsal ❌", "Rollback rehearsal ✅"],
    ["a dropped verdict emoji", "Rollback rehearsal ❌", "Rollback rehearsal"],
    ["a weather emoji", "Saturday in Oslo: ☀️", "Saturday in Oslo: 🌧️"],
    ["a checkbox", "- [x] Rotate the keys", "- [ ] Rotate the keys"],
    ["strikethrough", `${FACT}.`, `~~${FACT}.~~`],
    ["a link's target", "See [the log](https://x.test/1).", "See [the log](https://x.test/2)."],
    [
      "the order of steps",
      "1. Copy the data\n2. Wipe the disk",
      "- Wipe the disk\n- Copy the data",
    ],
    ["headings", "Passed:\n- api\nFailed:\n- web", "Passed:\n- web\nFailed:\n- api"],
    ["a heading of the reply's own", "Passed:\n- api\n- web", "Passed:\n- api\nFailed:\n- web"],
    ["outer items", "- Porto\n  - cheap\n- Oslo\n  - dear", "- Porto\n  - dear\n- Oslo\n  - cheap"],
    ["titles", "Porto\nRent: 950\n\nOslo\nRent: 1800", "Porto\nRent: 1800\n\nOslo\nRent: 950"],
    [
      "pronouns",
      "I tried web. It is up. I tried api. It is down.",
      "I tried web. It is down. I tried api. It is up.",
    ],
    [
      "columns",
      "| Job | Passed | Failed |\n|-|-|-|\n| api | 3 | 41 |",
      "| Job | Failed | Passed |\n|-|-|-|\n| api | 3 | 41 |",
    ],
    [
      "column names",
      "| Job | Passed | Failed |\n|-|-|-|\n| api | 3 | 41 |",
      "api: failed 3, passed 41",
    ],
    [
      "two reports spliced",
      "Shard 3 is done. Counts match.",
      "Shard 2 is done. Counts match. Shard 3 is done. Counts differ.",
    ],
    [
      "a report that runs on",
      "Web was checked. Disk is full.",
      "Web was checked. All quiet. Mail was next. Disk is full.",
    ],
  ])("%s", (_, text, reply) => {
    expect(evidence(text, reply)).toBeUndefined();
  });
});

describe("a sentence that is not asserted is not covered", () => {
  test.each([
    `${FACT}?`,
    `I doubt that ${FACT}.`,
    `It is not true that ${FACT}.`,
    `${FACT}, if the log is right.`,
    `I'll tell you when ${FACT}.`,
    `En tiedä, onko totta että ${FACT}.`,
    `Tarkistettavat väitteet:\n- ${FACT}`,
    `Expected result: ${FACT}.`,
    `Projected result: ${FACT}.`,
    `Do not rely on this. ${FACT}.`,
    `Result if approved: ${FACT}.`,
    `Here is yesterday's report:\n${FACT}.`,
    `This is only a guess. ${FACT}.`,
    `I can't confirm this. ${FACT}.`,
    `I'll check whether\n${FACT}.`,
    `"${FACT}." That is what the vendor says.`,
    `${FACT}. Or so I thought.`,
    `${FACT}. Is that right?`,
    `${FACT}. Right?`,
    `${FACT}. Eikö niin?`,
    `${FACT}. Or did I get it wrong?`,
    `Status check: ${FACT}.`,
    `Result wanted: ${FACT}.`,
    `On approval: ${FACT}.`,
    `Here is the plan: ${FACT}.`,
    `According to the forecast, ${FACT}.`,
    `Has ${FACT}`,
    `${FACT}. Can anyone confirm?`,
    `On Monday: ${FACT}.`,
    `From memory: ${FACT}.`,
    `Last I checked, ${FACT}.`,
    `I checked in March, and ${FACT}.`,
    `Once I have checked, ${FACT}.`,
    `${FACT}. Korjaus, se ei pidä paikkaansa.`,
    `${FACT}. Thanks! Enjoy! Have a good day! Sorry, scratch that.`,
    `${FACT}. ❌`,
  ])("%s", (reply) => {
    expect(evidence(`${FACT}.`, reply)).toBeUndefined();
  });

  test("nor one that an earlier message introduces as a guess", () => {
    expect(evidence(`${FACT}.`, "Here is what I expect:", `${FACT}.`)).toBeUndefined();
  });

  test("nor one that a later reply takes back, until it is said again", () => {
    const replies = [`${FACT}.`, "Correction: that was the wrong host."];
    expect(evidence(`${FACT}.`, ...replies)).toBeUndefined();
    expect(evidence(`${FACT}.`, ...replies, `**${FACT}**`)).toEqual([2]);
  });
});

describe("evidence", () => {
  test("lists each reply that holds a part, and no other", () => {
    expect(
      evidence(
        "Disk is at 71%.\nMemory is at 40%.",
        "Memory is at 40%.",
        "Hello!",
        "Disk is at 71%.",
      ),
    ).toEqual([0, 2]);
  });

  test("credits the newest reply that holds a fact", () => {
    expect(
      evidence("The site is up", "The site is up.", "The site is down.", "The site is up."),
    ).toEqual([2]);
  });

  test.each([
    ["OK", "OK, I'll start now.", "*ok*"],
    ["42", "I closed ticket 42.", "42."],
    ["好的", "好的，我去查。", "好的。"],
    ["👍", "👍 On it.", "👍"],
    ["...", "Well...", " ... "],
  ])("%s is covered only by an equal reply", (text, other, equal) => {
    expect(evidence(text, equal, other)).toEqual([0]);
  });

  test("a text that is too fragmented to read whole is covered only by its equal", () => {
    const lines = Array.from({ length: 6000 }, (_, n) => `n${n}`).join("\n");
    expect(evidence(`${lines}\nup`, `${lines}\nup`, `${lines}\ndown`)).toEqual([0]);
  });

  test("no replies cover nothing", () => {
    expect(evidence(FACT)).toBeUndefined();
  });
});
