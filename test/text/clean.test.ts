import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { clean } from "../../src/text/clean.ts";

const options = { silentTokens: ["NO_REPLY", "ANNOUNCE_SKIP"], messageTags: true };
const seeded = { seed: 20260301, numRuns: 300 };

describe("hidden sections and stray tags", () => {
  test.each([
    ["an internal note", "<internal>be brief</internal>Gate 4.", "Gate 4."],
    ["any letter case", "<THINK>hm</Think>Gate 4.<Thinking>hm</THINKING>", "Gate 4."],
    ["nothing but a note", "<internal>all quiet</internal>\n", ""],
    ["an unclosed opener", "Gate 4. <think>or was it 5", "Gate 4."],
    ["a closer with no opener", "look it up</think>\nGate 4.", "Gate 4."],
    ["a second closer", "<think>a</think>b</think>Gate 4.", "Gate 4."],
    ["nested sections", "Gate <think>a<think>b</think>c</think>4.", "Gate 4."],
    ["mixed sections", "Gate <internal>a<think>b</think>c</internal>4.", "Gate 4."],
    ["another kind's closer inside", "Gate <internal>a</think>b</internal>4.", "Gate 4."],
    ["another kind's opener inside", "Gate <internal>a<think>b</internal>4.", "Gate 4."],
    ["think closing thinking", "<thinking>a</think>Gate 4.", "Gate 4."],
    ["attributes", '<think effort="a>b" n=2>a</think>Gate 4.', "Gate 4."],
    ["spaces in tags", "< internal >a</ internal\n>Gate 4.", "Gate 4."],
    ["an empty tag", "Gate <think/>4.<internal />", "Gate 4."],
    ["a quoted closer inside", "<think>say `</think>` later</think>Gate 4.", "Gate 4."],
    ["a tick in another paragraph", "A ` tick.\n\n<think>a ` b</think>", "A ` tick."],
    ["the same with CRLF", "A ` tick.\r\n \r\n<think>a ` b</think>", "A ` tick."],
    ["a stray tick and a span", "Press `.\n<think>a</think>\nSee `ls`.", "Press `.\n\nSee `ls`."],
    ["ticks for apostrophes", "I don`t. <think>a</think> It`s late.", "I don`t.  It`s late."],
    ["the same in Cyrillic", "Сім`я тут. <think>a</think> М`ясо.", "Сім`я тут.  М`ясо."],
    ["a tick named in prose", "The ` key. <think>a</think> See `ls`.", "The ` key.  See `ls`."],
    ["escaped ticks", "\\`<think>a</think>\\`", "\\`\\`"],
    ["ticks of unequal length", "``a<think>b</think>`", "``a`"],
    ["a fence that never closes", "```\nls\n<think>a</think>", "```\nls"],
    ["a fence closed by the other mark", "~~~\n<think>a</think>\n```", "~~~\n\n```"],
    [
      "a note between fences",
      "```\na\n```\n<think>b</think>\n```\nc\n```",
      "```\na\n```\n\n```\nc\n```",
    ],
    ["stray message tags", '<message>Gate</message> <message to="x">4.', "Gate 4."],
  ])("%s", (_, text, cleaned) => expect(clean(text, options)).toBe(cleaned));

  test.each([
    "- ```sh\n  a\n\n  b\n  ```",
    "1. ```sh\n   a\n\n   b\n   ```",
    "> - ~~~\n>   a\n>   ~~~",
    "Run: ```sh\na\n\nb\n```",
    "```js\na()\n\nb()```",
    "```md\nuse ```a```\n\n```",
    "Type this: ```\n",
  ])("a note between %j and a fence goes", (first) => {
    for (const second of ["```sh\nc\n```", "```\nc\n```", "~~~\nc\n~~~"]) {
      const text = `${first}\n<internal>secret</internal>\n\n${second}`;
      expect(clean(text, options)).toBe(`${first}\n\n\n${second}`);
    }
  });

  test.each([
    ["<think>escape the ` char</think>", "Run `ls` now."],
    ["<think>escape the ` char</think>", "The ` is a tick."],
    ["<think>escape the ` char</think>", "End with `</think>`."],
    ["<think>try `ls</think>", "`ls` lists."],
    ["<think>a ` b<think>c</think>d</think>", "Run `ls` now."],
    ["escape the ` char</think>", "Run `ls` now."],
    ["<think>\n```js\na(\n</think>", "Run:\n```js\nb()\n```"],
    ["<think>\n```\na(\n</think>", "Run:\n```\nb()\n```"],
    ["<internal>I keep notes in <internal> tags</internal>", "It is 42."],
    ["<internal>in <internal>, on <internal IP></internal>", "It is 42."],
    ["<internal>a <internal> b </internal> c</internal>", "It is 42."],
    ["<think>say ` a </think> b ` later</think>", "Run `ls` now."],
    ["<think>\n```\na </think> b\n```\nlater</think>", "Run:\n```\nb()\n```"],
    ["<internal note>secret</internal>", "It is 42."],
    ["<internal note>secret</internal note>", "It is 42."],
    ['<think effort="high>secret</think>', "It is 42."],
    ["<internal>secret</internal>", "Use <internal IP>."],
  ])("%j goes, and %j stays", (section, answer) => {
    expect(clean(section + answer, options)).toBe(answer);
    if (!section.startsWith("<")) return;
    expect(clean(`${answer}\n\n${section}`, options)).toBe(answer);
    expect(clean(`${section}${answer}<think>a</think>`, options)).toBe(answer);
  });

  test.each([
    "<think>say `</think>` and ` secret",
    "<think>say `a </think> b` and `c` secret",
    "<think>\n```\na </think> b\n```\nsecret",
    "<think>a\n<think>\nb\n</think>\nsecret",
  ])("%j never closes", (section) => expect(clean(`Shown${section}`, options)).toBe("Shown"));

  test("message tags are text for a host that has none", () => {
    const text = '<message to="x">hi</message>';
    expect(clean(`${text}<think>a</think>`, { ...options, messageTags: false })).toBe(text);
  });
});

