import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseTurn } from "../../src/text/blocks.ts";
import { clean, parseText } from "../../src/text/clean.ts";
import { tokenFinder } from "../../src/text/tokens.ts";
import { ANSWER, guesses, options, sections, withTokens, wrappedAnswers } from "./samples.ts";

const shows = (text, hidden = []) => ({ text, hasToken: false, hidden });

describe("the markup of models and hosts", () => {
  test.each(Object.entries(sections))("%s goes, and nothing is guessed", (_, markup) => {
    for (const text of [markup + ANSWER, `${ANSWER}\n\n${markup}`, `${ANSWER} ${markup}`]) {
      expect(parseText(text, options)).toEqual(shows(ANSWER));
    }
    expect(clean(markup, options)).toBe("");
  });

  test.each(Object.entries(guesses))("%s goes, and is kept", (_, markup) => {
    for (const text of [`${markup}\n\n${ANSWER}`, `${ANSWER}\n\n${markup}`]) {
      expect(parseText(text, options)).toEqual(shows(ANSWER, [expect.stringContaining("SECRET")]));
    }
  });

  test.each(Object.entries({ ...sections, ...guesses }))("%s is text in a fence", (_, markup) => {
    const text = `Like so:\n\`\`\`\`\n${markup}\n\`\`\`\`\nThat is all.`;
    expect(parseText(text, options)).toEqual(shows(text));
  });

  test.each(Object.entries({ ...sections, ...guesses }))(
    "%s stays within its block",
    (_, markup) => {
      const text = `<message to="a">A\n${markup}</message>\n<message to="b">B</message>`;
      expect(parseTurn(text, options)).toMatchObject({
        blocks: [
          { name: "a", text: "A" },
          { name: "b", text: "B" },
        ],
        bare: "",
      });
    },
  );

  test.each(wrappedAnswers)("%j is its answer", (text) =>
    expect(clean(text, options)).toBe(ANSWER),
  );
});

