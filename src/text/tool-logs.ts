// Some frameworks show a model its earlier tool calls in square brackets, as n8n does with
// "[Used tools: Tool: …, Result: […]]". The model then writes the same into its reply.
import type { Span } from "./search.ts";

const STARTS = [
  ...["[used tools:", "[used tool:", "[called tool", "[calling tool"],
  ...["[tool call:", "[tool use:", "[tool_use:", "[tool result:", "[tool output:"],
  ...["[tool:", "[tools:", "[tools used:", "[used:"],
];
/** The last four are everyday labels, unless a name from code or JSON follows: "[Tools: saw]". */
const EVERYDAY = /^\[(?:tools?|tools used|used):(?! ?[a-z\d]+_[a-z]|[^\]\n]{0,200}\{")/i;
/** A log starts a line, or follows a sentence or another log. Inside a sentence it is a mention. */
const PLACE = "(?<=(?:^|[.!?。\\]>\\p{Extended_Pictographic}])[ \\t]{0,4})";
const HEAD = new RegExp(
  `\\[(?<=${PLACE}\\[)(?:${STARTS.map((one) => one.slice(1)).join("|")})`,
  "gimu",
);
/** A string of JSON, whose brackets do not count, or a bracket. */
const STRING_OR_BRACKET = /"(?<=[[{:,]\s?")(?:[^"\\\n]|\\.)*"|[[\]]/g;
const PARAGRAPH_END = /\n\s*\n|<\/?message\b|$/;

interface ToolLog extends Span {
  isClosed: boolean;
}

/** Where each log starts and ends, in code or not. One that was cut short takes its paragraph. */
export function findToolLogs(text: string): ToolLog[] {
  const starts = [...text.matchAll(HEAD)].map(({ index }) => index);
  return starts.flatMap((start, at) => {
    const rest = text.slice(start, starts[at + 1]);
    const length = closedLength(rest);
    const isLink = length !== undefined && rest[length] === "(";
    const end = start + (length ?? rest.search(PARAGRAPH_END));
    return isLink || EVERYDAY.test(rest) ? [] : [{ start, end, isClosed: length !== undefined }];
  });
}

function closedLength(log: string): number | undefined {
  let depth = 0;
  for (const { 0: found, index } of log.matchAll(STRING_OR_BRACKET)) {
    if (found === "[") depth++;
    else if (found === "]" && --depth === 0) return index + 1;
  }
  return undefined;
}

/** Where a streaming text has a log that may go on, or may be starting one. Otherwise, its length. */
export function unfinishedToolLogAt(text: string): number {
  const open = findToolLogs(text).find(({ start, end, isClosed }) => {
    // A bracket inside a string that has not ended yet would pass for the end of the log.
    const quotes = text.slice(start, end).match(/(?<!\\)"/g)?.length ?? 0;
    return !isClosed || end === text.length || quotes % 2 === 1;
  });
  if (open) return open.start;
  const last = text.lastIndexOf("[");
  const tail = text.slice(last).toLowerCase();
  const mayStart = STARTS.some((start) => start.startsWith(tail) || tail.startsWith(start));
  return last >= 0 && mayStart && !/[\]\n]/.test(tail) ? last : text.length;
}