describe("plain text", () => {
  test.each([
    "It starts with `<think>`, always.",
    "It writes `a <think>b</think> c` and stops.",
    "Code, `<think>b</think>`, and one ` tick.",
    "Use `re.sub(r'<think>.*?</think>', '', text)`.\nThe backtick (`) needs no escape.",
    "The template is `Answer: <think>steps</think> ` with a space.",
    "It ends in `end </think> marker`s, as expected.",
    "Both ``a ` and <internal>`` are code.",
    "A span `over\r\ntwo <think> lines`.",
    "See:\n```xml\n<think>\n\n</message>\n```",
    "See:\r\n~~~\r\n<think>\r\n\r\n~~~~\r\nThat is all.",
    "````\n```\n\n<think>\n```\n````",
    "1. Run:\n   ```\n   a\n\n   <think>\n   ```",
    "Map<string> if a < b &amp; <i>c</i>",
    "Use <internal IP>, <internal-host>, <thinker> or <messages>.",
    "Two  spaces,\r\n\r\n\ta tab and CRLF.",
    "No reply.",
    "Send NO_REPLY to stay quiet.",
    "输出 NO_REPLY 即可。",
    "The token is NO_REPLY",
    "Use a token, e.g. NO_REPLY",
    "Tokens:\n1. ANNOUNCE_SKIP\n2. NO_REPLY",
    "Answer with:\n`NO_REPLY`",
    "Before\nNO_REPLY\nafter",
    "All quiet. no_reply",
    "NO_REPLY_YET",
    "Return Action.NO_REPLY",
    "Test for !NO_REPLY",
    "Ein Token, z. B. NO_REPLY",
    "~~~\nAll quiet.\nNO_REPLY\n~~~",
    "NO_REPLY?",
    '{"action":"NO_REPLY","why":"quiet"}',
    "...",
  ])("%j is unchanged", (text) => expect(clean(text, options)).toBe(text));
});

