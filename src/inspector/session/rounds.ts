import type { Entry, RoundOutcome } from "../../../schema/timeline.ts";
import { outcomeLabel, roundNotes } from "../../wording/rounds.ts";
import { badge, type DomChild, el, name, type Tone } from "../ui/dom.ts";
import { moment, route } from "../ui/format.ts";
import type { ViewContext } from "./context.ts";
import { cancelView, completionView, decisionView, endingView, runView } from "./events.ts";
import { notesView } from "./grounds.ts";
import { messageView, withheldView } from "./messages.ts";
import type { Stretch } from "./stretches.ts";

const TONES: Partial<Record<RoundOutcome, Tone>> = {
  answered: "good",
  "made-good": "good",
  open: "info",
  sending: "info",
  "in-doubt": "warn",
  withheld: "warn",
  interrupted: "warn",
  unfinished: "warn",
  incomplete: "bad",
  undelivered: "bad",
  unanswered: "bad",
};

/**
 * The id of an entry's element. It uses the entry's number, since the record's own id is a host's
 * text and may hold anything.
 */
export function anchorOf(entry: number): string {
  return `entry-${entry}`;
}

function viewsOf(entry: Entry, context: ViewContext): HTMLElement[] {
  switch (entry.type) {
    case "round":
      return [];
    case "cancel":
      return [cancelView(entry, context)];
    case "message":
      return [messageView(entry, context)];
    case "withheld":
      return [withheldView(entry, context)];
    case "run":
      return [runView(entry, context)];
    case "completion":
      return [completionView(entry, context)];
    case "decision":
      return [decisionView(entry, context)];
    case "ending":
      return endingView(entry, context);
  }
}

function titleOf({ round, entries: [first] }: Stretch): DomChild {
  if (round === undefined) return el("h2", {}, "Outside any round");
  if (first.type !== "round") return el("h2", {}, "Round ", name(round), ", continued");
  const origin = first.origin && el("span", { class: "muted" }, "from ", route(first.origin));
  const rerun = first.earlier.length > 0 && badge("Re-run", "info");
  const outcome = badge(outcomeLabel(first.outcome), TONES[first.outcome]);
  return [el("h2", {}, "Round ", name(round)), outcome, rerun, origin];
}

export function stretchView(stretch: Stretch, context: ViewContext): HTMLElement {
  const items = stretch.entries.flatMap((entry) => {
    const views = viewsOf(entry, context);
    return views.length > 0 ? el("li", { id: anchorOf(entry.entry), tabIndex: -1 }, views) : [];
  });
  const [first] = stretch.entries;
  const notes = first.type === "round" && notesView(roundNotes(first), context);
  const heading = first.type === "round" ? { id: anchorOf(first.entry), tabIndex: -1 } : {};
  return el(
    "section",
    { class: stretch.round === undefined ? "round outside" : "round card", tabIndex: -1 },
    el("header", heading, titleOf(stretch), moment(first.at), notes),
    items.length > 0 && el("ol", {}, items),
  );
}
