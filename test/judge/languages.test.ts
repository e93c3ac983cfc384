import { expect, test } from "vitest";
import { LANGUAGES } from "../../src/judge/languages/index.ts";
import { read } from "../../src/judge/read/passage.ts";
import { has } from "../../src/judge/read/words.ts";

const cues = new Set(LANGUAGES.flatMap(({ phrases }) => Object.keys(phrases)));

// An entry whose stem is too short, or that an idiom always hides, would never match.
test.each([...cues])("every entry of %s is found in a text that has it", (cue) => {
  const entries = LANGUAGES.flatMap(({ phrases }) => phrases[cue]?.split(/,\s+/) ?? []);
  const isFound = (entry) =>
    read(entry.replace("^", "").replace("*", "ed")).sentences.some(({ words }) => has(words, cue));
  expect(entries.filter((entry) => !isFound(entry))).toEqual([]);
});
