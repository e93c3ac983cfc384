import { expect, test } from "vitest";
import { isAnswer } from "../../../src/judge/ending/answer.ts";

const chat = (text) => ({ text, hasFiles: false, kind: "chat" });

test.each([
  "On it.",
  "👍",
  "Sure thing, boss!",
  "One moment, checking the trains…",
  "I'll run the restore test on staging and report back.",
  "Converting, 3 of 12 done so far.",
  "Build OK, running migrations.",
  "Found the bug in the parser. Fixing it now.",
  "Revisando los registros.",
  "Je m'en occupe.",
  "Секунду, проверяю.",
  "Hemen bakıyorum.",
  "جارٍ التحقق",
  "अभी देख रहा हूँ।",
  "稍等，我查一下。",
  "確認しますね。",
  "찾아볼게요.",
  "Jag kollar.",
  "รอสักครู่นะคะ",
  "24개 중 15개 적용",
  "Here's my plan:\n1. Pull the last three bills\n2. Work out the annual usage\n3. Compare the fixed tariffs on offer",
])("%s is interim", (text) => expect(isAnswer(chat(text))).toBe(false));

test.each([
  "Yes.",
  "It is 12.",
  "Booked.",
  "Good morning!",
  "Sure, it opens at 9.",
  "Parking is free.",
  "Meeting moved to Friday.",
  "Moving the sessions to Redis would stop it.",
  "The constructor throws.",
  "Your flight is at 9:40. I'll remind you at 7.",
  "Tell me which colour you want and I'll order it.",
  "Checking the calendar. Which Monday do you mean?",
  "The restore test crashed.",
  "Hashing whole rows took 9 minutes.",
  "Le pipeline est réparé.",
  "复原演练顺利通过，数据全部一致。",
])("%s is an answer", (text) => expect(isAnswer(chat(text))).toBe(true));

test("a file or a card is an answer, whatever its caption", () => {
  expect(isAnswer({ ...chat("On it."), hasFiles: true })).toBe(true);
  expect(isAnswer({ ...chat("On it."), kind: "card" })).toBe(true);
});
