// Every chat tool names its arguments in its own way. This finds the text and the chat in a call.
import type { HookQuery } from "../../../schema/claude-code.ts";

type Arguments = Record<string, unknown>;

/** Names of a text, likeliest first, in the spelling of `plain`. */
const TEXT_NAMES = "text message content body markdown markdowntext msg caption".split(" ");

/** Names of a chat, likeliest first. `channel` is late, since beside `to` it may be only "slack". */
const CHAT_NAMES =
  `chatid chatjid channelid conversationid roomid groupid spaceid peerid recipientid
  targetid jid chat to recipient target destination conversation room channel channelname group
  peer phone phonenumber number userid`.split(/\s+/);

/** The last word of a name whose value is no prose: an address, an attachment or a setting. */
const NOT_PROSE = /^(id|ts|url|uri|path|file|attachment|data|base64|key|token|type|mode|format)s?$/;

/** Tool calls are shallow. The limit keeps a freak one from overflowing the stack. */
const MAX_DEPTH = 16;

/** `chat_id`, `chatId` and `Chat-ID` are one name. */
function plain(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, "");
}

/** A string or number in a call, with the keys that lead to it. */
export interface Field {
  path: string[];
  text: string;
}

function fieldsOf(value: unknown, path: string[] = []): (Field & { isNumber: boolean })[] {
  const isNumber = typeof value === "number";
  if (isNumber || typeof value === "string") return [{ path, text: String(value), isNumber }];
  if (typeof value !== "object" || value === null || path.length > MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([name, inner]) => fieldsOf(inner, [...path, name]));
}

/** The lower, the likelier that a field names the chat. Infinity if it does not. */
function chatRank({ path }: Field, { chatField }: HookQuery): number {
  if (path.at(-1) === chatField) return -1;
  const ranks = path.map((name) => CHAT_NAMES.indexOf(plain(name)));
  return Math.min(...ranks.filter((rank) => rank >= 0));
}

/** The chat that a tool's arguments, or the attributes of a prompt's tag, name. */
export function chatIn(input: Arguments, query: HookQuery): Field | undefined {
  return fieldsOf(input)
    .filter((field) => field.text !== "" && chatRank(field, query) < Infinity)
    .sort((a, b) => chatRank(a, query) - chatRank(b, query))[0];
}

/** Every string of a call that a reader may see. The message's own text comes first. */
export function proseIn(input: Arguments, query: HookQuery): Field[] {
  function rank({ path, text }: Field): number {
    const name = path.at(-1) ?? "";
    if (name === query.textField) return -1;
    const known = TEXT_NAMES.indexOf(plain(name));
    if (known < 0) return Infinity;
    return text === "" ? TEXT_NAMES.length : known;
  }
  const isProse = (field: Field): boolean =>
    rank(field) < Infinity ||
    (chatRank(field, query) === Infinity &&
      !field.path.some((name) => NOT_PROSE.test(lastWord(name))));
  return fieldsOf(input)
    .filter((field) => !field.isNumber && isProse(field))
    .sort(
      (a, b) => rank(a) - rank(b) || a.path.length - b.path.length || b.text.length - a.text.length,
    );
}

function lastWord(name: string): string {
  return (
    name
      .split(/[_-]|(?<=[a-z])(?=[A-Z])/)
      .at(-1)
      ?.toLowerCase() ?? ""
  );
}

/** A copy of a call in which these strings are replaced. */
export function withTexts(input: Arguments, changes: Field[]): Arguments {
  const copy = structuredClone(input);
  for (const { path, text } of changes) {
    const holder = path.slice(0, -1).reduce((outer, key) => outer[key] as Arguments, copy);
    holder[path.at(-1) ?? ""] = text;
  }
  return copy;
}
