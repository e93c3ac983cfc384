import type { Entry } from "../../../schema/timeline.ts";
import { badge, type Child, el, name } from "../ui/dom.ts";
import { moment, route } from "../ui/format.ts";
import type { Context } from "./context.ts";
import { completionView, decisionView, endingView, runView } from "./events.ts";
import type { EntryOf } from "./history.ts";
import { messageView, withheldView } from "./messages.ts";
import type { Stretch } from "./stretches.ts";

/** The id of an entry's element. Its number is used, since its own id is the host's text. */
export function anchorOf({ entry }: Entry): string {
  return `entry-${entry}`;
}

function viewsOf(entry: Entry, context: Context): HTMLElement[] {
  switch (entry.type) {
    case "round":
    case "cancel":
      return [];
    case "message":
      return [messageView(entry)];
    case "withheld":
      return [withheldView(entry, context)];
    case "run":
      return [runView(entry, context)];
    case "completion":
      return [completionView(entry, context)];
    case "decision":
      return [decisionView(entry, context)];
    case "ending":
      return endingView(entry);
  }
}

function statusOf({ state, answered }: EntryOf<"round">): HTMLElement {
  if (state === "open") return badge("Open", "info");
  if (state === "unfinished") return badge("Not ended", "warn");
  return answered ? badge("Answered", "good") : badge("No answer");
}

function titleOf({ round, entries: [first] }: Stretch): Child {
  if (round === undefined) return el("h2", {}, "Outside any round");
  if (first.type !== "round") return el("h2", {}, "Round ", name(round), ", continued");
  const origin = first.origin && el("span", { class: "muted" }, "from ", route(first.origin));
  return [el("h2", {}, "Round ", name(round)), statusOf(first), origin];
}

export function stretchView(stretch: Stretch, context: Context): HTMLElement {
  const items = stretch.entries.flatMap((entry) => {
    const views = viewsOf(entry, context);
    return views.length > 0 ? el("li", { id: anchorOf(entry), tabIndex: -1 }, views) : [];
  });
  return el(
    "section",
    { class: stretch.round === undefined ? "round outside" : "round card", tabIndex: -1 },
    el("header", {}, titleOf(stretch), moment(stretch.entries[0].at)),
    items.length > 0 && el("ol", {}, items),
  );
}
