// A round is named after its `prompt_id`. A prompt that arrives in mid-turn comes with the running
// turn's `prompt_id`, so its round is `<prompt_id>/<random>`.
import { limits } from "../../../schema/constants.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { routeTo } from "./chats.ts";
import type { ClaudeSession, StoredRound } from "./session.ts";

/** Nothing waits for this lock, and a turn can work for hours without a send. */
const LEASE_SECONDS = 24 * 3600;

export interface PromptRound {
  id: string;
  origin: Route;
  /** `unseen` where the service missed the turn's prompt, and has had nothing of it since. */
  state: "unseen" | "open" | "ended";
  /** Empty where a notification began the turn. */
  inbound: string[];
  /** The runs whose results it is to tell. */
  announces: string[];
  startedAt?: number;
  lastStep: StoredRound["lastStep"];
}

export type RoundStartFields = Pick<Input<"round-start">, "origin" | "announces">;

/**
 * The latest round of this prompt's turn. It may have ended, because another hook can keep a turn
 * going after its `Stop`. An earlier round of the turn would not do: the latest has answered the
 * same prompts, so the service would withhold all that the earlier one sent as a second answer.
 */
export async function roundOf(session: ClaudeSession, promptId: string): Promise<PromptRound> {
  const round = await session.latestRound(promptId);
  const origin = round?.origin ?? routeTo(session);
  if (!round)
    return { id: promptId, origin, state: "unseen", inbound: [], announces: [], lastStep: null };
  const { id, inbound, announces, at, endSeq, lastStep } = round;
  const state = endSeq === null ? "open" : "ended";
  return { id, origin, state, inbound, announces, startedAt: at, lastStep };
}

/** Names one more round of a turn that already has one. */
export function furtherRound(promptId: string): string {
  return `${promptId}/${crypto.randomUUID()}`;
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
      continues: joined.length > 0,
      leaseSeconds: LEASE_SECONDS,
    });
  const first = await startAs(promptId);
  if (first && !first.replayed) return;
  // This prompt arrived in mid-turn. It needs its own round, because its answer may rightly be the
  // same as the last one. That round replaces the open one, so it takes over its inbound messages
  // too.
  const { state, inbound } = await roundOf(session, promptId);
  await startAs(furtherRound(promptId), state === "open" ? inbound : []);
}
