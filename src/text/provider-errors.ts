// Hosts often pass a failed model call's error on as if the model had written it. A text counts as
// such an error only if that is all it is, so that a reply which explains one still goes out.
import { escapeRegExp } from "./search.ts";

const STATUS = "[45]\\d\\d";
const ERROR_TYPE =
  "(?:overloaded|rate_limit|authentication|invalid_request|permission|not_found|billing|api|server|timeout)_error|request_too_large|insufficient_quota|rate_limit_exceeded|context_length_exceeded|invalid_api_key|model_not_found|content_filter|RESOURCE_EXHAUSTED|UNAVAILABLE|Provider returned error";
const PROVIDERS = ["OpenAI", "Anthropic", "Gemini", "OpenRouter", "Ollama", "Cloud Code Assist"];

/** An error is one of `starts` and then a match for the pattern `rest`, whatever else is on its line. */
const form = (rest: string, ...starts: string[]) => ({ rest, starts });
const ANYTHING = "";
const NOTHING = "\\.?$";
const EXCEPTION = "(?:\\w+\\.)*[A-Z]\\w+:";

const FORMS = [
  // Claude Code, Codex and Gemini CLI.
  form(ANYTHING, "API Error:", "API Error (", "[API Error:", "Failed to authenticate. API Error"),
  form(ANYTHING, "Invalid API key ·", "Not logged in ·", "Please run /login ·", "Codex error:"),
  form(ANYTHING, "Claude AI usage limit reached", "Claude Code returned an error result:"),
  form(ANYTHING, "stream disconnected before completion:", "exceeded retry limit, last status:"),
  form(ANYTHING, "There's an issue with the selected model ("),
  form(
    "[\\w -]{0,20}[·∙] resets ",
    "You've hit your ",
    "You're out of extra",
    "5-hour limit reached",
  ),
  form("\\d+$", "Claude Code process exited with code "),
  form(NOTHING, "Prompt is too long", "Credit balance is too low"),
  // OpenClaw, Hermes, nanobot and pi.
  form(ANYTHING, "Agent failed before reply:", "Error calling LLM:", "Non-retryable error (HTTP"),
  form(ANYTHING, "API provider returned a billing error", "Context overflow: prompt too large"),
  form(`(?: with an unknown error)?(?::|${NOTHING})`, "LLM request failed", "LLM request rejected"),
  form(`(?: (?:${ERROR_TYPE}))?:`, "LLM error"),
  form(
    `\\d+ (?:retries|attempts)(?::|${NOTHING})`,
    "API call failed after ",
    "Retry failed after ",
  ),
  form(NOTHING, "LLM request timed out"),
  // The providers' libraries.
  form(ANYTHING, "AI_APICallError", "AI_RetryError", "[GoogleGenerativeAI Error]"),
  form("[Ee]rror(?::| \\()", ...PROVIDERS.map((name) => `${name} API `)),
  form(EXCEPTION, "openai.", "anthropic.", "litellm.", "groq."),
  form(EXCEPTION, "google.api_core.", "google.genai."),
  form(`${STATUS} `, "RateLimitError: ", "BadRequestError: ", "InternalServerError: "),
  form(`${STATUS} - \\W`, "Error code: "),
  form(`${STATUS} .{0,30}[{:]`, "got status: ", "unexpected status "),
  form("\\d+ attempts\\. Last error:", "Failed after "),
  form("\\w+\\) when calling the (?:InvokeModel|Converse)", "An error occurred ("),
  // The providers' own sentences.
  form(ANYTHING, "Rate limit reached for gpt", "Incorrect API key provided:"),
  form(ANYTHING, "You exceeded your current quota, please check your plan"),
  form(ANYTHING, "Your credit balance is too low to access the"),
  form(ANYTHING, "The server had an error while processing your request"),
  form(ANYTHING, "An error occurred while processing your request. You can retry"),
  form(ANYTHING, "Your input exceeds the context window of this model. Please adjust"),
  form("\\d+ tokens[.,] [Hh]owever", "This model's maximum context length is "),
  form(`(?::| ?[{(]|${NOTHING})`, "Provider returned error"),
  form(NOTHING, "The model is overloaded. Please try again later"),
];
/** The SDKs' and gateways' fixed strings. They are plain enough to be someone's answer as well. */
const PLAIN = [
  ...["Request timed out", "Connection error", "Request was aborted", "fetch failed"],
  ...["Rate limit exceeded", "Overloaded", "Request failed with status code 429"],
  "API rate limit reached. Please try again later",
  "The AI service is temporarily overloaded. Please try again in a moment",
  "All models are temporarily rate-limited. Please try again in a few minutes",
];
/** Alone, one of these may answer "What is a 429?", so it needs a lead such as "Error:". */
const STATUS_LINE =
  /^(?:(?:HTTP )?(?:429|5\d\d):? )?(?:Too Many Requests|Internal Server Error|Bad Gateway|Service Unavailable|Gateway Time-?out|Overloaded|Rate limit exceeded)\.?$/i;

