import type { EntryOf, RoundEntry } from "../../schema/timeline.ts";
import type { Lookup } from "./lookup.ts";
import { type EntryNote, listOf, notes, type Phrase, runList, warning } from "./phrase.ts";

/** "No answer" beside a delivered message looks like a mistake, unless it is explained. */
export function sentNoAnswer(round: RoundEntry, lookup: Lookup): EntryNote[] {
  const { id, answered, interrupted, cancelled } = round;
  if (round.state !== "ended" || cancelled) return [];
  const states = lookup.sentIn(id).map(({ state }) => state);
  const allStand = states.every((state) => state === "delivered" || state === "pending");
  if (answered || interrupted || states.length === 0 || !allStand) return [];
  return notes(
    "Nothing that it sent answers its chat. A promise or a note of progress is no answer.",
  );
}

function outcomeOf(round: RoundEntry): EntryNote[] {
  if (round.cancelled) return notes("It was cancelled, so nothing more of it is sent.");
  if (round.state === "open") return notes("It is still open: the host has not reported its end.");
  if (round.state === "ended") return [];
  const unanswered = round.needsAttention ? ", and the user's message has had no reply" : "";
  return [warning(`The host never reported its end${unanswered}.`)];
}

export function roundNotes(round: RoundEntry): EntryNote[] {
  const { earlier, announces } = round;
  const rounds = earlier.length === 1 ? "round " : "rounds ";
  const names = listOf(earlier.map((name) => ({ name })));
  return [
    ...notes(
      earlier.length > 0 && ["It is a re-run: it answers the same message as ", rounds, names, "."],
      announces.length > 0 && ["It was run to pass on the news of ", runList(announces), "."],
    ),
    ...outcomeOf(round),
  ];
}

/** What the host cancelled. */
export function cancelled({ round, runs }: EntryOf<"cancel">): Phrase {
  const parts: Phrase[] = runs.map((run) => ({ run }));
  return listOf(round === undefined ? parts : [["round ", { name: round }], ...parts]);
}

export function cancelNotes({ runs }: EntryOf<"cancel">): EntryNote[] {
  return notes(
    runs.length > 0 && "A cancelled run owes the user nothing, and neither do its own subagents.",
  );
}
