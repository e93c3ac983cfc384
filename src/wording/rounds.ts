import type { EntryOf, RoundEntry, RoundOutcome } from "../../schema/timeline.ts";
import {
  dismissalNotes,
  type EntryNote,
  listOf,
  notes,
  type Phrase,
  runList,
  warning,
} from "./phrase.ts";

/** A label, and a sentence where neither the label nor the round's `missing` says enough. */
const OUTCOMES: Record<RoundOutcome, [label: string, why?: string]> = {
  open: ["Open", "It is still open: the host has not reported its end."],
  answered: ["Answered"],
  sending: [
    "Still sending",
    "A message has not gone out yet. It waits for its turn, for a retry, or for a host.",
  ],
  incomplete: ["Partly delivered"],
  undelivered: ["Not delivered"],
  "in-doubt": ["Delivery in doubt"],
  "made-good": ["Answered later", "A later message took the place of its own reply."],
  withheld: ["Text withheld"],
  delegated: ["Left to a subagent"],
  unanswered: ["Unanswered"],
  interrupted: ["Interrupted"],
  unfinished: ["Not ended", "The host never reported its end."],
  cancelled: ["Cancelled", "It was cancelled, so nothing more of it is sent."],
  muted: [
    "Muted",
    "Only bots had spoken for several turns. The chat is answered once a person speaks.",
  ],
  silent: ["Stayed silent"],
  "progress-only": [
    "No answer",
    "Nothing that it sent answers its chat. A promise or a note of progress is no answer.",
  ],
  "no-answer": ["No answer"],
};

export function outcomeLabel(outcome: RoundOutcome): string {
  return OUTCOMES[outcome]?.[0] ?? outcome;
}

function missingNotes({ missing }: RoundEntry): EntryNote[] {
  const [failed = [], unknown = [], withheld = []] = ["failed", "unknown", "withheld"].map((kind) =>
    missing.filter((one) => one.kind === kind).map(({ id }) => ({ message: id })),
  );
  const texts = withheld.length === 1 ? "a text that was" : `${withheld.length} texts that were`;
  return [
    ...(failed.length > 0 ? [warning("The user is missing ", listOf(failed), ".")] : []),
    ...(unknown.length > 0 ? [warning("The user may be missing ", listOf(unknown), ".")] : []),
    ...(withheld.length > 0 ? [warning(`A user may be missing ${texts} withheld.`)] : []),
  ];
}

/** The ids are all that is stored of the messages, and a host needs them to run these again. */
function unansweredNotes({ inbound }: RoundEntry): EntryNote[] {
  const ids = listOf(inbound.map((name) => ({ name })));
  const subject = inbound.length === 1 ? "the message " : "the messages ";
  return [
    warning("The user's message has had no answer."),
    ...notes(inbound.length > 0 && ["To answer it, have the host run ", subject, ids, " again."]),
  ];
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
    ...notes(OUTCOMES[round.outcome]?.[1]),
    ...missingNotes(round),
    ...(round.needsAttention ? unansweredNotes(round) : []),
    ...dismissalNotes(round),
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
