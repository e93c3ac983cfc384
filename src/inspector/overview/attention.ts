import type { AttentionItem, AttentionKind } from "../../../schema/attention.ts";
import { explainWithheld } from "../../wording/reasons.ts";
import { hrefOf } from "../address.ts";
import { badge, el, name, type Tone } from "../ui/dom.ts";
import { moment, route } from "../ui/format.ts";
import { type ListRow, pagedList, type ReadRows } from "../ui/paged-list.ts";
import { actionButton, loaded } from "../ui/states.ts";
import type { Visit } from "../visit.ts";

const PAGE = 10;

export const KINDS: Record<AttentionKind, { label: string; tone: Tone; why: string }> = {
  failed: {
    label: "Send failed",
    tone: "bad",
    why: "The host tried to send a reply, and gave up.",
  },
  unknown: { label: "Send in doubt", tone: "warn", why: "A reply may not have arrived." },
  withheld: { label: "Text withheld", tone: "warn", why: "A text was kept from its user." },
  abandoned: {
    label: "Result abandoned",
    tone: "bad",
    why: "A subagent's result was offered three times, and no round dealt with it.",
  },
  unanswered: {
    label: "Unanswered",
    tone: "bad",
    why: "A round took in a user's message, and then neither replied nor ended.",
  },
};

function itemRow(item: AttentionItem, visit: Visit, onDismissed: () => void): ListRow {
  const { id, kind, session, entry, to, reason, at } = item;
  const { label, tone, why } = KINDS[kind];
  const key = `attention-${entry}-${session}`;

  async function dismiss(): Promise<void> {
    await visit.api.dismiss({ session, id, kind });
    const neighbour = element.nextElementSibling ?? element.previousElementSibling;
    (neighbour?.querySelector("a") ?? element.closest<HTMLElement>(".stack"))?.focus();
    element.remove();
    onDismissed();
  }

  const element = el(
    "li",
    {},
    el(
      "a",
      { id: key, href: hrefOf({ session, entry }) },
      el("span", { class: "title" }, badge(label, tone), name(session)),
      el("span", { class: "small" }, reason ? explainWithheld(reason).why : why),
      el("span", { class: "muted small" }, to ? route(to) : "No chat", " · ", moment(at)),
    ),
    visit.mayWrite && actionButton("Dismiss", dismiss),
  );
  return { key, element };
}

export function attentionView(visit: Visit, onDismissed: () => void): HTMLElement {
  const read: ReadRows = async (page) => {
    const { items, next } = await visit.api.attention(page);
    return { rows: items.map((item) => itemRow(item, visit, onDismissed)), next };
  };
  const title = ["Needs attention", el("small", {}, "where a user may be missing something")];
  return el(
    "section",
    { class: "card attention" },
    el("header", {}, el("h2", {}, title)),
    loaded("the attention list", () =>
      pagedList({
        sources: [read],
        pageSize: PAGE,
        shown: visit.place.attention,
        onShown: (attention) => visit.remember({ attention }),
        moreLabel: "Show more items",
        empty: el("p", { class: "all-clear" }, "Nothing needs attention."),
      }),
    ),
  );
}
