import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { split } from "../../src/text/split.ts";

const seeded = { seed: 20260301, numRuns: Number(process.env.RUNS ?? 500) };
const FAMILY = "👨‍👩‍👧";

describe("where it cuts", () => {
  test.each([
    ["a text that fits", "One.\n\nTwo.", 10, ["One.\n\nTwo."]],
    ["a blank text", " \n ", 5, []],
    ["paragraphs, packed", "One.\n\nTwo.\n\nThree.\nFour.", 20, ["One.\n\nTwo.", "Three.\nFour."]],
    ["paragraphs with CRLF", "One.\r\n\r\nTwo.\r\nThree.", 16, ["One.", "Two.\r\nThree."]],
    ["lines before sentences", "One\nTwo. Three. Four.", 17, ["One", "Two. Three. Four."]],
    [
      "sentences before words",
      'He said "go." We went home.',
      22,
      ['He said "go."', "We went home."],
    ],
    ["not after an abbreviation", "Go. Use e.g. a van now", 19, ["Go.", "Use e.g. a van now"]],
    ["not after a list's number", "1. Buy some milk", 12, ["1. Buy some", "milk"]],
    [
      "Chinese sentences",
      "他说：「好。」我们就走了，很快。",
      14,
      ["他说：「好。」", "我们就走了，很快。"],
    ],
    ["a Chinese comma", "今天下雨，明天是晴天", 8, ["今天下雨，", "明天是晴天"]],
    ["words", "one two three", 7, ["one two", "three"]],
    ["not at a no-break space", "ran 12\u00a0km", 7, ["ran", "12\u00a0km"]],
    ["one long word", "abcdefg", 3, ["abc", "def", "g"]],
    ["emoji", `a${FAMILY}🇫🇷🇩🇪🇮🇹`, 8, ["a", FAMILY, "🇫🇷🇩🇪", "🇮🇹"]],
    ["a cluster that cannot fit", FAMILY, 3, ["👨‍", "👩‍", "👧"]],
    ["a nested list keeps its indentation", "- one\n  - two", 8, ["- one", "  - two"]],
    [
      "before code that fits a part",
      "Run it:\n```sh\nls\n\npwd\n```",
      22,
      ["Run it:", "```sh\nls\n\npwd\n```"],
    ],
    [
      "inside code that does not",
      "```py\nif a:\n    b()\n    c()\n```\nDone.",
      24,
      ["```py\nif a:\n    b()\n```", "```py\n    c()\n```\nDone."],
    ],
    [
      "a fence of four, around one of three",
      "````md\n```\nabc\n```\n````",
      20,
      ["````md\n```\nabc\n````", "````md\n```\n````"],
    ],
    ["tildes", "~~~\naaaa\nbbbb\n~~~", 12, ["~~~\naaaa\n~~~", "~~~\nbbbb\n~~~"]],
    [
      "a fence in a list",
      "- ```sh\n  aaaa\n  bbbb\n  ```",
      21,
      ["- ```sh\n  aaaa\n  ```", "  ```sh\n  bbbb\n  ```"],
    ],
    ["a long line of code", "```\nabcdefgh\n```", 12, ["```\nabcd\n```", "```\nefgh\n```"]],
    ["a fence that never closes", "```\naaaa\nbbbbb", 13, ["```\naaaa\n```", "```\nbbbbb"]],
    ["parts too short for a fence", "```js\nab\n```", 5, ["```js", "ab", "```"]],
  ])("%s", (_, text, maxLength, parts) => expect(split(text, maxLength)).toEqual(parts));

  test.each([
    "**Stop. Wait here.**",
    "**Stop.\nWait here.**",
    "__Stop. Wait here.__",
    "*Stop. **Do** wait.*",
    "_Stop. Wait here._",
    "~~Stop. Wait here.~~",
    "||Stop. Wait here.||",
    "`stop ** wait. Here`",
    "[Stop. Wait](/a_(b))",
    "<http://a.b|Go. On>",
    "<b>Stop. Wait on.</b>",
    '<a href="/">Go on</a>',
  ])("not inside %j", (span) => {
    for (let maxLength = span.length; maxLength < span.length + 14; maxLength++) {
      for (const text of [`Go on now ${span} and so on`, `好的好的好的${span}好的好的`]) {
        expect(split(text, maxLength)).toContainEqual(expect.stringContaining(span));
      }
    }
  });

  test("inside a span that is longer than a part, but not inside one that it holds", () => {
    expect(split("**One two [a b](c) three**", 14)).toEqual(["**One two", "[a b](c)", "three**"]);
  });

  test("marks that open no span hold nothing together", () => {
    expect(split("2 * 3 is six. And a_b * 4_c", 20)).toEqual(["2 * 3 is six.", "And a_b * 4_c"]);
  });

  test.each([1, 0, Number.NaN])("a maxLength of %d is refused", (maxLength) =>
    expect(() => split("text", maxLength)).toThrow("maxLength must be 2 or more"),
  );
});

