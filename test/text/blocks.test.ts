import { describe, expect, test } from "vitest";
import { findDestination, parseTurn } from "../../src/text/blocks.ts";

const options = { silentTokens: ["NO_REPLY"], messageTags: true };

describe("parseTurn", () => {
  test.each([
    ["bare text", " Hi. ", [], "Hi."],
    [
      "text around blocks",
      'A <message to="x">B</message>C<message to="y">D</message>',
      ["x:B", "y:D"],
      "A C",
    ],
    ["single quotes and any case", "<MESSAGE TO='Ops Room'>A</Message >", ["Ops Room:A"], ""],
    ["no quotes", "<message\r\n to = x>A</message>", ["x:A"], ""],
    ["curly quotes", "<message to=“x”>A</message>", ["x:A"], ""],
    [
      "more attributes",
      `<message if="a<b>c to='y'" reply-to=z to="x" urgent>A</message>`,
      ["x:A"],
      "",
    ],
    ["an unclosed block", '<message to="x">A <message to="y">B', ["x:A", "y:B"], ""],
    ["no addressee", '<message id="1">A</message>', [], "A"],
    ["an empty addressee", '<message to="">A</message>', [":A"], ""],
    ["a stray opener in a block", '<message to="x">A<message>B</message>C', ["x:AB"], "C"],
    ["an empty tag", '<message to="x"/>A', [], "A"],
    [
      "empty and silent blocks",
      '<message to="x">\n</message><message to="y">NO_REPLY</message>',
      [],
      "",
    ],
    ["tokens at the edges", '<message to="x">A. NO_REPLY</message>\nNO_REPLY', ["x:A."], ""],
    [
      "a note in a block",
      '<message to="x">A<internal></message></internal>B</message>',
      ["x:AB"],
      "",
    ],
    ["a draft in a note", '<think><message to="x">A</message></think>B', [], "B"],
    ["a draft before a lone closer", '<message to="x">A</message></think>B', [], "B"],
    ["a quoted closer", '<message to="x">A `</message>` B</message>', ["x:A `</message>` B"], ""],
    [
      "a fenced example",
      '~~~\n<message to="x">A</message>\n~~~',
      [],
      '~~~\n<message to="x">A</message>\n~~~',
    ],
    [
      "fences that touch their tags",
      '<message to="x">```\nA\n\n```</message>\n<message to="y">\n```\nB\n```\n</message>',
      ["x:```\nA\n\n```", "y:```\nB\n```"],
      "",
    ],
    [
      "a fence that closes on its last line of code",
      '<message to="x">```js\na()\n\nb()```</message>\n<message to="y">B\n```js\nc\n```\n</message>',
      ["x:```js\na()\n\nb()```", "y:B\n```js\nc\n```"],
      "",
    ],
    [
      "a tick in each block",
      '<message to="x">A`a</message><message to="y">B`b</message>',
      ["x:A`a", "y:B`b"],
      "",
    ],
    [
      "an unclosed fence before a block with a fence",
      '<message to="x">```\nA</message>\n<message to="y">\n```\nB\n```\n</message>',
      ["x:```\nA", "y:```\nB\n```"],
      "",
    ],
    ["a tick before a block", 'A ` a<message to="y">B `b`</message>', ["y:B `b`"], "A ` a"],
    [
      "a tick in an unclosed block",
      '<message to="x">A ` a<message to="y">B ` b</message>',
      ["x:A ` a", "y:B ` b"],
      "",
    ],
    [
      "a tick in a block, and code after it",
      '<message to="x">A ` a</message>B `b`',
      ["x:A ` a"],
      "B `b`",
    ],
    [
      "a tick in a block and in its note",
      '<message to="x">A ` a<think>b ` c</think>!</message>',
      ["x:A ` a!"],
      "",
    ],
    ["an opener with no end", '<message to="x"\nA</message>', ["x:A"], ""],
    [
      "a quote that the next block closes",
      '<message to="x”>A</message><message to=“y">B',
      ["x:A", "y:B"],
      "",
    ],
    [
      "a placeholder",
      "Send <message text> or <message to send>.",
      [],
      "Send <message text> or <message to send>.",
    ],
  ])("%s", (_, text, blocks, bare) => {
    const turn = parseTurn(text, options);
    expect(turn.blocks.map((block) => `${block.name}:${block.text}`)).toEqual(blocks);
    expect(turn.bare).toBe(bare);
  });

  test.each([
    ['to="ops", priority="high"', "ops"],
    ["to=ops, priority=high", "ops"],
    ['to="ops"priority="a>b"', "ops"],
    ['título="x"to="ops" año="y"', "ops"],
    ['to="ops”', "ops"],
    ['to="ops', "ops"],
    ['to=\\"ops\\" id=\\"1\\"', "ops"],
    ["to='Bob's'", "Bob's"],
    ["to='Kids' Room Two'", "Kids' Room Two"],
    ["to=“Family Work”", "Family Work"],
    ["to=Family Work", "Family Work"],
    ["to=Family Work priority=high", "Family Work"],
    ['to="ops", "team"', 'ops", "team'],
    ['to="ops" to="team"', "ops, team"],
    ['id="1 to="ops"', 'id="1 to="ops"'],
    ["to=", ""],
  ])("<message %s> is a block for %j", (attributes, name) =>
    expect(parseTurn(`<message ${attributes}>It's "A".</message>`, options)).toMatchObject({
      blocks: [{ name, text: `It's "A".` }],
      bare: "",
    }),
  );

  test.each([
    'Write `<message to="y">B</message>` to send.',
    'Write `<message to="y">B` and a ` tick.',
    'End with `</message>`, start with `<message to="y">`.',
    "End with ` B</message> ` there.",
    '```xml\n<message to="y">B</message>\n\n<message to="z">C</message>\n```',
  ])("%j stays in its block", (text) =>
    expect(parseTurn(`<message to="x">${text}</message>`, options)).toMatchObject({
      blocks: [{ name: "x", text }],
      bare: "",
    }),
  );

  test("a host with no message tags has no blocks", () => {
    const text = '<message to="x">A</message>';
    expect(parseTurn(text, { ...options, messageTags: false })).toMatchObject({
      blocks: [],
      bare: text,
    });
  });
});

describe("findDestination", () => {
  test.each([
    ["home", 1],
    ["HOME", 1],
    ["ops", 2],
    ["Ops", 3],
    ["OPS", undefined],
    ["boss", undefined],
    ["constructor", undefined],
    ["__proto__", undefined],
  ])("%s is %s", (name, found) =>
    expect(findDestination({ home: 1, ops: 2, Ops: 3 }, name)).toBe(found),
  );

  test.each([undefined, null])("an entry that is %s is absent", (ops) => {
    expect(findDestination({ ops, OPS: 1 }, "ops")).toBe(1);
    expect(findDestination({ ops, OPS: 1 }, "Ops")).toBe(1);
  });
});
