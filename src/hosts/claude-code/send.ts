import type { EventOf, HookOutput } from "../../../schema/claude-code.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { sameRoute } from "../../../schema/routes.ts";
import { parseText } from "../../text/clean.ts";
import { withoutEchoes } from "../../text/echoes.ts";
import { HOST_SENDS } from "../policy.ts";
import { chatIn, type Field, proseIn, withTexts } from "./arguments.ts";
import { routeTo, servesChats } from "./chats.ts";
import { noteStep } from "./display.ts";
import { type PromptRound, roundOf } from "./rounds.ts";
import type { ClaudeSession } from "./session.ts";
import { duplicateSend, emptySend } from "./wording.ts";

type SendEvent = EventOf<"PreToolUse">;

export async function onSend(session: ClaudeSession, event: SendEvent): Promise<HookOutput> {
  const options = { silentTokens: session.silentTokens, messageTags: false };
  const visibleOf = (text: string): string =>
    withoutEchoes(parseText(text, options).text).text.trim();
  const [main, ...others] = proseIn(event.tool_input, session.query);
  const text = main?.text ?? "";
  const visible = visibleOf(text);
  const answer = await judge(session, event, main, text !== "" && visible === "");
  if (answer?.reason === "duplicate") return duplicateSend;

  // A send that could not be judged goes out, though still without its hidden sections.
  const cleaned = answer ? (answer.text ?? "") : visible;
  if (text !== "" && cleaned === "") return emptySend;
  const changes = others.flatMap(({ path, text }) => {
    const shown = visibleOf(text);
    return shown !== text.trim() ? [{ path, text: shown }] : [];
  });
  if (main && cleaned !== text) changes.push({ path: main.path, text: cleaned });
  if (changes.length === 0) return {};
  const updatedInput = withTexts(event.tool_input, changes);
  return { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } };
}

async function judge(
  session: ClaudeSession,
  event: SendEvent,
  main: Field | undefined,
  isSilent: boolean,
): Promise<Answer<"messages"> | undefined> {
  const { prompt_id: promptId, agent_id: agentId, tool_input: input } = event;
  const turn = promptId === undefined ? undefined : await roundOf(session, promptId);
  const origin = turn?.origin ?? routeTo(session);
  const named = chatIn(input, session.query);
  const chat = named && (await servesChats(session, origin)) ? named : undefined;
  // A tool that takes no chat answers the one that is asking.
  const to: Route = chat ? routeTo(session, chat.text) : origin;
  const blanks = [main, chat].flatMap((field) => (field ? [{ ...field, text: "" }] : []));
  const rest = Object.entries(withTexts(input, blanks)).filter(([, value]) => value !== "");
  const answer = await session.call("messages", {
    id: event.tool_use_id,
    round: roundOfSend(event, turn),
    to,
    text: main?.text ?? "",
    // Pass the tool's other arguments as hashes in `files`, so that a repeat has to match in all of
    // them: any one may be an attachment or a thread. Leave them out for a silent text. That send
    // is denied, but with files the service would record it as on its way.
    files: isSilent ? [] : await Promise.all(rest.map(fingerprint)),
    policy: HOST_SENDS,
  });
  if (turn && agentId === undefined) {
    // If the call names a chat and the prompt named none, it may be a message for someone else.
    const isToUser = named === chat && sameRoute(to, origin);
    await noteStep(session, turn, isToUser ? "send" : "work");
  }
  return answer;
}

/**
 * The round that a send belongs to. A subagent's events carry its parent's `prompt_id`, but it gets
 * its own round, so that its messages are not taken for the parent's.
 */
function roundOfSend(event: SendEvent, turn: PromptRound | undefined): string {
  // With no `prompt_id`, two turns cannot be told apart, so no send is taken for a repeat.
  if (!turn) return event.tool_use_id;
  return event.agent_id === undefined ? turn.id : `${event.prompt_id}:${event.agent_id}`;
}

/** Hashes an argument. The value itself is not stored, since it may be a whole file or a secret. */
async function fingerprint([name, value]: [string, unknown]): Promise<string> {
  const json = new TextEncoder().encode(JSON.stringify(value));
  const digest = new DataView(await crypto.subtle.digest("SHA-256", json));
  return `${name}#${digest.getBigUint64(0).toString(16)}`;
}
