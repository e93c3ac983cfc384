import { OVERVIEW } from "../address.ts";
import { type DomChild, el, name } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";
import { emptyState, loaded } from "../ui/states.ts";
import type { Visit } from "../visit.ts";
import { ConversationView } from "./conversation.ts";
import { History } from "./history.ts";

/**
 * The link back to the list. It steps back in the browser's history where it can, so that the
 * viewer's place in the list is kept.
 */
function backLink({ place: { stepsFromList } }: Visit): HTMLElement {
  function onclick(event: MouseEvent): void {
    if (stepsFromList === undefined || stepsFromList >= history.length) return;
    event.preventDefault();
    history.go(-stepsFromList);
  }
  const label = el("span", { class: "wide-only" }, "Sessions");
  return el("a", { class: "back", href: OVERVIEW, onclick }, icon("back"), label);
}

export function sessionView(visit: Visit, session: string, entry?: number): HTMLElement {
  const timeline = new History(visit.api, session);
  const conversation = new ConversationView(visit, timeline);

  async function load(): Promise<DomChild> {
    const { entries, spot } = visit.place;
    await (entries ? timeline.reopen(entries) : timeline.open(entry));
    if (timeline.entries.length === 0 && entries) await timeline.open();
    if (timeline.entries.length === 0 && timeline.extent.last > 0) {
      return emptyState(
        "These entries have been erased",
        "Their retention ended, or their chat was erased.",
      );
    }
    if (timeline.entries.length === 0) {
      const help = "Names are exact, letter case included. It may also have been erased.";
      return emptyState("This tenant has no session of that name", help);
    }
    conversation.draw();
    // By the next frame the entries are on the page.
    if (!spot) requestAnimationFrame(() => conversation.openAt(entry));
    return conversation.rounds;
  }

  const title = el("h1", { tabIndex: -1 }, name(session));
  return el(
    "div",
    { class: "session" },
    el("header", {}, backLink(visit), title, conversation.pager, conversation.notice),
    loaded("the session", load),
  );
}
