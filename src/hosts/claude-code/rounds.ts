// A round is named after its `prompt_id`. A prompt that arrives in mid-turn comes with the running
// turn's `prompt_id`, so its round is `<prompt_id>/<random>`.
import { limits } from "../../../schema/constants.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { routeTo } from "./chats.ts";
import type { ClaudeSession } from "./session.ts";

/** Nothing waits for this lock, and a turn can work for hours without a send. */
const LEASE_SECONDS = 24 * 3600;

export interface PromptRound {
  id: string;
  origin: Route;
  isOpen: boolean;
  /** Empty where a notification began the turn. */
  inbound: string[];
  startedAt?: number;
}

export type RoundStartFields = Pick<Input<"round-start">, "origin" | "announces">;

/**
 * The round of this prompt. An open round of another prompt is ignored: its turn never sent `Stop`.
 */
export async function roundOf(session: ClaudeSession, promptId: string): Promise<PromptRound> {
  const open = await session.openRound();
  if (!open || !isRoundOf(promptId, open.id)) {
    return { id: promptId, origin: routeTo(session), isOpen: false, inbound: [] };
  }
  const { id, origin, inbound, at } = open;
  return { id, origin: origin ?? routeTo(session), isOpen: true, inbound, startedAt: at };
}

export function isRoundOf(promptId: string, round: string): boolean {
  return `${round}/`.startsWith(`${promptId}/`);
}

export async function startRound(
  session: ClaudeSession,
  promptId: string,
  start: RoundStartFields,
): Promise<void> {
  const startAs = (
    round: string,
    joined: string[] = [],
  ): Promise<{ replayed: boolean } | undefined> =>
    session.call("round-start", {
      ...start,
      round,
      inbound: start.announces ? [] : [...joined, round].slice(-limits.listLength),
      takeover: true,
      leaseSeconds: LEASE_SECONDS,
    });
  const first = await startAs(promptId);
  if (first && !first.replayed) return;
  // This prompt arrived in mid-turn. It needs its own round, because its answer may rightly be the
  // same as the last one. That round replaces the open one, so it takes over its inbound messages
  // too.
  const { inbound } = await roundOf(session, promptId);
  await startAs(`${promptId}/${crypto.randomUUID()}`, inbound);
}
