import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseTurn } from "../../src/text/blocks.ts";
import { visibleDraft } from "../../src/text/draft.ts";
import { ANSWER, guesses, options, sections, withTokens, wrappedAnswers } from "./samples.ts";

const seeded = { seed: 20260301, numRuns: Number(process.env.RUNS ?? 300) };

function draftsOf(text, more = {}) {
  const drafts = Array.from({ length: text.length + 1 }, (_, length) =>
    visibleDraft(text.slice(0, length), { ...options, ...more }),
  );
  return [...new Set(drafts)];
}

/** The drafts that are not a start of the finished text. */
function strayDrafts(text) {
  const { bare } = parseTurn(text, options);
  return draftsOf(text).filter((draft) => !bare.startsWith(draft));
}

describe("every draft is a start of the finished text", () => {
  test.each(Object.entries({ ...sections, ...guesses }))("around %s", (_, markup) =>
    expect(strayDrafts(`${markup}\n\n${ANSWER}\n${markup}`)).toEqual([]),
  );

  test.each([
    ...wrappedAnswers,
    ...withTokens.map(([text]) => text),
    "Done <internal> sent it</internal>",
    "Done <internal note>sent it</internal>",
    "<think>say `</think>` SECRET</think>Hi.",
    "<think>\n```\n</think> SECRET\n```\n</think>Hi.",
    "<think>a <think> b</think> SECRET</think>Hi.",
    '<message if="a>b" to="x">SECRET</message>Hi.',
    "Hi 😀.",
    "NO_REPLY\n~~~\n`",
  ])("%j", (text) => expect(strayDrafts(text)).toEqual([]));
});

describe("ordinary text appears promptly", () => {
  test.each([
    ["It is 12 k", "It is 12 k"],
    ["It is 12 km.", "It is 12 km."],
    ["It is in", "It is in"],
    ["No", ""],
    ["No,", "No,"],
    ["If a < b then", "If a < b then"],
    ["Use <b>bold</b> fo", "Use <b>bold</b> fo"],
    ["<think>a `b` c</think>It is", "It is"],
    ["<think>a ` b\n\nc</think>It is", "It is"],
    ["A. <internal>b</internal> C", "A.  C"],
    ["Write `<think>` first", "Write `<think>` first"],
    ["```\n<think>a</think>\n```\nThus", "```\n<think>a</think>\n```\nThus"],
    ["Run:\n```sh\nls -l", "Run:\n```sh\nls -l"],
    ["NO_REPLY\nIt is", "It is"],
    ["Send NO_REPLY then.\nIt is", "Send NO_REPLY then.\nIt is"],
    ['Hi. <message to="x">Not here</message> Bye', "Hi.  Bye"],
    ["<|channel|>analysis<|message|>a<|end|><|channel|>final<|message|>It is", "It is"],
  ])("%j shows %j", (text, draft) => expect(visibleDraft(text, options)).toBe(draft));

  test("a draft of plain prose is never more than a word behind", () => {
    const text = "No, a nap (an hour) helps. And note: 3 < 4 - “always”.\n\n- Cost: *none*\n好的。";
    for (let length = 0; length <= text.length; length++) {
      const soFar = text.slice(0, length);
      expect(soFar.slice(visibleDraft(soFar, options).length)).toMatch(/^\W*\w*\W*$/);
    }
  });
});

describe("reasoning with no opener", () => {
  test("is shown until its closer comes, since nothing tells it from an answer", () => {
    expect(visibleDraft("Add them", options)).toBe("Add them");
    expect(visibleDraft("Add them</think>It is", options)).toBe("It is");
  });

  test.each([
    "SECRET</think>Hi.",
    "<think>SECRET</think>Hi.",
    "SECRET `</think>` <internal>a</internal> SECRET\n</think>\nHi.",
    "SECRET[BEGIN FINAL RESPONSE]Hi.",
  ])("is never shown of %j, with startsInReasoning", (text) => {
    const drafts = draftsOf(text, { startsInReasoning: true });
    expect(drafts.filter((draft) => !"Hi.".startsWith(draft))).toEqual([]);
    expect(drafts.at(-1)).toBe("Hi.");
  });
});

test("no draft of any text shows what the finished text does not", () => {
  const pieces = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom("#", "#", " # ", " ", ". ", "\n", "\n\n") },
    fc.constantFrom("`", " `", "` ", "``", "\n```\n", "```", "\n~~~\n", "<", ">", '"', " - ", "*"),
    fc.constantFrom("<think>", "</think>", "<internal>", "</internal>", "<internal x>", "<final>"),
    fc.constantFrom(
      "<tool_call>",
      "</tool_call>",
      "<|im_end|>",
      "[THINK]",
      "<b>",
      "</b>",
      "<plan>",
    ),
    fc.constantFrom('<message to="a">', "</message>", "<message>", '<message to="a"', "</plan>"),
    fc.constantFrom("NO_REPLY", "NO\\_REPLY", "[SILENT]", "[SILENT", "no_reply", "NO_", " The "),
    fc.constantFrom(...Object.values(sections), ...Object.values(guesses)),
  );
  // Each "#" becomes a letter of its own, so that a draft's letters show where they came from.
  const texts = fc.array(pieces, { maxLength: 14, size: "max" }).map((all) => {
    let letter = 0x430;
    return all.join("").replaceAll("#", () => String.fromCodePoint(letter++));
  });
  const withPlan = { ...options, hiddenTags: ["plan"] };
  let checked = 0;
  fc.assert(
    fc.property(texts, (text) => {
      // A closer with no opener takes back what came before. That limit has its own tests, above.
      fc.pre(parseTurn(`Ω\n\n${text}`, withPlan).bare.startsWith("Ω"));
      const { bare } = parseTurn(text, withPlan);
      for (const draft of draftsOf(text, withPlan)) {
        expect(isSubsequence(draft, bare), JSON.stringify({ draft, bare })).toBe(true);
        if (draft !== "") checked++;
      }
    }),
    seeded,
  );
  expect(checked).toBeGreaterThan(seeded.numRuns);
});

function isSubsequence(part, whole) {
  let position = 0;
  return [...part].every((character) => {
    position = whole.indexOf(character, position) + 1;
    return position > 0;
  });
}
