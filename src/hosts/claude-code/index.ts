import type { HookEvent, HookOutput } from "../../../schema/claude-code.ts";
import { onDisplay, onOtherTool } from "./display.ts";
import { onPrompt } from "./prompt.ts";
import { reportSend } from "./receipt.ts";
import { reportLaunch, reportTaskStop } from "./runs.ts";
import { onSend } from "./send.ts";
import { type ClaudeSession, isObserving } from "./session.ts";
import { onInterrupt, onStop } from "./stop.ts";
import { onSubagentStop } from "./subagent-stop.ts";

/** Turns one of Claude Code's events into hook calls, and their answers into its own terms. */
export async function answerEvent(session: ClaudeSession, event: HookEvent): Promise<HookOutput> {
  const output = await handle(session, event);
  return isObserving(session) ? {} : output;
}

async function handle(session: ClaudeSession, event: HookEvent): Promise<HookOutput> {
  if ("tool_name" in event && event.tool_name === session.query.sendTool) {
    if (event.hook_event_name === "PreToolUse") return onSend(session, event);
    await reportSend(session, event);
    return {};
  }
  if (event.hook_event_name === "PostToolUse") {
    await (event.tool_name === "TaskStop" ? reportTaskStop : reportLaunch)(session, event);
  }
  if (event.hook_event_name === "SubagentStop") await onSubagentStop(session, event);
  // A subagent's prompts and endings are not seen by the user.
  if (event.agent_id !== undefined) return {};
  if (event.hook_event_name === "PreToolUse") await onOtherTool(session, event);
  if (event.hook_event_name === "MessageDisplay") return onDisplay(session, event);
  if (event.hook_event_name === "UserPromptSubmit") return onPrompt(session, event);
  if (event.hook_event_name === "Stop") return onStop(session, event);
  if (event.hook_event_name === "Interrupt" || event.hook_event_name === "StopFailure") {
    await onInterrupt(session, event);
  }
  return {};
}
