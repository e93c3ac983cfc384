import type { Route } from "../../../schema/message.ts";
import { sameChat } from "../../../schema/routes.ts";
import type { SentRows } from "./tables.ts";

const SEND_TOOL = /^(mcp__nanoclaw__)?send_(message|file|card)$/;

/** The tool's name says that it was a send, and its row says where to. Undefined if not known. */
export function wasSendLast(
  tool: string | undefined,
  sent: SentRows,
  origin?: Route,
): boolean | undefined {
  if (tool === undefined || !origin) return undefined;
  if (!SEND_TOOL.test(tool)) return false;
  const to = sent.at(-1)?.to;
  return to && sameChat(to as Route, origin);
}
