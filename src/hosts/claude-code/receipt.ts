import type { EventOf } from "../../../schema/claude-code.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import { excerpt, stringAt } from "./fields.ts";
import type { ClaudeSession } from "./session.ts";

type SendOutcomeEvent = EventOf<"PostToolUse" | "PostToolUseFailure" | "PermissionDenied">;

/** Matches a chat API's refusal, which some tools return as an ordinary result. */
const REFUSAL = /"(ok|success)"\s*:\s*false|"(isError|is_error)"\s*:\s*true/;

export async function reportSend(session: ClaudeSession, event: SendOutcomeEvent): Promise<void> {
  await session.call("receipts", { id: event.tool_use_id, ...outcomeOf(event) });
}

/**
 * Marks as `unknown` the sends that are still pending at their turn's end. Claude Code fires no
 * event for a send that a permission rule, a hook or the user refused. They are not marked
 * `failed`, because a send whose receipt was lost looks the same.
 */
export async function settleUnreported(
  session: ClaudeSession,
  isOver: (round: string) => boolean,
): Promise<void> {
  const error = "Claude Code reported no result for this send. It may have been refused.";
  for (const { id, round } of (await session.pendingSends()) ?? []) {
    if (round && isOver(round)) await session.call("receipts", { id, state: "unknown", error });
  }
}

function outcomeOf(event: SendOutcomeEvent): Pick<Input<"receipts">, "state" | "error"> {
  if (event.hook_event_name === "PermissionDenied") {
    return { state: "failed", error: excerpt(event.reason) };
  }
  if (event.hook_event_name === "PostToolUseFailure") {
    return { state: event.is_interrupt ? "unknown" : "failed", error: excerpt(event.error) };
  }
  const isRefused = textsOf(event.tool_response).some((text) => REFUSAL.test(text));
  return { state: isRefused ? "unknown" : "delivered" };
}

/** An MCP tool answers with a list of blocks, and another tool with any JSON. */
function textsOf(response: unknown): string[] {
  if (typeof response === "string") return [response];
  const blocks = Array.isArray(response) ? response : [response ?? null];
  return blocks.map((block) => stringAt(block, "text") ?? JSON.stringify(block));
}
