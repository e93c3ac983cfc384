// `Stop` fires after a turn's final text has been shown. `MessageDisplay` fires before, and is the
// one chance to keep a recap of the send tool's message from the user.
import type { EventOf, HookOutput } from "../../../schema/claude-code.ts";
import { limits } from "../../../schema/constants.ts";
import { showsFinalText } from "./chats.ts";
import { type PromptRound, roundOf } from "./rounds.ts";
import type { ClaudeSession } from "./session.ts";

const HIDE: HookOutput = {
  hookSpecificOutput: { hookEventName: "MessageDisplay", displayContent: "" },
};

/** Records what the model last did in a round, if a text that follows could be hidden. */
export async function noteStep(
  session: ClaudeSession,
  round: PromptRound,
  step: "send" | "work",
): Promise<void> {
  // Until a round has sent something, there is nothing to recap.
  const isNews = step !== round.lastStep && (step === "send" || round.lastStep !== null);
  if (!isNews || !showsFinalText(session, round.origin)) return;
  await session.operate("round-step", { round: round.id, step });
}

export async function onOtherTool(
  session: ClaudeSession,
  { prompt_id: promptId }: EventOf<"PreToolUse">,
): Promise<void> {
  if (promptId !== undefined) await noteStep(session, await roundOf(session, promptId), "work");
}

export async function onDisplay(
  session: ClaudeSession,
  { prompt_id: promptId, delta: text, index, final }: EventOf<"MessageDisplay">,
): Promise<HookOutput> {
  if (promptId === undefined || index > 0) return {};
  // The service's own prompts ask for this token, and it is not meant for the user.
  if (final && session.silentTokens.includes(text.trim())) return HIDE;
  const round = await roundOf(session, promptId);
  if (round.state === "ended" || round.lastStep === null) return {};
  // The terminal shows a text line by line, and a line says nothing of those that will follow.
  if (!final || text.length > limits.textLength) {
    await noteStep(session, round, "work");
    return {};
  }
  const answer = await session.operate("screen-text", { round: round.id, text });
  return answer?.isWithheld ? HIDE : {};
}
