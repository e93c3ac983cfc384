// A run is named after its `agentId`. A subagent that is resumed is a new run, since the user may
// have asked again and be owed the very same findings.
import type { EventOf } from "../../../schema/claude-code.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { isChat, servesChats } from "./chats.ts";
import { excerpt, stringAt } from "./fields.ts";
import type { TaskNotification } from "./notification.ts";
import { roundOf } from "./rounds.ts";
import type { ClaudeSession, StoredRun } from "./session.ts";

type ToolResultEvent = EventOf<"PostToolUse">;

interface Launch {
  run: string;
  label?: string;
  task?: string;
}

function resumedRun(agentId: string, toolUseId: string): string {
  return `${agentId}/${toolUseId}`;
}

function launchIn(event: ToolResultEvent): Launch | undefined {
  const { tool_name: tool, tool_input: input, tool_response: response } = event;
  // A subagent that the parent waited for has ended by now, and no notification follows.
  const isRunning = stringAt(response, "status") !== "completed";
  const agentId = stringAt(response, "agentId");
  if (tool === "Agent" && isRunning && agentId) {
    return { run: agentId, label: stringAt(input, "description"), task: stringAt(input, "prompt") };
  }
  const resumedId = stringAt(response, "resumedAgentId");
  if (tool !== "SendMessage" || !resumedId) return undefined;
  const run = resumedRun(resumedId, event.tool_use_id);
  return { run, label: stringAt(input, "summary"), task: stringAt(input, "message") };
}

export async function reportLaunch(session: ClaudeSession, event: ToolResultEvent): Promise<void> {
  const launch = launchIn(event);
  const place = launch && (await placeOf(session, event));
  if (!launch || !place) return;
  const { run, label, task } = launch;
  await session.call("spawn", { run, label: excerpt(label), task: excerpt(task), ...place });
}

/** The runs of one round are a group. A run that a subagent launches has that one as its parent. */
async function placeOf(
  session: ClaudeSession,
  { agent_id: agentId, prompt_id: promptId }: ToolResultEvent,
): Promise<Pick<Input<"spawn">, "origin" | "group" | "parent"> | undefined> {
  if (agentId !== undefined) {
    const parent = await session.latestRun(agentId);
    return parent && { origin: parent.origin, parent: parent.id };
  }
  if (promptId === undefined) return undefined;
  const round = await roundOf(session, promptId);
  return { ...(await owedTo(session, round.origin)), group: round.id };
}

/** `TaskStop` also stops shell commands, which are no runs. */
export async function reportTaskStop(
  session: ClaudeSession,
  event: ToolResultEvent,
): Promise<void> {
  const taskId = stringAt(event.tool_response, "task_id");
  const run = taskId && (await session.latestRun(taskId));
  if (run && !run.completed) await session.call("cancel", { runs: [run.id] });
}

/**
 * Says where a run's result is owed. If the session serves several chats and the prompt named none,
 * no message is expected: the service could not recognise a send to the right chat, and would take
 * it for silence.
 */
export async function owedTo(
  session: ClaudeSession,
  origin: Route,
): Promise<Pick<Input<"spawn">, "origin" | "expectsCompletionMessage">> {
  const expectsCompletionMessage = isChat(session, origin) || !(await servesChats(session, origin));
  return { origin, expectsCompletionMessage };
}

/** Undefined where the subagent's launch was never reported. */
export async function runOf(
  session: ClaudeSession,
  { agentId, toolUseId }: TaskNotification,
): Promise<StoredRun | undefined> {
  const resumed = toolUseId && (await session.run(resumedRun(agentId, toolUseId)));
  return resumed || session.run(agentId);
}
