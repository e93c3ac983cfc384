import type { EntryOf } from "../../../schema/timeline.ts";
import { listOf, type Note, notes, type Phrase, runList, warning } from "./phrase.ts";

type Round = EntryOf<"round">;

function troubleWith({ state, cancelled, interrupted, needsAttention }: Round): Note[] {
  if (cancelled) return notes("It was cancelled, so nothing more of it is sent.");
  if (interrupted) {
    return [warning("It was interrupted before the model had finished its turn.")];
  }
  if (state === "open") return notes("It is still open: the host has not reported its end.");
  if (state === "ended") return [];
  const unanswered = needsAttention ? ", and the user's message has had no reply" : "";
  return [warning(`The host never reported its end${unanswered}.`)];
}

export function roundNotes(round: Round): Note[] {
  const { earlier, announces } = round;
  const rounds = earlier.length === 1 ? "round " : "rounds ";
  const names = listOf(earlier.map((name) => ({ name })));
  return [
    ...notes(
      earlier.length > 0 && ["It is a re-run: it answers the same message as ", rounds, names, "."],
      announces.length > 0 && ["It was run to pass on the news of ", runList(announces), "."],
    ),
    ...troubleWith(round),
  ];
}

/** What the host cancelled. */
export function cancelled({ round, runs }: EntryOf<"cancel">): Phrase {
  const parts: Phrase[] = runs.map((run) => ({ run }));
  return listOf(round === undefined ? parts : [["round ", { name: round }], ...parts]);
}

export function cancelNotes({ round, runs }: EntryOf<"cancel">): Note[] {
  return notes(
    round !== undefined && "Nothing more of that round is sent.",
    runs.length > 0 && "A cancelled run owes the user nothing, and neither do its own subagents.",
  );
}
