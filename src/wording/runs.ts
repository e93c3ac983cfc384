// The words for a subagent's start, its end, and each decision on its result.
import type { CompletionEntry, DecisionEntry, RunEntry } from "../../schema/timeline.ts";
import { doubtsAbout } from "./grounds.ts";
import type { Lookup } from "./lookup.ts";
import {
  dismissalNotes,
  type EntryNote,
  notes,
  othersThan,
  type Phrase,
  warning,
} from "./phrase.ts";
import { type Explanation, explain } from "./reasons.ts";

/** Under these rules the replies hold the findings word for word, so nothing was left to judge. */
const WORD_FOR_WORD: (string | undefined)[] = ["every-sentence-found", "same-text"];

const REPEATS = ["a second time", "a third time", "a fourth time"];

const STILL_OWED: Partial<Record<CompletionEntry["state"], EntryNote>> = {
  held: { text: "Its announce is on hold." },
  announced: { text: "The parent was prompted, and no round has reported dealing with it." },
  abandoned: warning("It was given up on, so the user may not have this result."),
};

function groupNote(run: RunEntry, lookup: Lookup): Phrase | undefined {
  const members = lookup.groupOf(run);
  if (run.group === undefined || members.length === 0) return undefined;
  const others = members.length > 1 ? [", with ", othersThan(run.id, members)] : "";
  return ["It is in the group ", { name: run.group }, others, "."];
}

export function runNotes(run: RunEntry, lookup: Lookup): EntryNote[] {
  const { parent, replaces, replacedBy, deadlineAt } = run;
  return notes(
    replaces && ["It is a retry of ", { run: replaces }, "."],
    groupNote(run, lookup),
    parent && ["It works for ", { run: parent }, ", which gets its result in place of the user."],
    replacedBy && ["It was later retried as ", { run: replacedBy }, "."],
    deadlineAt && ["Its deadline is ", { time: deadlineAt }, "."],
    run.cancelled && "It was later cancelled.",
  );
}

export function completionNotes(completion: CompletionEntry): EntryNote[] {
  const { overdue, deadlineAt, state } = completion;
  const owed = STILL_OWED[state];
  const when = deadlineAt ? [" of ", { time: deadlineAt }] : [];
  return [
    ...notes(
      overdue && ["It had not reported by its deadline", when, ", so it was taken as timed out."],
    ),
    ...(owed ? [owed] : []),
    ...dismissalNotes(completion),
  ];
}

/** How many times this announce had been handed out before. */
function earlierOffers(decision: DecisionEntry, lookup: Lookup): number {
  const isEarlierOffer = ({ id, action, entry }: DecisionEntry): boolean =>
    id === decision.id && action === "announce" && entry < decision.entry;
  if (decision.action !== "announce") return 0;
  return lookup.decisionsOn(decision.completionEntry).filter(isEarlierOffer).length;
}

export function explainDecision(decision: DecisionEntry, lookup: Lookup): Explanation {
  const offers = earlierOffers(decision, lookup);
  if (offers > 0) {
    // Offers may be missing from the count unless the entries reach back to the completion.
    const nth = lookup.completionOf(decision) && REPEATS[offers - 1];
    const why = "No round had dealt with the announce, so the outbox handed it out again.";
    return { label: `Announced ${nth ?? "again"}`, why };
  }
  if (decision.reason === "told" && WORD_FOR_WORD.includes(decision.rule)) {
    return { label: "Result told", why: "The parent's replies gave the user these findings." };
  }
  return explain(decision.reason);
}

export function decisionNotes(decision: DecisionEntry, lookup: Lookup): EntryNote[] {
  const { action, run, evidence } = decision;
  if (action === "skip" || action === "settle") {
    return doubtsAbout(evidence, lookup, "That made the result owed again.");
  }
  const runs = lookup.runsAnnouncedBy(decision);
  const isShared = action === "announce" && runs.length > 1;
  return notes(isShared && ["It shares one announce with ", othersThan(run, runs), "."]);
}

export function isFinal({ action }: DecisionEntry): boolean {
  return action !== "announce" && action !== "hold";
}

/**
 * Returns the completion whose findings can be released from this entry, if any. The offer is shown
 * beside the decision that left them unsent, or beside the completion if that decision is not
 * loaded.
 */
export function findingsOfferedAt(
  entry: DecisionEntry | CompletionEntry,
  lookup: Lookup,
): CompletionEntry | undefined {
  const completion = entry.type === "completion" ? entry : lookup.completionOf(entry);
  if (completion?.releaseId === undefined || completion.releasedAs !== undefined) return undefined;
  const closing = lookup
    .decisionsOn(completion.entry)
    .find((one) => one.entry === completion.closedBy);
  return (closing ?? completion) === entry ? completion : undefined;
}
