import { OVERVIEW, searchHref } from "../address.ts";
import { el, fill, form } from "../ui/dom.ts";
import { loaded } from "../ui/states.ts";
import type { Visit } from "../visit.ts";
import { AttentionView } from "./attention.ts";
import { countsView } from "./counts.ts";
import { LONGEST } from "./periods.ts";
import { foundSessionsView, latestSessionsView } from "./sessions.ts";

function heading(title: string, visit: Visit, value = ""): HTMLElement {
  const ariaLabel = "A chat, or part of a session's name";
  const placeholder = "Chat or session";
  const search = form(
    "search",
    (typed) => visit.go(typed("find") ? searchHref(typed("find")) : OVERVIEW),
    el("input", {
      type: "search",
      name: "find",
      value,
      ariaLabel,
      placeholder,
      autocomplete: "off",
    }),
    el("button", { class: "button" }, "Search"),
  );
  search.role = "search";
  return el("header", {}, el("h1", { tabIndex: -1 }, title), search);
}

export function overviewView(visit: Visit): HTMLElement {
  // Ask for one extra day, since a day is 25 hours long when the clocks go back.
  const period = { days: LONGEST.length + 1, utcOffset: -new Date().getTimezoneOffset() };
  const sessions = el("div", {}, latestSessionsView(visit));
  return el(
    "div",
    { class: "overview" },
    heading("Overview", visit),
    // Each session's row shows its open items, so reload the sessions after a dismissal.
    new AttentionView(visit, () => fill(sessions, latestSessionsView(visit))).element,
    loaded("the counts", async () => countsView(await visit.api.stats(period), visit)),
    sessions,
  );
}

export function searchView(visit: Visit, text: string): HTMLElement {
  const results = foundSessionsView(visit, text);
  return el("div", { class: "overview" }, heading("Search", visit, text), results);
}
