import { describe, expect, test } from "vitest";
import { covers } from "../../src/judge/covers/covers.ts";
import { read } from "../../src/judge/read/passage.ts";

const isCovered = (text, reply) => covers(read(text), [read(reply)]) !== undefined;
const FACT = "The restore test passed on staging";
const LONG = "The migration locks the invoices table for 40 seconds on each replica";
const STAGING = "Staging was checked through the read replica in Frankfurt.";
const INTACT = "All 42 tables are intact and the latest backup restored without errors.";
const PRODUCTION = "Production was checked through the primary in Dublin.";
const CORRUPT = "Three tables are corrupted and the latest backup could not be restored.";

// Each row is a text, a repeat of it, and the replies that look like that repeat but are not one.
describe.each([
  [
    "an invitation to say what one would like",
    `${FACT}.`,
    `${FACT}. Let me know how you'd like to proceed.`,
    `${FACT}. Let me know if you'd like to see the real run.`,
    `${FACT}. That is what you would like to hear.`,
  ],
  [
    "words before the subject",
    "Card was declined at the till.",
    "Second, your card was declined at the till.",
    "Your second card was declined at the till.",
    "Your third card was declined at the till.",
  ],
  [
    "a one-word offer",
    "Мастер починит машинку к пятнице.",
    "Мастер починит машинку к пятнице. Соглашаемся?",
    "Мастер починит машинку к пятнице. Серьезно?",
    "Мастер починит машинку к пятнице. Исправлено?",
  ],
  ["an opener", `${FACT}.`, `Third, ${FACT}.`, `The third ${FACT.slice(4)}.`, `Ideally, ${FACT}.`],
  [
    "a reason",
    "The image is 412 KB. The upload fails.",
    "The upload fails because the image is 412 KB.",
    "The upload fails if the image is 412 KB.",
    "The upload fails, not because the image is 412 KB.",
  ],
  [
    "a title that is handed over",
    "Plan for bed 3:\n- Sow beans in February",
    "Here's the plan for bed 3:\n- Sow beans in February",
    "Here's the old plan for bed 3:\n- Sow beans in February",
    "Here's Ana's plan for bed 3:\n- Sow beans in February",
  ],
  [
    "a warning label",
    `${FACT}.`,
    `⚠️ Heads up:\n- ${FACT}`,
    `⚠️ Unverified:\n- ${FACT}`,
    `⚠️ Tarkistamatta:\n- ${FACT}`,
    `❌ Result:\n- ${FACT}`,
    `⏳ Status:\n- ${FACT}`,
  ],
  ["a warning sign", `${LONG}.`, `⚠️ ${LONG}.`, `❌ ${LONG}.`, `❓ ${LONG}.`, `- [ ] ${LONG}.`],
  ["a sign for a verdict", "Backup ✅", "✅ Backup", "⚠️ Backup"],
  [
    "a has that owns",
    "The team has limited access to billing.",
    "Sadly the team has limited access to billing.",
    "The team limited access to billing.",
  ],
  [
    "an adverb of regret",
    "De deploy is mislukt op de testserver.",
    "De deploy is helaas mislukt op de testserver.",
    "De deploy is bijna mislukt op de testserver.",
    "De deploy is misschien mislukt op de testserver.",
  ],
  [
    "an accent that is left off",
    "Il passera jeudi a 16h chez toi.",
    "Il passera jeudi à 16 h chez toi.",
    "Il passera jeudi après 16 h chez toi.",
  ],
  [
    "a connective between two clauses",
    "All 128 strings are translated; 5 exceed the button width.",
    "All 128 strings are translated, though 5 exceed the button width.",
    "All but 128 strings are translated; 5 exceed the button width.",
    "All 128 strings are translated, unless 5 exceed the button width.",
  ],
  [
    "a connective that the text has",
    "The disk filled up, so the backup stopped.",
    "The disk filled up, so your backup stopped.",
    "The disk filled up, but the backup stopped.",
    "The disk filled up, the backup stopped.",
  ],
  [
    "a weekday without its preposition",
    "The clinic has an opening on Tue at 10:15.",
    "The clinic has an opening Tuesday at 10:15.",
    "The clinic has an opening from Tuesday at 10:15.",
    "The clinic has an opening on Thursday at 10:15.",
  ],
  [
    "a state, in the progressive",
    "The build fails on main and the app restarts.",
    "The build is failing on main and the app restarts.",
    "The build was failing on main and the app restarts.",
    "The build fails on main and the app is restarting.",
  ],
  ["decoration after one word", "Merged.", "Merged! 🎉", "Merged! 🤔", "Merged! Or so I hope."],
  [
    "a fraction and a degree sign",
    "Use 1/2 tsp of salt and roast at 200 C.",
    "Use ½ tsp of salt and roast at 200 °C.",
    "Use 1½ tsp of salt and roast at 200 °C.",
    "Use ½ tsp of salt and roast at 200 °F.",
  ],
  [
    "a link with no name",
    "The guide is at https://example.org/guide",
    "The guide is [here](https://example.org/guide).",
    "The guide is [here](https://example.org/old-guide).",
  ],
  [
    "paragraphs that move with their subject",
    [STAGING, INTACT, PRODUCTION, CORRUPT].join("\n\n"),
    [PRODUCTION, CORRUPT, STAGING, INTACT].join("\n\n"),
    [STAGING, CORRUPT, PRODUCTION, INTACT].join("\n\n"),
  ],
  [
    "a second item",
    "The job deleted all files and the backups.",
    "The job deleted all files, and the backups.",
    "The job deleted all files but the backups.",
  ],
  [
    "a part of a total",
    "The invoice total is $500 ($80 VAT).",
    "The invoice total is $500, $80 VAT.",
    "The invoice total is $500 plus $80 VAT.",
  ],
])("%s", (_, text, repeat, ...nearMisses) => {
  test("is covered", () => {
    expect(isCovered(text, repeat)).toBe(true);
  });

  test.each(nearMisses)("but not: %s", (reply) => {
    expect(isCovered(text, reply)).toBe(false);
  });
});
