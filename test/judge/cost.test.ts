// Counts steps and compares sizes. The clock would fail on a busy machine, and prove nothing.
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { createJudge } from "../../src/judge/index.ts";
import { read } from "../../src/judge/read/passage.ts";
import { indexPhrases } from "../../src/judge/read/phrases.ts";
import { createReader } from "../../src/judge/reader.ts";
import { told } from "../../src/judge/told/told.ts";
import { tell } from "./tell.ts";

const PIECES = [
  ..."a |the |it |no |1 |1,000,|$1|好|ก|و|✅ |\u0301\u0316|\uff9e|\u0f73|\ufdfa|½|①|【".split("|"),
  ..."- a\n,1. ,# ,> ,: ,. ,?,| a ,\n,```\n,`a` ,*,_,[a](,<b>,&amp;,http://,\\,e.g. ".split(","),
];
const pattern = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 });
const filled = (pieces, length) => {
  const unit = pieces.join("");
  return unit.repeat(Math.ceil(length / unit.length));
};
const SETTINGS = { seed: 9, numRuns: 60 };

afterEach(() => vi.restoreAllMocks());

test("a reading is never much larger than its text", () => {
  const property = fc.property(pattern, (pieces) => {
    const text = filled(pieces, 2_000);
    const { sentences } = read(text);
    const sum = (sizeOf) => sentences.reduce((total, one) => total + sizeOf(one), 0);
    expect(sum(({ plain }) => plain.length)).toBeLessThanOrEqual(4 * text.length);
    expect(sum(({ words }) => words.length)).toBeLessThanOrEqual(4 * text.length);
  });
  fc.assert(property, SETTINGS);
});

/** How often the judge looks at a word's cues or kind, in comparing a text with a near copy. */
function stepsFor(text) {
  let steps = 0;
  const counted = (passage) => {
    for (const word of new Set(passage.sentences.flatMap(({ words }) => words))) {
      for (const field of ["cues", "kind", "text"]) {
        const value = word[field];
        const get = () => {
          steps += 1;
          return value;
        };
        Object.defineProperty(word, field, { get });
      }
    }
    return passage;
  };
  const reply = { passage: counted(read(`${text} x`)), order: "after", followsCompletion: true };
  told(counted(read(text)), read(""), [reply]);
  return steps;
}

test("four times the text takes about four times the steps", () => {
  const property = fc.property(pattern, (pieces) => {
    const [short, long] = [1_000, 4_000].map((length) => stepsFor(filled(pieces, length)));
    expect(long).toBeLessThanOrEqual(6 * short + 10_000);
  });
  fc.assert(property, SETTINGS);
});

test("a phrase is not followed through a long run of fillers", () => {
  let steps = 0;
  const filler = {
    text: "the",
    get isFiller() {
      steps += 1;
      return true;
    },
  };
  indexPhrases([{ some: "the end" }], () => false)(Array(1_000).fill(filler));
  expect(steps).toBeLessThan(10_000);
});

test.each(["\u0301\u0316", "\uff9e\u0316", "\u0f73\u0301"])(
  "normalize, which sorts them in quadratic time, gets no long run of the marks %j",
  (marks) => {
    const normalize = vi.spyOn(String.prototype, "normalize");
    const text = `a${marks.repeat(100_000)}`;
    tell(text, ["Hello there."]);
    createJudge().sameWording(text, "Hello there.");
    const runs = normalize.mock.contexts.flatMap((one) => `${one}`.split("\u034f"));
    expect(Math.max(...runs.map(({ length }) => length))).toBeLessThan(100);
  },
);

test("one call reads a text once, and leaves unread the replies that are too far back", () => {
  const { passageOf, repliesOf } = createReader();
  const [oldest, middle, newest] = ["a", "b", "c"].map((letter) => letter.repeat(190_000));
  const passages = repliesOf([oldest, middle, newest]);
  expect(passages.map(({ text }) => text.length)).toEqual([0, 190_000, 190_000]);
  expect(passageOf(newest)).toBe(passages[2]);
});
