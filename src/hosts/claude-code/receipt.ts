import type { EventOf } from "../../../schema/claude-code.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import { excerpt, stringAt } from "./fields.ts";
import type { Session } from "./session.ts";

type Result = EventOf<"PostToolUse" | "PostToolUseFailure" | "PermissionDenied">;

/** How a chat API says no, where a tool passes that on as an ordinary result. */
const REFUSAL = /"(ok|success)"\s*:\s*false|"(isError|is_error)"\s*:\s*true/;

export async function reportSend(session: Session, event: Result): Promise<void> {
  await session.call("receipts", { id: event.tool_use_id, ...outcomeOf(event) });
}

/**
 * A send that a permission rule, a hook or the user refused fires no event of its own, and is still
 * pending when its turn ends. So is one whose receipt was lost, which is why it becomes `unknown`.
 */
export async function settleUnreported(
  session: Session,
  isOver: (round: string) => boolean,
): Promise<void> {
  const error = "Claude Code reported no result for this send. It may have been refused.";
  for (const { id, round } of (await session.pendingSends()) ?? []) {
    if (round && isOver(round)) await session.call("receipts", { id, state: "unknown", error });
  }
}

function outcomeOf(event: Result): Pick<Input<"receipts">, "state" | "error"> {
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
