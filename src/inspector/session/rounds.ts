import type { Entry, EntryOf } from "../../../schema/timeline.ts";
import { roundNotes, sentNoAnswer } from "../../wording/rounds.ts";
import { badge, type DomChild, el, name } from "../ui/dom.ts";
import { moment, route } from "../ui/format.ts";
import type { ViewContext } from "./context.ts";
import { cancelView, completionView, decisionView, endingView, runView } from "./events.ts";
import { notesView } from "./grounds.ts";
import { messageView, withheldView } from "./messages.ts";
import type { Stretch } from "./stretches.ts";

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

function statusOf({ state, answered, interrupted, cancelled }: EntryOf<"round">): HTMLElement {
  if (cancelled) return badge("Cancelled");
  if (interrupted) return badge("Interrupted", "warn");
  if (state === "open") return badge("Open", "info");
  if (state === "unfinished") return badge("Not ended", "warn");
  return answered ? badge("Answered", "good") : badge("No answer");
}

function titleOf({ round, entries: [first] }: Stretch): DomChild {
  if (round === undefined) return el("h2", {}, "Outside any round");
  if (first.type !== "round") return el("h2", {}, "Round ", name(round), ", continued");
  const origin = first.origin && el("span", { class: "muted" }, "from ", route(first.origin));
  const rerun = first.earlier.length > 0 && badge("Re-run", "info");
  return [el("h2", {}, "Round ", name(round)), statusOf(first), rerun, origin];
}

export function stretchView(stretch: Stretch, context: ViewContext): HTMLElement {
  const items = stretch.entries.flatMap((entry) => {
    const views = viewsOf(entry, context);
    return views.length > 0 ? el("li", { id: anchorOf(entry.entry), tabIndex: -1 }, views) : [];
  });
  const [first] = stretch.entries;
  const notes =
    first.type === "round" &&
    notesView([...roundNotes(first), ...sentNoAnswer(first, context.lookup)], context);
  const heading = first.type === "round" ? { id: anchorOf(first.entry), tabIndex: -1 } : {};
  return el(
    "section",
    { class: stretch.round === undefined ? "round outside" : "round card", tabIndex: -1 },
    el("header", heading, titleOf(stretch), moment(first.at), notes),
    items.length > 0 && el("ol", {}, items),
  );
}
