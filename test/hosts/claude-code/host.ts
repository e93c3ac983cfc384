// Posts events in the shape that Claude Code 2.1 sends them.
import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect } from "vitest";
import { startService } from "../../support/service.ts";

export const SEND = "mcp__chat__send";
export const FINDINGS = "The backup copied 1,284 files & left 3 of them <unreadable>.";

let service: Awaited<ReturnType<typeof startService>>;

export function useService(variables = {}) {
  beforeAll(async () => {
    service = await startService({ variables });
  });
  afterAll(() => service.stop());
}

export function post(query: string, body: object, key?: string) {
  return service.post(`hosts/claude-code?${query}`, body, key);
}

export interface Task {
  agentId: string;
  toolUseId: string;
}

export function notification({ agentId, toolUseId }: Task, result?: string, status = "completed") {
  const escaped = result?.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return [
    "<task-notification>",
    `<task-id>${agentId}</task-id>`,
    `<tool-use-id>${toolUseId}</tool-use-id>`,
    `<output-file>/tmp/tasks/${agentId}.output</output-file>`,
    `<status>${status}</status>`,
    '<summary>Agent "Read the log" finished</summary>',
    ...(escaped === undefined ? [] : [`<result>${escaped}</result>`]),
    "<usage><tool_uses>2</tool_uses><duration_ms>2574</duration_ms></usage>",
    "</task-notification>",
  ].join("\n");
}

export class ClaudeCode {
  readonly session = randomUUID();
  promptId: string | undefined;
  readonly query: string;

  constructor(choices = "") {
    this.query = `sendTool=${SEND}&${choices}`;
  }

  async emit(name: string, fields: object = {}) {
    const { status, body: output } = await post(this.query, {
      session_id: this.session,
      transcript_path: "/tmp/transcript.jsonl",
      cwd: "/tmp",
      prompt_id: this.promptId,
      permission_mode: "default",
      hook_event_name: name,
      ...fields,
    });
    expect(status).toBe(200);
    expect(output.hookSpecificOutput?.permissionDecision).not.toBe("allow");
    return output;
  }

  /** A prompt that starts a turn. */
  prompt(prompt = "How did the backup go?", fields: object = {}) {
    this.promptId = randomUUID();
    return this.steer(prompt, fields);
  }

  /** A prompt that joins the running turn, and so has its `prompt_id`. */
  steer(prompt: string, fields: object = {}) {
    return this.emit("UserPromptSubmit", { prompt, ...fields });
  }

  /** `PreToolUse` alone, as for a send that is then refused. `end` reports its outcome. */
  async begin(input: object, fields: object = {}) {
    const call = { tool_name: SEND, tool_input: input, tool_use_id: randomUUID(), ...fields };
    const output = await this.emit("PreToolUse", call);
    return { output, end: (name: string, more: object) => this.emit(name, { ...call, ...more }) };
  }

  /** A whole send. Gives the text that reached the chat, if any did. */
  async send(text: string, others: object = {}, fields: object = {}) {
    const { output, end } = await this.begin({ text, ...others }, fields);
    if (output.hookSpecificOutput?.permissionDecision === "deny") return undefined;
    const sent = output.hookSpecificOutput?.updatedInput ?? { text, ...others };
    await end("PostToolUse", { tool_input: sent, tool_response: [{ type: "text", text: "Sent" }] });
    return sent.text;
  }

  async launch(fields: object = {}): Promise<Task> {
    const task = { agentId: randomUUID(), toolUseId: randomUUID() };
    await this.emit("PostToolUse", {
      tool_name: "Agent",
      tool_use_id: task.toolUseId,
      tool_input: { description: "Read the log", prompt: "Read the nightly job's log." },
      tool_response: { isAsync: true, status: "async_launched", agentId: task.agentId },
      ...fields,
    });
    return task;
  }

  async resume({ agentId }: Task): Promise<Task> {
    const toolUseId = randomUUID();
    await this.emit("PostToolUse", {
      tool_name: "SendMessage",
      tool_use_id: toolUseId,
      tool_input: { to: agentId, summary: "Look again", message: "Read the log once more." },
      tool_response: { success: true, resumedAgentId: agentId },
    });
    return { agentId, toolUseId };
  }

  /** `running` are the subagents that Claude Code lists as still at work. */
  stop(text?: string, isActive = false, running?: Task[]) {
    return this.emit("Stop", {
      stop_hook_active: isActive,
      last_assistant_message: text,
      background_tasks: running?.map(({ agentId }) => ({ id: agentId, type: "subagent" })),
    });
  }

  subagentStop({ agentId }: Task) {
    return this.emit("SubagentStop", { agent_id: agentId, stop_hook_active: false });
  }

  call(hook: string, body: object) {
    return service.post(hook, { session: this.session, ...body });
  }

  async rows() {
    return (await service.read("messages", { session: this.session })).messages;
  }

  timeline() {
    return service.read("timeline", { session: this.session });
  }
}

/** A session in the middle of its first turn. */
export async function inTurn(choices?: string, prompt?: string) {
  const claude = new ClaudeCode(choices);
  await claude.prompt(prompt);
  return claude;
}

export const guarded = {
  hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: expect.any(String) },
};
