// Hosts often pass a failed model call's error on as if the model had written it. A text counts as
// such an error only if that is all it is, so that a reply which explains one still goes out.
import { escapeRegExp } from "./search.ts";

const PROVIDERS = ["OpenAI", "Anthropic", "Gemini", "OpenRouter", "Ollama", "Cloud Code Assist"];

/** What these start is an error, whatever else is on their line. */
const STARTS = [
  // Claude Code, Codex and Gemini CLI.
  ...["API Error:", "API Error (", "[API Error:", "Codex error:", "Claude AI usage limit reached"],
  ...[
    "You've hit your limit ·",
    "You've hit your session limit ·",
    "You've hit your weekly limit ·",
  ],
  ...["You're out of extra usage ·", "5-hour limit reached ∙", "5-hour limit reached ·"],
  ...["Invalid API key ·", "Not logged in ·", "Please run /login ·"],
  ...["Failed to authenticate. API Error", "There's an issue with the selected model ("],
  "Claude Code returned an error result:",
  ...["stream disconnected before completion:", "exceeded retry limit, last status:"],
  // OpenClaw, Hermes, nanobot and pi.
  ...["Agent failed before reply:", "LLM request failed:", "LLM request rejected:", "LLM error:"],
  ...["API call failed after", "Error calling LLM:", "Retry failed after"],
  ...["Non-retryable error (HTTP", "API provider returned a billing error"],
  "Context overflow: prompt too large for the model",
  // The providers' libraries.
  ...PROVIDERS.flatMap((name) => [`${name} API error (`, `${name} API error:`]),
  ...["AI_APICallError", "AI_RetryError", "[GoogleGenerativeAI Error]", "Provider returned error"],
  // The providers' own sentences.
  "Rate limit reached for gpt",
  "Incorrect API key provided:",
  "You exceeded your current quota, please check your plan",
  "This model's maximum context length is",
  "Your credit balance is too low to access the",
  "The model is overloaded. Please try again later",
  "The server had an error while processing your request",
  "An error occurred while processing your request. You can retry",
];
/** These are errors only with nothing after them. */
const WHOLE = [
  ...["Prompt is too long", "Credit balance is too low", "Claude Code process exited with code 1"],
  ...["LLM request failed", "LLM request failed with an unknown error", "LLM request timed out"],
  "API rate limit reached. Please try again later",
  "The AI service is temporarily overloaded. Please try again in a moment",
  "All models are temporarily rate-limited. Please try again in a few minutes",
];
/** The SDKs' and gateways' fixed strings. They are plain enough to be someone's answer as well. */
const PLAIN = [
  ...["Request timed out", "Connection error", "Request was aborted", "fetch failed"],
  ...["Rate limit exceeded", "Overloaded", "Request failed with status code 429"],
];
/** Alone, one of these may answer "What is a 429?", so it needs a lead such as "Error:". */
const STATUS_LINE =
  /^(?:(?:HTTP )?(?:429|5\d\d):? )?(?:Too Many Requests|Internal Server Error|Bad Gateway|Service Unavailable|Gateway Time-?out|Overloaded|Rate limit exceeded)\.?$/i;
const LIBRARIES = [
  "openai.",
  "anthropic.",
  "litellm.",
  "groq.",
  "google.api_core.",
  "google.genai.",
];

const STATUS = "[45]\\d\\d";
const ERROR_TYPE =
  "(?:overloaded|rate_limit|authentication|invalid_request|permission|not_found|billing|api|server)_error|insufficient_quota|rate_limit_exceeded|context_length_exceeded|invalid_api_key|model_not_found|content_filter|RESOURCE_EXHAUSTED|UNAVAILABLE|Provider returned error";