describe("ordinary text", () => {
  test.each([
    "That model opens with a <think> tag, so turn the parser on.",
    "It never printed </think> and so the parser hung.",
    "It never printed </think>, so the parser hung.",
    "Reasoning goes between <think> and </think>.",
    "It opens with <think> and ends with </think>",
    "It is wrapped in <think>...</think> tags.",
    "An empty <think></think> pair turns it off.",
    "Look for <think>/</think> in the log.",
    "Declare it as List<Thought> notes = new List<Thought>();",
    "Put <internal> before a note, then </internal> after it.",
    'The "<think>" tag (or <thinking>) is closed by **</think>**.',
    "<think> tags hold the reasoning.",
    "Yes. <think> is what R1 uses.",
    "The tag that you need is <think>",
    "End it with </think>",
    "Two tags:\n- <think> opens it\n- </think> closes it",
    "| <tool_call> | starts a call |\n| </tool_call> | ends it |",
    "Qwen emits <tool_call> blocks, and ends on <|im_end|> as usual.",
    "Mistral starts with [TOOL_CALLS] and then JSON.",
    "Wrap it in <final> and </final>, as the prompt says.",
    "I got a <system-reminder> about that.",
    "Wrap it in a <message> element.",
    'Use a <message to="name"> block for that.',
    "Das Modell beginnt mit <think> und endet mit </think>.",
    "Der <think>-Tag fehlt.",
    "Модель выводит тег </think> без открывающего.",
    "模型以<think>开头，以</think>结尾。",
    "请删除</think>标签。",
    "出力は<think>から始まります。",
    "<server>\n  <host>a</host>\n  <internal>true</internal>\n</server>",
    "Here: <result><reasoning>It is even.</reasoning><final>4</final></result>",
    '<error code="4"><message>Not found</message></error>',
    '<flow><invoke name="pay"/><parameter name="a">1</parameter></flow>',
    "<function>sum</function> and <task>Buy milk</task>",
    "<response><status>ok</status></response>",
    "<answer>4</answer>",
    "Add this:\n</channel>\n</rss>",
    "<analysis>Sales rose.</analysis> <xsl:message>Hi</xsl:message>",
    "In Haskell, a <|> b tries a first. In F#, write f <| x |> g.",
    "Here is my response: yes.",
    "Here is my thought process: first add, then divide.",
    "Context: we met on Monday.\nSender: Ada\nLocation: Oslo",
    '{"name": "Ada", "age": 36}',
    '{"name": "read", "parameters": {"type": "object"}}',
    'Send this:\n{"name": "read", "arguments": {"path": "a"}}',
    "[think] [1] [[reply_to_current]]",
    "NO_REPLY is the token for silence.",
    "NO_REPLY, ANNOUNCE_SKIP and others are tokens.",
    "NO_REPLY (the default) keeps it quiet.",
    "NO_REPLY Token werden entfernt.",
    "NO_REPLY_TIMEOUT: 30",
    "NO_REPLY.md has the details.",
    "no_reply - a sender that takes no mail",
    "`NO_REPLY` - stay quiet",
    "NO_REPLY = 'quiet'",
    "Tokens:\n- ANNOUNCE_SKIP\n- NO_REPLY",
    "Tokens:\nANNOUNCE_SKIP - skips an announce.\nNO_REPLY - skips a reply.",
    "Set it to replyKind.NO_REPLY",
    "[SILENT-mode] is on.",
    "[Silent Night](https://example.com) is a carol.",
    "Silent.",
    "The line [CONTEXT COMPACTION - REFERENCE ONLY] marks a shortened history.",
    "[CONTEXT COMPACTION] is what Hermes writes there.",
    "<details>\n<summary>1. Prices</summary>\nNone.\n</details>",
    "Used tools: a saw and two clamps.",
    "n8n adds [Used tools: …] to its memory.",
    "[Tool use: a guide](https://example.com/tools)",
    "Action: call the plumber\nOwner: Bo",
    "Calling Bo with input from the team is next.",
    "Marks like 【4:0†source】 come from file search.",
    'Remove "[cite: 3]" and the [web:1] marker.',
    "【重要】See [1] and <cite>Ulysses</cite>.",
    "Human: Where is the station?\nRobot: On the left.",
    "Human: Hello.\n\nAssistant: Hi.",
    "Here is a short dialogue.\n\nHuman: Hello.\n\nAssistant: Hi.",
    "Dog: 78\n\nHuman: 46",
    "Human: 46 chromosomes.",
    "H: hydrogen",
    "[CONTEXT COMPACTION] comes from Hermes.",
    "A calm lake at dusk.\n\n[Tools used: watercolour]",
    "[Tools: hammer, saw] Bring these on Friday.",
    "The party is at eight.\nNo response requested.",
    "The glyph \ue200 is a pizza, and \ue201 is a snake.",
    "A dagger marks a death: 【1990†】",
    "Your login is ready.\n\nUser: admin",
    "Check this.\n\nuser accounts expire soon.",
  ])("%j is unchanged", (text) => expect(parseText(text, options)).toEqual(shows(text)));

  test("a tag that a block mentions stays in it", () => {
    const text = "A <message> ends at </message> and no sooner.";
    expect(parseTurn(`<message to="a">${text}</message>`, options).blocks).toMatchObject([
      { text },
    ]);
  });

  test.each([
    ["Done <internal> sent by tool </internal>", "Done"],
    ["Sure <think> they want metric </think> it is 12.", "Sure  it is 12."],
    ["Done, <internal> and logged</internal> thanks.", "Done,  thanks."],
    ["<think> hmm </think> it is 12.", "it is 12."],
    ["好的<internal>已发送</internal>谢谢", "好的谢谢"],
    ["考えます。</think>では、12です。", "では、12です。"],
    ["<reply><think>a</think><b>Hi</b></reply>", "<reply><b>Hi</b></reply>"],
    ["<p><internal>a</internal>Hi</p>", "<p>Hi</p>"],
    ['<message to="a">A <message to="b"> then B', "A  then B"],
  ])("but %j is markup", (text, shown) => expect(clean(text, options)).toBe(shown));
});

