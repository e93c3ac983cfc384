// One item of the attention list. A dismissed item keeps its row until the list is next loaded, so
// that no other row slides under the pointer, and the dismissal can be undone.
import type { AttentionItem, AttentionKind } from "../../../schema/attention.ts";
import { changedSince, KINDS, whyListed } from "../../wording/attention.ts";
import { hrefOf } from "../address.ts";
import { badge, el, fill, name, type Tone } from "../ui/dom.ts";
import { moment, route } from "../ui/format.ts";
import type { ListRow } from "../ui/paged-list.ts";
import { action } from "../ui/states.ts";
import type { Visit } from "../visit.ts";

export const TONES: Record<AttentionKind, Tone> = {
  failed: "bad",
  unknown: "warn",
  withheld: "warn",
  abandoned: "bad",
  unanswered: "bad",
};

/** "resolved" is an item that left the list for another cause than this row's button. */
export type RowState = "listed" | "dismissed" | "resolved";

const STATUS: Record<RowState, string> = {
  listed: "",
  dismissed: "Dismissed",
  resolved: "No longer listed",
};

export function itemRow(
  first: AttentionItem,
  visit: Visit,
  onChanged: (state: RowState) => void,
): ListRow {
  const { id, session, entry, to } = first;
  const key = `attention-${entry}-${session}`;
  const link = el("a", { id: key, href: hrefOf({ session, entry }) });
  const status = el("span", { class: "muted small", role: "status" });
  const control = el("button", { type: "button", class: "button" });
  const { run, alert } = action(control);
  const controls = el("div", { class: "action" }, el("div", {}, status, control), alert);
  const element = el("li", {}, link, visit.mayWrite && controls);
  let item = first;
  let state: RowState = "listed";

  function draw(): void {
    const { kind, at } = item;
    element.className = state;
    fill(
      link,
      el("span", { class: "title" }, badge(KINDS[kind].label, TONES[kind]), name(session)),
      el("span", { class: "small" }, whyListed(item)),
      el("span", { class: "muted small" }, to ? route(to) : "No chat", " · ", moment(at)),
    );
    fill(status, STATUS[state]);
    fill(control, state === "dismissed" ? "Undo" : "Dismiss");
    control.disabled = state === "resolved";
  }

  async function toggle(): Promise<void> {
    const undo = state === "dismissed";
    const seen = { session, id, kind: item.kind, at: item.at };
    const { dismissed, listed } = await visit.api.dismiss({ ...seen, undo });
    item = { ...item, ...listed };
    if (listed) state = "listed";
    else state = dismissed ? "dismissed" : "resolved";
    draw();
    if (listed && !undo) fill(alert, changedSince(listed.kind));
    onChanged(state);
  }

  // The second click of a double click would undo the first.
  control.onclick = ({ detail: clicks }) => {
    if (clicks < 2) run(toggle);
  };
  draw();
  return { key, element };
}