/** What a host or a runtime puts first: a warning sign, "Error:", or the name of an exception. */
const LEAD =
  /^(?:[⚠❌🚨]\ufe0f?\s*|\[?(?:\w{0,30}Error|ERROR|API error|API [Ee]rror \d{3})\]?: ?){0,3}/u;
const ANY_FORM = FORMS.map(
  ({ starts, rest }) => `(?:${starts.map(escapeRegExp).join("|")})${rest}`,
).join("|");
const ONE_LINE = new RegExp(
  `^(?:${ANY_FORM}|(?:HTTP )?${STATUS}:? (?:status code \\(no body\\)|(?:${ERROR_TYPE})\\b|${ANY_FORM}|This model's maximum))`,
  "u",
);
/** "API Error: 401 is a lapsed token" speaks of an error, and so does any "…means…". */
const EXPLAINS = new RegExp(
  `^(?:(?:\\w+ )?API [Ee]rror:? ?(?:${STATUS}|\\(.{1,40}\\)|that|this)?|AI_\\w+)(?:s\\b|,? (?:is|was|are|usually|indicates|happens|occurs|comes|shows|appears|[–—]) )| means `,
);
const STATUS_FIRST = new RegExp(`^(?:HTTP |Error code: )?${STATUS}\\b`);
const ERROR_KEY = /["']error["']\s*:/;
const PROVIDERS_TYPE = new RegExp(
  `["'](?:${ERROR_TYPE}|INTERNAL|INVALID_ARGUMENT|PERMISSION_DENIED)["']|"code": ?(?:402|429)\\b`,
);
/** A body is JSON, or a gateway's page. It ends the error, unless Claude Code adds its hint. */
const BODY_START = /[{[]\s*(?:\{\s*)?["']|<(?:!doctype )?html\b/i;
const BODY_END = /(?:[}\])]|<\/html>)\.?(?: ·.*)?$/i;
/** Hosts cut a long error short, so its JSON may never close. */
const CUT_BODY = /^\{[^}\n]*$/;
const LAST_LINE = /\s(?:Logs: openclaw logs[ \w-]{0,40}|Request ID: \w+)$/;

/** Whether a cleaned text is nothing but the error of a call to a model. */
export function isProviderError(text: string): boolean {
  const { whole, rest } = withoutLead(text.replace(LAST_LINE, "").trimEnd());
  if (isPlainError(text)) return true;
  const bodyAt = whole.search(BODY_START);
  const head = bodyAt < 0 ? whole : whole.slice(0, bodyAt);
  const body = whole.slice(head.length);
  if (head.trimEnd().includes("\n") || EXPLAINS.test(head)) return false;
  const isEnded = BODY_END.test(body.slice(body.lastIndexOf("\n") + 1)) || CUT_BODY.test(body);
  if (body !== "" && !isEnded) return false;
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
  ...FORMS.flatMap(({ starts }) => starts),
  ...[...PLAIN, "API error", "API Error", "HTTP 4", "HTTP 5"],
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
