import type { ReadAnswer } from "../../../schema/reads.ts";
import type { Counts } from "../../../schema/tables/sessions.ts";
import { type Headline, headlines, sumOf } from "../../wording/headlines.ts";
import { explain } from "../../wording/reasons.ts";
import { button, el, fill, name } from "../ui/dom.ts";
import { counted } from "../ui/format.ts";
import type { Visit } from "../visit.ts";
import { chart } from "./chart.ts";
import { bucketsOf, fittingPeriod, PERIODS, type Period } from "./periods.ts";

function tile({ id, label, meaning, count }: Headline): HTMLElement {
  return el(
    "div",
    { class: "tile" },
    el("dt", { class: `swatch ${id}` }, label),
    el("dd", { class: "figure" }, count.toLocaleString()),
    el("dd", { class: "muted small" }, meaning),
  );
}

function reasonRows(counts: Counts, allTime: Counts): HTMLElement[] {
  const byCount = Object.entries(allTime).sort(([, a], [, b]) => b - a);
  return byCount.map(([reason, total]) => {
    const { label, why } = explain(reason);
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, label, el("span", { class: "muted small" }, why)),
      [counts[reason] ?? 0, total].map((count) => el("td", {}, count.toLocaleString())),
    );
  });
}

/** The headline counts, their chart and every reason, for a period that the viewer chooses. */
export function countsView(stats: ReadAnswer<"stats">, visit: Visit): HTMLElement {
  const summary = el("div");
  const table = el("table", { class: "table" });
  const choices = new Map(PERIODS.map((one) => [one, button(one.label, () => choose(one))]));

  function choose(period: Period): void {
    visit.remember({ period: period.label });
    draw(period);
  }

  function draw(period: Period): void {
    for (const [one, choice] of choices) choice.ariaPressed = `${one === period}`;
    const buckets = bucketsOf(stats.hours, period, Date.now());
    const counts = sumOf(buckets);
    fill(
      summary,
      el("dl", { class: "tiles" }, headlines(counts).map(tile)),
      chart(buckets, period),
    );
    const headings = ["Decision", period.label, "All time"].map((text) => el("th", {}, text));
    const rows = reasonRows(counts, stats.counts);
    fill(table, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows));
  }

  const chosen = PERIODS.find(({ label }) => label === visit.place.period);
  draw(chosen ?? fittingPeriod(stats.hours, Date.now()));
  const hasDecisions = Object.keys(stats.counts).length > 0;
  return el(
    "section",
    { class: "card" },
    el(
      "header",
      {},
      el("h2", {}, name(stats.tenant), el("small", {}, counted(stats.sessions, "session"))),
      el("div", { class: "choices", role: "group", ariaLabel: "Period" }, [...choices.values()]),
    ),
    summary,
    hasDecisions && el("details", {}, el("summary", {}, "Every decision, by reason"), table),
  );
}
