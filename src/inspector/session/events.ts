// Views of the entries that are not texts: subagents, announces, cancels, and a turn's end.
import type { CompletionEntry, DecisionEntry, EntryOf } from "../../../schema/timeline.ts";
import { cautionNotes, unusual } from "../../wording/cautions.ts";
import { cancelled, cancelNotes } from "../../wording/rounds.ts";
import {
  completionNotes,
  decisionNotes,
  explainDecision,
  findingsOfferedAt,
  howItEnded,
  isFinal,
  runNotes,
} from "../../wording/runs.ts";
import { button, type DomChild, el, name, type Tone } from "../ui/dom.ts";
import { clock } from "../ui/format.ts";
import { type IconName, icon } from "../ui/icons.ts";
import type { ViewContext } from "./context.ts";
import {
  entryLink,
  evidenceList,
  messageLink,
  notesView,
  phraseView,
  ruleView,
  runName,
} from "./grounds.ts";
import { adviceView } from "./messages.ts";
import { prose } from "./text.ts";

type EventMark = [icon: IconName, tone: Tone];

const MARKS: Record<DecisionEntry["action"], EventMark> = {
  announce: ["arrow", "plain"],
  skip: ["skip", "good"],
  hold: ["pause", "info"],
  settle: ["check", "plain"],
  abandon: ["alert", "bad"],
};

function event(
  [mark, tone]: EventMark,
  title: DomChild,
  at: string,
  ...details: DomChild[]
): HTMLElement {
  return el(
    "div",
    { class: "event" },
    el("span", { class: `mark ${tone}` }, icon(mark)),
    el("div", {}, el("header", {}, el("span", {}, title), clock(at)), details),
  );
}

function about(title: string, run: string, context: ViewContext): DomChild {
  return [el("strong", {}, title), " ", runName(run, context)];
}

export function runView(run: EntryOf<"run">, context: ViewContext): HTMLElement {
  const title = about(
    run.spawned ? "Subagent started" : "Subagent first reported",
    run.id,
    context,
  );
  const notes = notesView(runNotes(run), context);
  const isNamedByLabel = run.label && !context.lookup.isSharedLabel(run.label);
  const id = isNamedByLabel && el("p", { class: "remark" }, "Its id is ", name(run.id), ".");
  return event(["branch", "plain"], title, run.at, prose(run.task ?? ""), notes, id);
}

function releaseOffer(at: CompletionEntry | DecisionEntry, context: ViewContext): DomChild {
  const { release, lookup } = context;
  const ended = findingsOfferedAt(at, lookup);
  if (!release || ended?.releaseId === undefined) return undefined;
  const { releaseId: id, entry, findings: text, origin: to, cautions } = ended;
  const open = (): void => release({ id, entry, text, files: [], to, cautions });
  return [
    notesView(cautionNotes(unusual(cautions)), context),
    button("Release the findings", open, "link"),
  ];
}

export function completionView(ended: CompletionEntry, context: ViewContext): HTMLElement {
  const { status, releasedAs } = ended;
  return event(
    status === "ok" ? ["flag", "plain"] : ["alert", "bad"],
    about(`Subagent ${howItEnded(ended)}`, ended.run, context),
    ended.at,
    prose(ended.findings),
    notesView(completionNotes(ended), context),
    releaseOffer(ended, context),
    releasedAs !== undefined && [
      el("p", { class: "remark" }, "These findings were released as:"),
      messageLink(releasedAs, context),
    ],
  );
}

/**
 * Links to findings that are outside the loaded entries, since an operator should read them before
 * a release.
 */
function findingsLink(decision: DecisionEntry, context: ViewContext): DomChild {
  const { completionEntry } = decision;
  if (completionEntry === undefined || context.lookup.completionOf(decision)) return undefined;
  const label = el("strong", {}, "Go to the findings");
  return isFinal(decision) && entryLink(completionEntry, context, label);
}

export function decisionView(decision: DecisionEntry, context: ViewContext): HTMLElement {
  const { label, why } = explainDecision(decision);
  const notes = decisionNotes(decision, context.lookup);
  const isUntold = decision.reason === "untold";
  const isTroubled = isUntold || notes.some(({ isWarning }) => isWarning);
  return event(
    isTroubled ? ["alert", "warn"] : MARKS[decision.action],
    about(label, decision.run, context),
    decision.at,
    el("p", {}, why, isUntold && decision.evidence.length > 0 && " This was sent in its place:"),
    evidenceList(decision.evidence, context),
    ruleView(decision.rule),
    notesView(notes, context),
    releaseOffer(decision, context),
    findingsLink(decision, context),
  );
}

export function cancelView(cancel: EntryOf<"cancel">, context: ViewContext): HTMLElement {
  const title = [
    el("strong", {}, "The host cancelled"),
    " ",
    phraseView(cancelled(cancel), context),
  ];
  return event(["cross", "plain"], title, cancel.at, notesView(cancelNotes(cancel), context));
}

/**
 * Shows how a turn ended. Its deliveries and withheld texts have entries of their own, and are not
 * repeated here.
 */
export function endingView(ending: EntryOf<"ending">, { lookup }: ViewContext): HTMLElement[] {
  const { at, nudge, notice } = ending;
  const round = lookup.rounds.get(ending.round);
  const views = ending.advice.map((advice) => adviceView(advice, at));
  const add = (mark: EventMark, title: string, text = "", rule?: string): void => {
    views.push(event(mark, el("strong", {}, title), at, ruleView(rule), prose(text)));
  };
  if (notice) add(["alert", "warn"], "Notice for the agent", notice);
  if (nudge) add(["refresh", "info"], "The model was nudged to run again", nudge, ending.rule);
  else if (round?.interrupted) {
    add(["alert", "warn"], "The turn was interrupted");
  } else if (ending.action === "silent" && !ending.answered && round?.answered === false) {
    add(["dash", "plain"], "The turn ended with no answer to the user");
  }
  return views;
}