describe("silent tokens", () => {
  test.each([
    "NO_REPLY",
    "\r\n No_Reply. ",
    "“NO_REPLY”",
    "NO_REPLY…",
    "NO_REPLY -",
    "'ANNOUNCE_SKIP'",
    "__NO_REPLY__",
    "[NO_REPLY]",
    "<NO_REPLY>",
    "「NO_REPLY」。",
    "`NO_REPLY`",
    "~~NO_REPLY~~",
    "NO\\_REPLY",
    "\\[NO\\_REPLY\\]",
    '`{"action":"NO_REPLY"}`',
    '```json\r\n{"action": "NO_REPLY"}\r\n```',
    "~~~text\nNO_REPLY\n~~~",
    "```NO_REPLY\n```",
    "```\nNO_REPLY\n```",
    "NO_REPLYNO_REPLY\nANNOUNCE_SKIP",
    '{\n  "action": "NO_REPLY"\n}',
    "<think>nothing new</think><message>NO_REPLY</message>",
  ])("%j is silent", (text) => expect(clean(text, options)).toBe(""));

  test.each([
    ["All quiet.\nNO_REPLY", "All quiet."],
    ["All quiet\r\n\r\n**no_reply**\r\n", "All quiet"],
    ["NO_REPLY\r\nANNOUNCE_SKIP\r\nAll\r\nquiet.\r\nNO_REPLY", "All\r\nquiet."],
    ["All quiet. NO_REPLY", "All quiet."],
    ["All quiet. ~~NO\\_REPLY~~", "All quiet."],
    ["The meeting is at 5 p.m. NO_REPLY", "The meeting is at 5 p.m."],
    ["It ships to the U.S. NO_REPLY", "It ships to the U.S."],
    ["**All quiet!** [NO_REPLY] NO_REPLY.", "**All quiet!**"],
    ["All quiet 👍🏽 NO_REPLY", "All quiet 👍🏽"],
    ["一切正常。NO_REPLY", "一切正常。"],
  ])("%j loses its token", (text, cleaned) => expect(clean(text, options)).toBe(cleaned));

  test.each([
    [["[SILENT]"], "**[silent]**", ""],
    [["[SILENT]"], "S", "S"],
    [["a.c|(d"], "A.C|(D", ""],
    [["a.c"], "abc", "abc"],
    [["SKIP", "SKIP_IT"], "SKIP_IT", ""],
    [["", " "], "...", "..."],
    [[], "NO_REPLY", "NO_REPLY"],
  ])("with tokens %j, %j becomes %j", (silentTokens, text, cleaned) =>
    expect(clean(text, { ...options, silentTokens })).toBe(cleaned),
  );
});

describe("properties", () => {
  const joined = (...parts) => fc.array(fc.constantFrom(...parts)).map((all) => all.join(""));
  const neutral = ["word", " ", "\n", "\r\n\r\n", "<", "<b>", " `</think>` ", " `<internal>` "];
  const messageTags = ['<message to="a">', "</message>"];
  const name = fc.constantFrom("internal", "think", "thinking", "INTERNAL", "Think");
  const secret = joined(...neutral, ...messageTags, "SECRET", "<think>SECRET</think>");
  const section = fc.tuple(name, secret).map(([tag, body]) => `<${tag}>${body}SECRET</${tag}>`);

  test("hidden sections go, and nothing else does", () => {
    const parts = fc.array(fc.tuple(joined(...neutral), section));
    fc.assert(
      fc.property(parts, (pairs) => {
        const visible = pairs.map(([text]) => text).join("");
        expect(clean(pairs.flat().join(""), options)).toBe(visible.trim());
      }),
      seeded,
    );
  });

  test("a section that lacks either tag stays hidden", () => {
    fc.assert(
      fc.property(name, secret, (tag, body) => {
        expect(clean(`Shown<${tag}>${body}`, options)).toBe("Shown");
        expect(clean(`${body}</${tag}>Shown`, options)).toBe("Shown");
      }),
      seeded,
    );
  });

  test("text with no tag or token is only trimmed", () => {
    const plain = fc.oneof(fc.string({ unit: "binary" }), joined(...neutral, "~~~", "*", "."));
    fc.assert(
      fc.property(plain, (text) => {
        expect(clean(text, options)).toBe(text.trim());
      }),
      seeded,
    );
  });
});
