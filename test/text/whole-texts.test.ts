// Texts that are withheld as a whole, beside near misses that must go out. All are invented.
import { describe, expect, test } from "vitest";
import { parseTurn } from "../../src/text/blocks.ts";
import { clean, parseText } from "../../src/text/clean.ts";
import { visibleDraft } from "../../src/text/draft.ts";
import { options } from "./samples.ts";

const draftsOf = (text) => [
  ...new Set([...text].map((_, at) => visibleDraft(text.slice(0, at + 1), options))),
];
const BODY = '{"type":"error","error":{"type":"rate_limit_error","message":"Slow down."}}';

describe("a provider's error", () => {
  test.each([
    `API Error: 429 ${BODY}`,
    `API Error: 401 ${BODY} · Please run /login`,
    "API Error: 529 Overloaded. This is a server-side issue, usually temporary.",
    "API Error: Connection error.",
    "API Error (Request timed out.)",
    "Invalid API key · Please run /login",
    "You've hit your limit · resets 3pm (UTC)",
    "Prompt is too long",
    BODY,
    `429 ${BODY}`,
    `Error: 429 ${BODY}`,
    "429 status code (no body)",
    "HTTP 401: authentication_error: The key is not valid.",
    "Error code: 429 - {'error': {'message': 'No quota.', 'type': 'insufficient_quota'}}",
    '{\n  "error": {\n    "code": 429,\n    "status": "RESOURCE_EXHAUSTED"\n  }\n}',
    "openai.RateLimitError: Too many requests.",
    "litellm.APIConnectionError: The connection was reset.",
    "AI_RetryError: Failed after 3 attempts. Last error: Overloaded",
    "[GoogleGenerativeAI Error]: Error fetching from the model: [503 Service Unavailable]",
    "An error occurred (ThrottlingException) when calling the Converse operation: Too many tokens.",
    "Error: 400 This model's maximum context length is 8192 tokens.",
    "⚠️ Agent failed before reply: All models failed (2).\nLogs: openclaw logs --follow",
    "LLM request rejected: the input is too long.",
    "❌ API call failed after 3 retries: HTTP 502",
    "Error calling LLM: the request timed out",
    "LLM request timed out.",
    "This model's maximum context length is 8192 tokens. However, you sent 9000.",
    "RateLimitError: 429 Too many tokens",
    "API Error 529: Overloaded",
    `API error: 429 ${BODY}`,
    `API Error: 429 ${BODY.slice(0, -9)}`,
    "API Error: The request was refused.\n\nRequest ID: req_1",
    '402 {"error":{"message":"No credits.","code":402}}',
    "LLM error api_error: Internal server error (request_id: req_1)",
    "⚠️ API rate limit reached. Please try again later.",
    "Please run /login · API Error: 401 The key is not valid",
    "You're out of extra usage · resets 3am (UTC)",
    "Error: Claude Code returned an error result: Overloaded",
    "OpenAI API error (500): Something broke",
    `[API Error: ${BODY}]`,
    `Codex error: ${BODY}`,
    "API Error: 502 <html>\n<body>Bad Gateway</body>\n</html>",
  ])("%j is one, and no draft shows it", (text) => {
    expect(parseTurn(text, options)).toMatchObject({ bare: "", error: text });
    expect(clean(text, options)).toBe("");
    expect(draftsOf(text)).toEqual([""]);
    expect(parseText(text, options).text).toBe(text);
  });

  test.each([
    "API Error: 401 means that the token has lapsed.",
    `API Error: 429 ${BODY} is what you get past the limit.`,
    `API Error: 429 ${BODY}\n\nThat is a rate limit, so wait a minute.`,
    "API Error: 500\nThis one is on their side.",
    `The log ends with API Error: 429 ${BODY}`,
    `\`\`\`json\n${BODY}\n\`\`\``,
    '{"error": {"code": 404, "message": "No such order"}}',
    "LLM errors are often passing, so try again.",
    "LLM error rates fell by half this week.",
    "openai.com: the prices are on the front page.",
    "This model's maximum context length is 200,000 tokens.",
    "API call failed after the deploy, so I rolled back.",
    "API Error 429: you are past the limit, so wait a minute.",
    "Retry failed after lunch too.",
    "Provider returned error-free results for all 12 files.",
    "Incorrect API key provided: that message means that the key was revoked.",
    "503 UNAVAILABLE means that the server is busy.",
    "You've hit your goal for the week!",
    "LLM request failed twice last night, both at 03:00.",
    "LLM request timed out at 03:00, and the retry worked.",
    "OpenAI API error (429) means that you are past the limit.",
    "Stripe API error (402): the card was declined.",
    "API Error: 502 <html></html>\n\nThat page comes from your proxy.",
    "openai.RateLimitError is raised on a 429.",
    "Error: the file has no header row.",
    "404 Not Found",
    "429 people have signed up.",
    "Prompt is too long for a tweet, so I cut it.",
  ])("%j is a reply", (text) => expect(parseTurn(text, options).bare).toBe(text));
});

describe("silence in brackets", () => {
  test.each([
    ["(Already covered above.) NO_REPLY", "(Already covered above.)"],
    ["NO_REPLY\n\n*(They are talking (loudly) to each other.)*", expect.stringMatching(/^\(They/)],
    ["[Nothing new] HEARTBEAT_OK", "[Nothing new]"],
    ["[SILENT] (no change)", "(no change)"],
    ["(NO_REPLY — nothing new)", "(NO_REPLY — nothing new)"],
    ["(nothing new, NO_REPLY)", "(nothing new, NO_REPLY)"],
    ["（已经回复过了）NO_REPLY", "（已经回复过了）"],
    ["(silence)", "(silence)"],
    ["(no output)", "(no output)"],
    ["[NO_REPLY] (not for me)", "(not for me)"],
    ["(not for me) [NO_REPLY]", "(not for me)"],
    ["(Staying silent as asked)", "(Staying silent as asked)"],
    ["(No visible reply is needed for this one.)", "(No visible reply is needed for this one.)"],
    ["(I have nothing to add.)", "(I have nothing to add.)"],
    ["[silence — they are talking]", "[silence — they are talking]"],
    ["NO_REPLY — (duplicate)", "(duplicate)"],
    ["*[stays quiet]*", "[stays quiet]"],
    ["(No reply needed — that was for Bo.)", "(No reply needed — that was for Bo.)"],
    ["_(Nothing to add.)_", "(Nothing to add.)"],
  ])("%j is silence, and no draft shows it", (text, remark) => {
    expect(parseTurn(text, options)).toMatchObject({ bare: "", hasToken: true, remarks: [remark] });
    expect(draftsOf(text)).toEqual([""]);
  });

  test.each([
    "(b)",
    "[1, 2, 3]",
    "(Silent Night)",
    "(Silence, 2016)",
    "(No comment.)",
    "(No action needed, the bill is paid.)",
    "(No response, so I called her.)",
    "(Already answered: it is 42.)",
    "(NO_REPLY@example.com)",
    "(empty, so buy milk)",
    "(No response from the printer)",
    "(Send NO_REPLY to stay quiet.)",
    "(silence) Then the door opened.",
    "ANNA: Who is there?\n(silence)",
  ])("%j is a reply", (text) => expect(parseTurn(text, options).bare).toBe(text));

  test("so is what Claude Code writes in place of a turn", () => {
    expect(clean("No response requested.", options)).toBe("");
    expect(draftsOf("No response requested.")).toEqual([""]);
  });

  test("a draft shows a text once it goes on after its brackets", () => {
    expect(visibleDraft("(a) is right", options)).toBe("(a) is right");
  });
});
