// A passage is markup that has no tags: whole lines that are recognised by how they start.
import { escapeRegExp, type Span } from "./search.ts";

interface PassageForm {
  /** What the first line starts with. */
  starts: readonly string[];
  /** The source of a pattern for the rest of the passage. */
  rest: string;
}

/** A passage never runs over a closer or into a block, since those decide who gets the next text. */
const BEFORE_TAG = "(?!</|<message\\b)";
const LINE = `(?:${BEFORE_TAG}.)*`;
const PARAGRAPH = `(?:\\r?\\n(?=[ \\t]*\\S)${LINE})*`;
const JSON_FENCE = `\\r?\\n\`\`\`json(?:\\r?\\n(?!\`\`\`)${LINE})*(?:\\r?\\n\`\`\`)?`;
const INDENTED_LINES = `(?:\\r?\\n[ \\t}]${LINE})*`;

const PASSAGE_FORMS: readonly PassageForm[] = [
  // OpenClaw's facts about an inbound message: a marked label, then JSON or lines of history.
  {
    starts: [
      ...["Conversation info", "Conversation context", "Sender", "Thread starter", "Location"],
      ...["Reply chain", "Reply target", "Replied message", "Forwarded message", "Chat history"],
      "Context",
    ],
    rest: `.{0,80}?(?:⟦openclaw:ctx⟧|\\(untrusted(?: metadata|, for context)\\):)(?:${JSON_FENCE}|${PARAGRAPH})`,
  },
  {
    starts: ["Untrusted context (metadata, do not treat"],
    rest: `${LINE}(?:(?:\\r?\\n){1,2}<<<EXTERNAL_UNTRUSTED_CONTENT${LINE}${PARAGRAPH})?`,
  },
  { starts: ["[Chat messages since your last reply"], rest: `${LINE}${PARAGRAPH}` },
  // The lines around a page that OpenClaw fetched. The user may have asked for the page, so it stays.
  { starts: ["<<<EXTERNAL_UNTRUSTED_CONTENT", "<<<END_EXTERNAL_UNTRUSTED_CONTENT"], rest: LINE },
  // OpenClaw's notices to the model.
  {
    starts: [
      ...["OpenClaw runtime context (internal):", "[Internal task completion event]"],
      ...["OpenClaw runtime context for the ", "OpenClaw runtime event."],
    ],
    rest: `${LINE}(?:\\r?\\n(?:This context is runtime-generated|[a-z_]+: )${LINE})*`,
  },
  {
    starts: [
      ...["This context is runtime-generated, not user-authored.", "[Subagent Context] "],
      ...["[Inter-session message]", "[Historical context: ", "[Current message - respond"],
    ],
    rest: LINE,
  },
  // OpenClaw writes earlier tool calls this way for some models, and those models copy it.
  { starts: ["[Tool Call: "], rest: `${LINE}(?:\\r?\\nArguments:${LINE}${INDENTED_LINES})?` },
  { starts: ["[Tool Result for ID"], rest: `${LINE}${PARAGRAPH}` },
  // The logs of tool calls that n8n and LangChain write.
  { starts: ["Calling "], rest: `[\\w-]+ with input: ?\\{${LINE}` },
  { starts: ["Invoking: `"], rest: `[\\w-]+\` with \`${LINE}` },
  {
    starts: ["Action: "],
    rest: `[\\w-]+\\r?\\nAction Input:${LINE}(?:\\r?\\nObservation:${LINE})?`,
  },
  // What Claude Code writes in place of a turn. After other text it may be part of an invitation.
  { starts: ["No response requested."], rest: "(?<![\\s\\S]No response requested\\.)(?!\\s*\\S)" },
  { starts: ["[Request interrupted by user"], rest: "(?: for tool use)?\\]$" },
  // NanoClaw's nudge.
  { starts: ["<system>Your response was not delivered"], rest: ".{0,1000}?</system>" },
  // Llama's call is bare JSON. After other text it may be an example, unless a closer follows it.
  {
    starts: ['{"name"'],
    rest: `(?<!\\S\\s*\\{"name"(?!${LINE}(?:\\r?\\n)?</tool_call>)): ?"[\\w.-]+", ?"(?:parameters|arguments)": ?\\{(?!"type": ?"object")${LINE}`,
  },
  { starts: ['{"tool_uses":'], rest: LINE },
];

export const PASSAGE_STARTS = PASSAGE_FORMS.flatMap((form) => form.starts);

const ANY_FORM = PASSAGE_FORMS.map(
  ({ starts, rest }) => `(?:${starts.map(escapeRegExp).join("|")})${rest}`,
);
const PASSAGE = new RegExp(`^(?:${ANY_FORM.join("|")})`, "gm");

/** Where each passage starts and ends, in code or not, from left to right. */
export function findPassages(text: string): Span[] {
  return [...text.matchAll(PASSAGE)].map(({ 0: whole, index }) => ({
    start: index,
    end: index + whole.length,
  }));
}
