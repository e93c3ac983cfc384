import type { EventOf, HookOutput } from "../../../schema/claude-code.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import { clean } from "../../text/clean.ts";
import { routeTo } from "./chats.ts";
import { stringAt, valueAt } from "./fields.ts";
import { roundOf } from "./rounds.ts";
import { type ClaudeSession, policy } from "./session.ts";
import { duplicateSend, emptySend } from "./wording.ts";

type SendEvent = EventOf<"PreToolUse">;

export async function onSend(session: ClaudeSession, event: SendEvent): Promise<HookOutput> {
  const { textField } = session.query;
  const text = stringAt(event.tool_input, textField) ?? "";
  const visible = clean(text, { silentTokens: session.silentTokens, messageTags: false });
  const answer = await judge(session, event, text, text !== "" && visible === "");
  if (answer?.reason === "duplicate") return duplicateSend;

  // A send that could not be judged goes out, though still without its hidden sections.
  const cleaned = answer ? (answer.text ?? "") : visible;
  if (cleaned === text) return {};
  if (cleaned === "") return emptySend;
  const updatedInput = { ...event.tool_input, [textField]: cleaned };
  return { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } };
}

async function judge(
  session: ClaudeSession,
  event: SendEvent,
  text: string,
  isSilent: boolean,
): Promise<Answer<"messages"> | undefined> {
  const { textField, chatField } = session.query;
  const chat = chatField === undefined ? undefined : chatIn(event, chatField);
  const others = Object.entries(event.tool_input).filter(
    ([name]) => !(name === textField && text !== "") && !(name === chatField && chat),
  );
  return session.call("messages", {
    id: event.tool_use_id,
    round: await roundOfSend(session, event),
    to: routeTo(session, chat),
    text,
    // Pass the tool's other arguments as hashes in `files`, so that a repeat has to match in all of
    // them: any one may be an attachment or a thread. Leave them out for a silent text. That send
    // is denied, but with files the service would record it as on its way.
    files: isSilent ? [] : await Promise.all(others.map(fingerprint)),
    policy,
  });
}

function chatIn(event: SendEvent, chatField: string): string | undefined {
  const chat = valueAt(event.tool_input, chatField);
  return typeof chat === "string" || typeof chat === "number" ? String(chat) : undefined;
}

/**
 * The round that a send belongs to. A subagent's events carry its parent's `prompt_id`, but it gets
 * its own round, so that its messages are not taken for the parent's.
 */
async function roundOfSend(session: ClaudeSession, event: SendEvent): Promise<string> {
  // With no `prompt_id`, two turns cannot be told apart, so no send is taken for a repeat.
  if (event.prompt_id === undefined) return event.tool_use_id;
  if (event.agent_id !== undefined) return `${event.prompt_id}:${event.agent_id}`;
  return (await roundOf(session, event.prompt_id)).id;
}

/** Hashes an argument. The value itself is not stored, since it may be a whole file or a secret. */
async function fingerprint([name, value]: [string, unknown]): Promise<string> {
  const json = new TextEncoder().encode(JSON.stringify(value));
  const digest = new DataView(await crypto.subtle.digest("SHA-256", json));
  return `${name}#${digest.getBigUint64(0).toString(16)}`;
}