/** What a host or a runtime puts first: a warning sign, "Error:", or the name of an exception. */
const LEAD = /^(?:[⚠❌🚨]\ufe0f?\s*|\[?(?:\w{0,30}Error|ERROR)\]?: ?){0,3}/u;
const ONE_LINE = new RegExp(
  `^(?:${[
    ...STARTS.map(escapeRegExp),
    `(?:${WHOLE.map(escapeRegExp).join("|")})\\.?$`,
    `(?:${LIBRARIES.map(escapeRegExp).join("|")})[\\w.]+:`,
    `(?:HTTP )?${STATUS}:? (?:status code \\(no body\\)|(?:${ERROR_TYPE})\\b|(?:${STARTS.map(escapeRegExp).join("|")}))`,
    `LLM error (?:${ERROR_TYPE}):`,
    "Error code: [45]\\d\\d - \\W",
    "Failed after \\d+ attempts\\. Last error:",
    "An error occurred \\(\\w+\\) when calling the (?:InvokeModel|Converse)",
  ].join("|")})`,
  "u",
);
/** "API Error: 401 means that…" speaks of an error. */
const EXPLAINS = new RegExp(
  `^(?:(?:\\w+ )?API [Ee]rror:? ?(?:${STATUS}|\\(.{1,40}\\))?|AI_\\w+)(?:s\\b|,? (?:means|is|was|are|usually|indicates|happens|occurs|comes|shows|appears|[–—]) )`,
);
const STATUS_FIRST = new RegExp(`^(?:HTTP |Error code: )?${STATUS}\\b`);
const ERROR_KEY = /["']error["']\s*:/;
const PROVIDERS_TYPE = new RegExp(`["'](?:${ERROR_TYPE})["']`);
/** A body is JSON, or a gateway's page. It ends the error, unless Claude Code adds its hint. */
const BODY_START = /[{[]\s*\{?\s*["']|<(?:!doctype )?html\b/i;
const BODY_END = /(?:[}\])]|<\/html>)\.?(?: ·.*)?$/i;
const LOG_HINT = /\sLogs: openclaw logs[ \w-]{0,40}$/;

/** Whether a cleaned text is nothing but the error of a call to a model. */
export function isProviderError(text: string): boolean {
  const { whole, rest } = withoutLead(text.replace(LOG_HINT, "").trimEnd());
  if (isPlainError(text)) return true;
  const body = whole.search(BODY_START);
  const head = body < 0 ? whole : whole.slice(0, body);
  if (head.trimEnd().includes("\n") || EXPLAINS.test(whole)) return false;
  if (body >= 0 && !BODY_END.test(whole.slice(whole.lastIndexOf("\n") + 1))) return false;
  if (ONE_LINE.test(whole) || ONE_LINE.test(rest)) return true;
  // Anyone's API may answer with an error in JSON, so this one must show a provider's type of error.
  const isBare = /^[{[]/.test(rest) || STATUS_FIRST.test(rest);
  return isBare && ERROR_KEY.test(rest) && PROVIDERS_TYPE.test(rest);
}

/** Whether an error is so short and plain that it could be a real answer. */
export function isPlainError(text: string): boolean {
  const { whole, rest } = withoutLead(text.trimEnd());
  return PLAIN.includes(rest.replace(/\.$/, "")) || (rest !== whole && STATUS_LINE.test(rest));
}

const OPENINGS = [
  ...[...STARTS, ...WHOLE, ...PLAIN, ...LIBRARIES],
  ...["Error code: ", "Failed after ", "An error occurred (", "LLM error ", "HTTP 4", "HTTP 5"],
];
const UNFINISHED_LEAD = /^(?:\[?\w{0,35}\]?|[45]\d\d\b(?:.*|.{0,40}\{[\s\S]*)|\[?\s*\{[\s\S]*)$/;

/** Whether a text that is still streaming may yet turn out to be such an error. */
export function mayBecomeProviderError(textSoFar: string): boolean {
  if (isProviderError(textSoFar)) return true;
  const { whole, rest } = withoutLead(textSoFar);
  const opens = (text: string): boolean =>
    OPENINGS.some((opening) => opening.startsWith(text) || text.startsWith(opening));
  const mayBeStatusLine = rest !== whole && rest.length < 40;
  return mayBeStatusLine || opens(whole) || opens(rest) || UNFINISHED_LEAD.test(rest);
}

function withoutLead(text: string): { whole: string; rest: string } {
  const whole = text.replace(/^[⚠❌🚨]\ufe0f?\s*/u, "");
  return { whole, rest: whole.replace(LEAD, "") };
}
