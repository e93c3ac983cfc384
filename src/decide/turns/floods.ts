// Keeps a chat from filling with apologies, or with bots that answer each other.
import { limits } from "../../../schema/constants.ts";
import type { Body } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { sameRoute, userAt } from "../../../schema/routes.ts";
import type { Round } from "../../../schema/state.ts";
import type { Streak } from "../../../schema/tables/sessions.ts";
import { repliesOfRound } from "../delivery/evidence.ts";
import { record } from "../delivery/rows.ts";
import type { Draft } from "../draft.ts";
import type { TurnEnd } from "./turn-end.ts";

/** A session remembers this many chats that are in a streak. Any other starts afresh. */
const STREAKS = 100;

function streakIn(draft: Draft, to: Route): Streak {
  const known = draft.session.streaks.find((streak) => sameRoute(streak.to, to));
  return known ?? { to, botTurns: 0, apology: null };
}

function changeStreak(draft: Draft, before: Streak, fields: Partial<Streak>): void {
  const streak = { ...before, ...fields };
  if (streak.botTurns === before.botTurns && streak.apology === before.apology) return;
  const others = draft.session.streaks.filter((other) => other !== before);
  const isOver = streak.botTurns === 0 && streak.apology === null;
  draft.update({ streaks: isOver ? others : [...others, streak].slice(-STREAKS) });
}

/** Counts a new round towards its chat's run of turns that only bots caused. */
export function isBotLoop(draft: Draft, round: Round, { cause }: Body<"round-start">): boolean {
  if (!round.origin || cause === "notification") return false;
  const streak = streakIn(draft, round.origin);
  if (cause === "bot" && round.tries.length > 0) return false;
  if (cause === "bot" && streak.botTurns >= limits.botTurns) return true;
  changeStreak(draft, streak, { botTurns: cause === "bot" ? streak.botTurns + 1 : 0 });
  return false;
}

/** Sends a failed turn's `errorText`, unless its chat has had one since its last good turn. */
export function apologise(turn: TurnEnd): void {
  const { draft, body, round, policy } = turn;
  const to = userAt(round.origin);
  if (!to || !body.errorText || round.cancelled || policy.sender === "host") return;
  // The user has the whole answer, and must not be told to ask again.
  if (repliesOfRound(turn, round, to).some(({ role }) => role === "final")) return;
  const streak = streakIn(draft, to);
  const earlier = draft.recall("messages", streak.apology);
  if (earlier && earlier.state !== "failed") return;
  const fields = { source: "fallback", role: "progress", rule: "apology" } as const;
  const row = record(draft, { ...fields, to, text: body.errorText, round: round.id });
  draft.note("deliver", "apology");
  turn.deliveries.push(row);
  changeStreak(draft, streak, { apology: row.id });
}

export function noteSuccess(draft: Draft, { origin }: Round): void {
  if (origin) changeStreak(draft, streakIn(draft, origin), { apology: null });
}
