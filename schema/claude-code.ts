// Claude Code's own hook payloads, as far as they are read. Its other fields are ignored.
import * as z from "zod";
import { choice, id, name, optional, withDefault } from "./values.ts";

export const query = z.strictObject({
  sendTool: optional(name).describe("The tool that sends to the chat"),
  textField: optional(name).describe(
    "That tool's text argument. By default it is found in each call",
  ),
  chatField: optional(name).describe(
    "That tool's chat argument. By default it is found by its name",
  ),
  finalText: optional(choice(["shown", "hidden"])).describe(
    "Whether the user sees a turn's final text. By default they do, unless the session serves chats through `sendTool`",
  ),
  mode: optional(choice(["enforce", "observe"])).describe(
    "With `observe`, decisions are recorded and none takes effect",
  ),
});

const common = z.object({
  session_id: id,
  prompt_id: optional(id),
  /** Present only inside a subagent. */
  agent_id: optional(id),
});

const toolCall = common.extend({
  tool_name: z.string(),
  tool_use_id: id,
  tool_input: z.record(z.string(), z.unknown()),
});

// These texts have no length limit, because one that is too long to judge must still reach its
// user.
export const event = z.discriminatedUnion("hook_event_name", [
  common.extend({
    hook_event_name: z.literal("UserPromptSubmit"),
    prompt: withDefault(z.string(), ""),
    source: optional(z.string()),
  }),
  toolCall.extend({ hook_event_name: z.literal("PreToolUse") }),
  toolCall.extend({
    hook_event_name: z.literal("PostToolUse"),
    tool_response: z.unknown().optional(),
  }),
  toolCall.extend({
    hook_event_name: z.literal("PostToolUseFailure"),
    error: withDefault(z.string(), ""),
    is_interrupt: withDefault(z.boolean(), false),
  }),
  common.extend({
    hook_event_name: z.literal("Stop"),
    stop_hook_active: withDefault(z.boolean(), false),
    last_assistant_message: withDefault(z.string(), ""),
    /** What is still running. Older versions leave it out. */
    background_tasks: optional(z.array(z.object({ id: z.string() }))),
  }),
  toolCall.extend({
    hook_event_name: z.literal("PermissionDenied"),
    reason: withDefault(z.string(), ""),
  }),
  common.extend({
    hook_event_name: z.literal("MessageDisplay"),
    /** The lines that have come since the last such event of this message. */
    delta: withDefault(z.string(), ""),
    index: withDefault(z.int(), 0),
    final: withDefault(z.boolean(), false),
  }),
  common.extend({ hook_event_name: z.literal("Interrupt") }),
  common.extend({ hook_event_name: z.literal("StopFailure") }),
  common.extend({ hook_event_name: z.literal("SubagentStop") }),
]);

/** Any event at all, including those that Claude Code has yet to invent. */
export const request = z.looseObject({
  hook_event_name: z
    .string()
    .describe("The other fields are Claude Code's own. An unknown event gets `{}`"),
});

export function isHandled(body: z.output<typeof request>): boolean {
  const name = body.hook_event_name;
  return event.options.some(({ shape }) => shape.hook_event_name.value === name);
}

export const answer = z.object({
  decision: z.literal("block").optional(),
  reason: z.string().optional(),
  hookSpecificOutput: z
    .object({
      hookEventName: z.enum(["UserPromptSubmit", "PreToolUse", "MessageDisplay"]),
      displayContent: z.string().optional(),
      additionalContext: z.string().optional(),
      suppressOriginalPrompt: z.boolean().optional(),
      // Never "allow": that would bypass the user's own permission rules.
      permissionDecision: z.literal("deny").optional(),
      permissionDecisionReason: z.string().optional(),
      updatedInput: z.record(z.string(), z.unknown()).optional(),
    })
    .optional(),
});

export type HookQuery = z.output<typeof query>;
export type HookEvent = z.output<typeof event>;
export type EventOf<Name> = Extract<HookEvent, { hook_event_name: Name }>;
export type HookOutput = z.output<typeof answer>;
