import { expect, test } from "vitest";
import { says, sentencesOf, wordsOf } from "../../../src/judge/ending/reading.ts";
import { LANGUAGES } from "../../../src/judge/languages/index.ts";
import { read } from "../../../src/judge/read/passage.ts";

const CHAT_LISTS = LANGUAGES.map(({ chat }) => chat);
const cues = new Set(CHAT_LISTS.flatMap(Object.keys));
cues.delete("lookalike");

// An entry whose stem is too short, or that a longer phrase always hides, would never match.
test.each([...cues])("every entry of %s is found in a text that has it", (cue) => {
  const entries = CHAT_LISTS.flatMap((lists) => lists[cue]?.split(/,\s+/) ?? []);
  const isFound = (entry) => {
    const text = entry.replace("^", "").replace("*", /\p{sc=Cyrillic}/u.test(entry) ? "жж" : "qq");
    return says(wordsOf(sentencesOf(read(text))), cue);
  };
  expect(entries.filter((entry) => !isFound(entry))).toEqual([]);
});