describe("properties", () => {
  const joined = (parts, glue = "") =>
    fc
      .array(fc.constantFrom(...parts), { maxLength: 60, size: "max" })
      .map((all) => all.join(glue));
  const words = ["word", "A", " ", " ", "\n", "\n\n", "\r\n", ". ", "。", "好", "    ", "\u00a0"];
  const clusters = ["e\u0301\u0316", "😀", "👍🏽", FAMILY, "🇫🇷"];
  const marks = [
    "```",
    "\n```js\n",
    "\n```\n",
    "\n~~~\n",
    "\n- ```sh\n",
    "\n  `````\n",
    "> ",
    ": ",
  ];
  const prose = joined([...words, ...clusters]);
  const anyText = fc.oneof(
    joined([...words, ...clusters, ...marks]),
    fc.string({ unit: "binary" }),
  );
  const lengths = fc.integer({ min: 2, max: 70 });
  const ink = (text) => text.replace(/\s/g, "");

  test("every part fits, holds something, and holds whole characters", () => {
    const check = (text, maxLength) => {
      for (const part of split(text, maxLength)) {
        expect(part.length).toBeLessThanOrEqual(maxLength);
        expect(part.trim()).not.toBe("");
        expect(part.isWellFormed()).toBe(true);
      }
    };
    fc.assert(fc.property(anyText, lengths, check), seeded);
  });

  test("only white space is lost, and only the lines of a fence are added", () => {
    const unfenced = (text) => ink(text).replace(/[`~>]|js|sh|[jsh]/g, "");
    const fenced = joined([...words, ...clusters, ...marks.slice(1, -2)]);
    fc.assert(
      fc.property(prose, fenced, lengths, (plain, code, maxLength) => {
        expect(ink(split(plain, maxLength).join(""))).toBe(ink(plain));
        expect(unfenced(split(code, maxLength).join(""))).toBe(unfenced(code));
      }),
      seeded,
    );
  });

  test("a grapheme cluster that fits stays whole", () => {
    const segmenter = new Intl.Segmenter();
    const segments = (text) =>
      [...segmenter.segment(text)].map(({ segment }) => segment).filter((each) => each.trim());
    fc.assert(
      fc.property(prose, fc.integer({ min: FAMILY.length, max: 30 }), (text, maxLength) => {
        expect(split(text, maxLength).flatMap(segments)).toEqual(segments(text));
      }),
      seeded,
    );
  });

  test("paragraphs are packed until the next does not fit", () => {
    const paragraphs = joined(["One.", "Two more. Yes.", "A line\nand another"], "\n\n");
    fc.assert(
      fc.property(paragraphs, fc.integer({ min: 18, max: 90 }), (text, maxLength) => {
        const parts = split(text, maxLength);
        expect(parts.join("\n\n")).toBe(text);
        for (const [index, next] of parts.slice(1).entries()) {
          expect(`${parts[index]}\n\n${next.split("\n\n")[0]}`.length).toBeGreaterThan(maxLength);
        }
      }),
      seeded,
    );
  });

  test("each part of a long fence is a fence, and its lines keep their indentation", () => {
    const code = joined(["a()", "  if b:", "      c = 1", "\td", ""], "\n").filter((c) => c.trim());
    const lines = (text) => text.split("\n").filter((line) => line !== "");
    fc.assert(
      fc.property(code, fc.integer({ min: 24, max: 90 }), (body, maxLength) => {
        const parts = split(`\`\`\`py\n${body}\n\`\`\``, maxLength);
        for (const part of parts) expect(part).toMatch(/^```py\n[^`]*[^`\s][^`]*\n```$/);
        expect(parts.flatMap((part) => lines(part).slice(1, -1))).toEqual(lines(body));
      }),
      seeded,
    );
  });

  test("text that is added after a blank line changes only the last part", () => {
    fc.assert(
      fc.property(anyText, anyText, lengths, (text, more, maxLength) => {
        const settled = split(text, maxLength).slice(0, -1);
        expect(split(`${text}\n\n${more}`, maxLength).slice(0, settled.length)).toEqual(settled);
      }),
      seeded,
    );
  });

  test("in the middle of a line of prose, it changes at most the last two", () => {
    fc.assert(
      fc.property(prose, prose, lengths, (text, more, maxLength) => {
        const settled = split(text, maxLength).slice(0, -2);
        expect(split(text + more, maxLength).slice(0, settled.length)).toEqual(settled);
      }),
      seeded,
    );
  });
});
