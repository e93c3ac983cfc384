import type { MessageInput, Route } from "../../../schema/message.ts";

/** The routing columns of `messages_in` and `messages_out`. */
export interface Routing {
  channel_type?: string | null;
  platform_id?: string | null;
  thread_id?: string | null;
}

/** A row of `messages_out`, as `writeMessageOut` takes it. */
export interface OutboundRow extends Routing {
  id: string;
  kind: string;
  content: string;
  in_reply_to?: string | null;
}

/** A row of `messages_out`, as it is read back. */
export interface StoredRow extends OutboundRow {
  seq: number;
  timestamp?: string | null;
  deliver_after?: string | null;
}

export interface InboundRow extends Routing {
  id: string;
  kind: string;
  /** 0 for a message that is in the batch only as context, and expects no answer. */
  trigger: number;
}

interface RowContent {
  text?: unknown;
  files?: unknown;
  operation?: unknown;
  messageId?: unknown;
  type?: unknown;
  question?: unknown;
  fallbackText?: unknown;
}

export function routeOf(row: Routing): Route | undefined {
  if (!row.channel_type || !row.platform_id) return undefined;
  return {
    channelType: row.channel_type,
    platformId: row.platform_id,
    threadId: row.thread_id || undefined,
  };
}

/** Undefined for a row that no chat or agent will get. */
export function toMessage(row: OutboundRow): MessageInput | undefined {
  const to = routeOf(row);
  const content = parseContent(row.content);
  if (!to || !content || (row.kind !== "chat" && row.kind !== "chat-sdk")) return undefined;
  const { operation, files, type } = content;
  const card = type === "ask_question" ? "question" : "card";
  return {
    id: row.id,
    to,
    kind: row.kind === "chat" ? "chat" : card,
    text: [content.text, content.question, content.fallbackText].find(
      (text) => typeof text === "string",
    ),
    files: Array.isArray(files) ? files.map(String) : undefined,
    operation: operation === "edit" || operation === "reaction" ? operation : undefined,
  };
}

/** When the row was due to go out. NanoClaw writes UTC, in older versions with no zone. */
export function sentAtOf(row: StoredRow): string | undefined {
  const times = [row.timestamp, row.deliver_after]
    .map((time) => Date.parse(time?.replace(/^(\S+)[ T]([\d:.]+)$/, "$1T$2Z") ?? ""))
    .filter(Number.isFinite);
  return times.length > 0 ? new Date(Math.max(...times)).toISOString() : undefined;
}

/** For an edit: the platform's id of the message, or its row's id if it had none yet. */
export function editTargetOf(row: OutboundRow): string | undefined {
  const { operation, messageId } = parseContent(row.content) ?? {};
  return operation === "edit" && typeof messageId === "string" ? messageId : undefined;
}

export function withText(row: OutboundRow, text: string): OutboundRow {
  return { ...row, content: JSON.stringify({ ...parseContent(row.content), text }) };
}

export function toRow(id: string, to: Route, text: string): OutboundRow {
  return {
    id,
    kind: "chat",
    channel_type: to.channelType,
    platform_id: to.platformId,
    thread_id: to.threadId ?? null,
    content: JSON.stringify({ text }),
  };
}

function parseContent(json: string): RowContent | undefined {
  try {
    return JSON.parse(json) ?? undefined;
  } catch {
    return undefined;
  }
}
