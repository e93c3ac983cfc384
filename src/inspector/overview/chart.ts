import { type Headline, headlines } from "../../wording/headlines.ts";
import { el } from "../ui/dom.ts";
import type { Bucket, Period } from "./periods.ts";

const day = { month: "short", day: "numeric" } as const;
const TICKS = {
  hour: new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" }),
  day: new Intl.DateTimeFormat(undefined, day),
};
const TITLES = {
  hour: new Intl.DateTimeFormat(undefined, { ...day, hour: "numeric", minute: "2-digit" }),
  day: new Intl.DateTimeFormat(undefined, { ...day, weekday: "short" }),
};
const SHORT = new Intl.NumberFormat(undefined, { notation: "compact" });

function totalOf({ counts }: Bucket): number {
  return headlines(counts).reduce((total, { count }) => total + count, 0);
}

/** The top of the chart's scale: a round, even number that is at least `highest`. */
function scaleFor(highest: number): number {
  const half = Math.max(1, highest / 2);
  const step = 10 ** Math.floor(Math.log10(half));
  return 2 * Math.ceil(half / step) * step;
}

function segment({ id, count }: Headline, scale: number): HTMLElement {
  const element = el("span", { class: `segment ${id}` });
  element.style.height = `${(100 * count) / scale}%`;
  return element;
}

/** Shown on hover, and always there for a screen reader. */
function tip(title: string, series: Headline[], position: number): HTMLElement {
  const lines = series.map(({ id, label, count }) =>
    el("span", { class: `swatch ${id}` }, `${label}: ${count.toLocaleString()}`),
  );
  const element = el("span", { class: "tip" }, el("strong", {}, title), lines);
  // Shift the tip left in proportion to its column's position, so that it stays within the chart.
  element.style.translate = `${-100 * position}%`;
  return element;
}

/** The headline counts as stacked columns. */
export function chart(buckets: Bucket[], { unit, tickEvery }: Period): HTMLElement {
  const highest = Math.max(...buckets.map(totalOf));
  const scale = scaleFor(highest);
  const columns = buckets.map((bucket, index) => {
    const series = headlines(bucket.counts).filter(({ count }) => count > 0);
    const hasTick = (buckets.length - 1 - index) % tickEvery === 0;
    return el(
      "li",
      { ariaHidden: `${!series.length}` },
      series.map((one) => segment(one, scale)),
      series.length > 0 &&
        tip(TITLES[unit].format(bucket.start), series, index / (buckets.length - 1)),
      hasTick &&
        el("span", { class: "tick", ariaHidden: "true" }, TICKS[unit].format(bucket.start)),
    );
  });
  const levels = [scale, scale / 2, 0].map((level) => el("span", {}, SHORT.format(level)));
  return el(
    "div",
    { class: "chart" },
    el("div", { class: "levels", ariaHidden: "true" }, levels),
    el("ol", { ariaLabel: `Counts by the ${unit}` }, columns),
    highest === 0 && el("p", { class: "muted" }, "None in this period"),
  );
}
