// The words for a subagent's start, its end, and each decision on its result.
import type { CompletionEntry, DecisionEntry, RunEntry } from "../../schema/timeline.ts";
import { doubtsAbout } from "./grounds.ts";
import type { Lookup } from "./lookup.ts";
import { dismissalNotes, type EntryNote, notes, type Phrase, warning } from "./phrase.ts";
import { type Explanation, explain } from "./reasons.ts";

/** Under these rules the replies hold the findings word for word, so nothing was left to judge. */
const WORD_FOR_WORD: (string | undefined)[] = ["every-sentence-found", "same-text"];

const REPEATS = ["a second time", "a third time", "a fourth time"];

const STILL_OWED: Partial<Record<CompletionEntry["state"], EntryNote>> = {
  held: { text: "Its announce is on hold." },
  announced: { text: "The parent was prompted, and no round has reported dealing with it." },
  abandoned: warning("It was given up on, so the user may not have this result."),
};

const ENDINGS: Record<CompletionEntry["status"], string> = {
  ok: "finished",
  error: "failed",
  timeout: "timed out",
  killed: "was killed",
  unknown: "ended",
};

export function runNotes(run: RunEntry): EntryNote[] {
  const { group, parent, replaces, replacedBy, deadlineAt } = run;
  return notes(
    replaces && ["It is a retry of ", { run: replaces }, "."],
    group && !parent && ["It is in the group ", { name: group }, "."],
    parent && ["It works for ", { run: parent }, ", which gets its result in place of the user."],
    replacedBy && ["It was later retried as ", { run: replacedBy }, "."],
    deadlineAt && ["Its deadline is ", { time: deadlineAt }, "."],
    run.cancelled && "It was later cancelled.",
  );
}

/** How a run ended, as words that follow its name. */
export function howItEnded({ status, overdue }: CompletionEntry): string {
  if (!overdue) return ENDINGS[status];
  return status === "timeout" ? "missed its deadline" : "was lost with its host";
}

function whyOverdue({ status, deadlineAt }: CompletionEntry): Phrase {
  if (status !== "timeout") {
    return "Its host stopped renewing its lease, as when a process dies, so it was taken as failed.";
  }
  const when = deadlineAt ? [" of ", { time: deadlineAt }] : [];
  return ["It had not reported by its deadline", when, ", so it was taken as timed out."];
}

export function completionNotes(completion: CompletionEntry): EntryNote[] {
  const owed = STILL_OWED[completion.state];
  return [
    ...notes(completion.overdue && whyOverdue(completion)),
    ...(owed ? [owed] : []),
    ...dismissalNotes(completion),
  ];
}

export function explainDecision(decision: DecisionEntry): Explanation {
  const { offer = 1 } = decision;
  if (offer > 1) {
    const why = "No round had dealt with the announce, so the outbox handed it out again.";
    return { label: `Announced ${REPEATS[offer - 2] ?? "again"}`, why };
  }
  if (decision.reason === "told" && WORD_FOR_WORD.includes(decision.rule)) {
    return { label: "Result told", why: "The parent's replies gave the user these findings." };
  }
  return explain(decision.reason);
}

export function decisionNotes(decision: DecisionEntry, lookup: Lookup): EntryNote[] {
  const { action, results, evidence } = decision;
  if (action === "skip" || action === "settle") {
    return doubtsAbout(evidence, lookup, "That made the result owed again.");
  }
  return notes(results !== undefined && `It is one of ${results} results that share one announce.`);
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
  const place = lookup.isLoaded(completion.closedBy) ? completion.closedBy : completion.entry;
  return entry.entry === place ? completion : undefined;
}