describe("what is hidden on a guess", () => {
  test.each([
    ["A. <internal>or miles ", "A.", ["or miles"]],
    ["A <think> maybe miles </think> B.", "A  B.", ["maybe miles"]],
    ["<think>a<final>A.</final></think>", "", ["a<final>A.</final>"]],
    ['Checking <tool_call>\n{"name": "a"', "Checking", ['{"name": "a"']],
    ['Checking [TOOL_CALLS] [{"name": "a"}]', "Checking", ['[{"name": "a"}]']],
    ['Checking <function_calls>\n<invoke name="a">', "Checking", ['<invoke name="a">']],
    ["add them</think>A.", "A.", ["add them"]],
    ["add them.</think>", "", ["add them."]],
    ["stale</system-reminder>A.", "A.", ["stale"]],
    ["<think>a</think>b</think>A.<think>c", "A.", ["b", "c"]],
    ["<think>short<final>A.</final>", "A.", ["short"]],
    ["sum<|end|><|start|>assistant<|channel|>final<|message|>A.", "A.", ["sum"]],
    ["<think>a</think>A.</think>", "A.", []],
    ["</think>A.<think> ", "A.", []],
  ])("%j shows %j and keeps %j", (text, shown, hidden) => {
    expect(parseText(text, options)).toEqual(shows(shown, hidden));
    expect(parseTurn(text, options)).toMatchObject({ bare: shown, hidden });
  });

  test("a thousand guesses are kept as ten", () => {
    const { hidden } = parseText(`${"x</think>".repeat(1000)}A.`, options);
    expect(hidden).toHaveLength(10);
    expect(hidden.join("").replaceAll("\n", "")).toBe("x".repeat(1000));
  });
});

describe("hiddenTags", () => {
  test.each([
    [["plan"], "<PLAN step='1'>a</plan>A.", "A."],
    [["Plan"], "A.<plan>a", "A."],
    [["my:notes.v-1"], "<my:notes.v-1>a</my:notes.v-1>A.", "A."],
    [["思考"], "<思考>a</思考>A.", "A."],
    [["task"], "<task>a</task>A.", "A."],
    [["thought"], "<thought>a</think>A.", "A."],
    [
      ["plan"],
      "Write a <plan> first, or `<plan>x</plan>`.",
      "Write a <plan> first, or `<plan>x</plan>`.",
    ],
    [["plan"], "<planet>Mars</planet>", "<planet>Mars</planet>"],
    [["message"], "<message>A.</message>", "A."],
    [["", ".*", "(", "__proto__"], "<b>A.</b><constructor>", "<b>A.</b><constructor>"],
  ])("with %j, %j shows %j", (hiddenTags, text, shown) =>
    expect(clean(text, { ...options, hiddenTags })).toBe(shown),
  );
});

describe("tokens beside text", () => {
  test.each(withTokens)("%j shows %j", (text, shown) =>
    expect(parseText(text, options)).toEqual({ text: shown, hasToken: true, hidden: [] }),
  );

  test.each([
    ['<message to="a">A.</message>NO_REPLY', [false], true, true],
    ['<message to="a">A. NO_REPLY</message>B.', [true], false, true],
    ['<message to="a">NO_REPLY</message>', [], false, true],
    ["<think>NO_REPLY</think>Send NO_REPLY then.", [], false, false],
  ])("a turn says where %j has one", (text, inBlocks, bareHasToken, hasToken) => {
    const turn = parseTurn(text, options);
    expect(turn.blocks.map((block) => block.hasToken)).toEqual(inBlocks);
    expect(turn).toMatchObject({ bareHasToken, hasToken });
  });

  test("tokens are found as a plain search finds them, however they overlap", () => {
    const word = (maxLength) => fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength });
    const check = (tokens, text) => {
      const found = [...text];
      for (const { start, end } of tokenFinder(tokens)(text).spans) found.fill("#", start, end);
      const expected = [...text];
      for (let start = 0; start < text.length; start++) {
        for (const token of tokens.filter((each) => text.startsWith(each, start))) {
          expected.fill("#", start, start + token.length);
        }
      }
      expect(found).toEqual(expected);
    };
    fc.assert(fc.property(fc.array(word(5)), word(30), check), { seed: 20260301, numRuns: 500 });
  });

  test("a list of tokens that its owner changes is read afresh", () => {
    const silentTokens = ["ONE"];
    expect(clean("TWO", { ...options, silentTokens })).toBe("TWO");
    silentTokens[0] = "TWO";
    expect(clean("TWO", { ...options, silentTokens })).toBe("");
  });
});
