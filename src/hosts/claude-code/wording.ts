// What Claude Code is told, in the shape that its hooks answer in.
import type { Announce } from "../../../schema/announce.ts";
import type { HookOutput } from "../../../schema/claude-code.ts";
import type { Route } from "../../../schema/message.ts";
import { isChat, showsFinalText } from "./chats.ts";
import type { ClaudeSession } from "./session.ts";

/** Claude Code moves a longer context to a file, and shows the model only its start. */
const CONTEXT_LENGTH = 10_000;
const TELL_NEWS = "Tell the user only what they do not yet know of this task's result.";
const MAY_WAIT = "If other tasks of the same request are still running, you may wait for them.";
const COMBINE = "Give the user one answer that combines what is new in these tasks' results.";
const ONLY_ASKER = "Tell only the chat that asked.";
const STILL_OWED = "This concerns only that task. Finish whatever else you owe the user.";

export const alreadyTold = block("replyonce: the user already has this task's result.");
export const wasCancelled = block("replyonce: this task was stopped on purpose.");

function block(reason: string): HookOutput {
  return {
    decision: "block",
    reason,
    hookSpecificOutput: { hookEventName: "UserPromptSubmit", suppressOriginalPrompt: true },
  };
}

export const duplicateSend = deny(
  "replyonce: not sent, because this chat already has that message. There is no need to retry.",
);

export const emptySend = deny(
  "replyonce: not sent, because the text had nothing for this chat: only private notes, a " +
    "silent token, an error or a block for someone else. To send attachments alone, leave the text empty.",
);

function deny(permissionDecisionReason: string): HookOutput {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason,
    },
  };
}

export function guard(session: ClaudeSession, origin: Route, announce: Announce): HookOutput {
  const contextWith = (text: string): string =>
    withHowToReply(session, origin, `${text}\n\n${scopeOf(session, origin)}`);
  const short = contextWith(shortGuard(announce));
  const whole = announce.prompt ? contextWith(announce.prompt) : short;
  const additionalContext = whole.length <= CONTEXT_LENGTH ? whole : short;
  return { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext } };
}

/**
 * The prompt to use when the full one is too long. It quotes no findings, since the model has them
 * from the notifications.
 */
function shortGuard({ branch, runs }: Announce): string {
  if (runs.length > 1) return COMBINE;
  return branch === "guarded" ? `${TELL_NEWS} ${MAY_WAIT}` : TELL_NEWS;
}

/**
 * Tells the model which chat a result is for. The result may have joined another chat's turn, and a
 * silent token for it must not replace that chat's answer.
 */
export function scopeOf(session: ClaudeSession, origin: Route): string {
  const began = `The task began in a turn for chat ${JSON.stringify(origin.platformId)}.`;
  return isChat(session, origin) ? `${began} ${ONLY_ASKER} ${STILL_OWED}` : STILL_OWED;
}

export function nudge(session: ClaudeSession, origin: Route, prompt: string): HookOutput {
  return { decision: "block", reason: withHowToReply(session, origin, prompt) };
}

function withHowToReply(session: ClaudeSession, origin: Route, prompt: string): string {
  const { sendTool } = session.query;
  if (sendTool === undefined || showsFinalText(session, origin)) return prompt;
  return `${prompt}\n\nA user in a chat sees only what you send with ${sendTool}.`;
}
