import { expect, test } from "vitest";
import { answerOf } from "../../../src/client/frameworks/answer.ts";

const SHIPS = "Your order ships on Friday.";
const REPORT =
  "The migration copied 42 tables to the new cluster and every checksum matched. ".repeat(3);
const TASKS = "Ticket 7 is open, and waits for a review from the payments team. ".repeat(5);
const answer = (earlier, last) =>
  answerOf(
    earlier.map((text) => ({ text, spawns: false })),
    last,
  );

test.each([
  [["Let me check the weather for you."], "It is 21°C."],
  [["Wrong tab. Trying the admin login."], "Logged in."],
  [["The page shows these three accounts:"], "Done."],
  [["That failed. Let me try another way."], ""],
  [["Checking the feeds."], "NO_REPLY"],
  [["<think>The user's order ships on Friday.</think>"], ""],
  [["The first address returned a 404 page.", "Let me try the mirror."], SHIPS],
  [["The first address returned a 404 page."], REPORT],
  [[SHIPS], `${SHIPS} I have saved that.`],
])("after the notes %j, the answer is %j alone", (earlier, last) => {
  expect(answer(earlier, last)).toBe(last);
});

test.each([
  [["Yes."], "", "Yes."],
  [[SHIPS], "NO_REPLY", SHIPS],
  [[SHIPS, "Now let me save that."], "", SHIPS],
  [[`${SHIPS} Saving that now:`], "Done.", `${SHIPS} Saving that now:\n\nDone.`],
  [[SHIPS], "Anything else?", `${SHIPS}\n\nAnything else?`],
  [[SHIPS], "I set a reminder for 9:00.", `${SHIPS}\n\nI set a reminder for 9:00.`],
  [[REPORT, "Let me log that."], "Ticket 7 is closed.", `${REPORT.trim()}\n\nTicket 7 is closed.`],
  [[REPORT], TASKS, `${REPORT.trim()}\n\n${TASKS}`],
])("an answer in %j is not lost to %j", (earlier, last, expected) => {
  expect(answer(earlier, last)).toBe(expected);
});
