import fc from "fast-check";
import { expect, test } from "vitest";
import { covers } from "../../src/judge/covers/covers.ts";
import { read } from "../../src/judge/read/passage.ts";
import { tell } from "./tell.ts";

const SETTINGS = { seed: 14, numRuns: 400 };
const NEGATIONS = ["not", "never", "no", "nicht", "не", "不", "pas", "eivät"];

const word = fc.constantFrom(
  ..."the backup failed passed on staging is it here maybe result and rows Oslo constructor".split(
    " ",
  ),
  ..."Größe файл 数据库 완료 تم user_id main.ts correction".split(" "),
);
const number = fc.integer({ min: 1, max: 9999 }).map(String);
/** A sentence as a list of words, with a number somewhere after the first. */
const sentence = fc
  .tuple(
    fc.array(word, { minLength: 1, maxLength: 4 }),
    number,
    fc.array(word, { minLength: 1, maxLength: 4 }),
  )
  .map((parts) => parts.flat());
const report = fc.uniqueArray(sentence, {
  minLength: 1,
  maxLength: 6,
  selector: (words) => words.find(Number),
});
const choices = fc.infiniteStream(fc.nat());

const INLINE = ["$&", "$&", "**$&**", "*$&*", "_$&_", "`$&`", "<b>$&</b>", "<code>$&</code>"];
const LAYOUTS = [
  (lines) => lines.join(" "),
  (lines) => lines.join("\r\n"),
  (lines) => lines.join("\n\n"),
  (lines) => lines.map((line) => `- ${line}`).join("\n"),
  (lines) => lines.map((line) => `> ${line}`).join("\n"),
  (lines) => lines.map((line) => `## ${line}`).join("\n"),
  (lines, before) => lines.map((line, at) => `${before + at + 1}. ${line}`).join("\n"),
];

const pick = (options, stream) => options[stream.next().value % options.length];
const plain = (sentences) => sentences.map((words) => `${words.join(" ")}.`).join(" ");

function markUp(sentences, stream, before = 0) {
  const marked = (one) => one.replace(/.+/, pick(INLINE, stream));
  return pick(LAYOUTS, stream)(
    sentences.map((words) => `${words.map(marked).join(" ")}.`),
    before,
  );
}

function split(parts, stream) {
  const groups = [];
  for (const part of parts) {
    if (groups.length === 0 || pick([true, false, false], stream)) groups.push([]);
    groups.at(-1).push(part);
  }
  return groups;
}

const isCovered = (text, replies) => covers(read(text), replies.map(read)) !== undefined;

test("a text covers itself under any markup, split into any messages", () => {
  const property = fc.property(report, choices, (sentences, stream) => {
    const replies = split(sentences, stream).map((group) =>
      markUp(group, stream, sentences.indexOf(group[0])),
    );
    expect(isCovered(markUp(sentences, stream), replies)).toBe(true);
  });
  fc.assert(property, SETTINGS);
});

test("any text at all covers itself", () => {
  const markup = fc.constantFrom(
    ..."|,```,\n,- ,1. ,# ,: ,?,. ,*,✅,a ,no ,Summary,42, ".split(","),
  );
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: markup, maxLength: 30, size: "max" }),
  );
  fc.assert(
    fc.property(text, (one) => isCovered(one, ["Hello.", one])),
    SETTINGS,
  );
});

test("a text covers itself when messages break in mid-sentence", () => {
  const property = fc.property(report, choices, (sentences, stream) => {
    const replies = split(plain(sentences).split(" "), stream).map((words) => words.join(" "));
    expect(isCovered(plain(sentences), replies)).toBe(true);
  });
  fc.assert(property, SETTINGS);
});

/** Neither the report nor its changed copy covers the other. */
function expectNews(change) {
  const property = fc.property(report, fc.nat(), choices, (sentences, index, stream) => {
    const at = index % sentences.length;
    const changed = sentences.with(at, change(sentences[at], stream));
    expect(isCovered(markUp(sentences, stream), [markUp(changed, stream)])).toBe(false);
    expect(isCovered(markUp(changed, stream), [markUp(sentences, stream)])).toBe(false);
  });
  fc.assert(property, SETTINGS);
}

test("changing one number never leaves a text covered", () => {
  expectNews((words, stream) =>
    words.map((one) => one.replace(/^\d+$/, pick(["$&0000", "-$&", "$&.5"], stream))),
  );
});

test("adding one negation never leaves a text covered", () => {
  expectNews((words, stream) =>
    words.toSpliced(stream.next().value % (words.length + 1), 0, pick(NEGATIONS, stream)),
  );
});

test("any texts get a verdict that agrees with its evidence, and with `covers`", () => {
  const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.string(), report.map(plain));
  const property = fc.property(
    text,
    fc.array(text, { maxLength: 3 }),
    text,
    (findings, texts, subject) => {
      const { verdict, evidence } = tell(findings, texts, { subject });
      expect(evidence.length === 0).toBe(verdict === "unrelated");
      expect(covers(read(findings), texts.map(read))?.evidence).toEqual(
        verdict === "covered" ? evidence : undefined,
      );
    },
  );
  fc.assert(property, SETTINGS);
});
