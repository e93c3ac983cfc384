// The service counts by the hours of the viewer's clock. The chart shows those, or whole days.
import type { ReadAnswer } from "../../../schema/reads.ts";
import type { Counts } from "../../../schema/tables/sessions.ts";
import { sumOf } from "../../wording/headlines.ts";

type Hours = ReadAnswer<"stats">["hours"];

export interface Period {
  label: string;
  unit: "hour" | "day";
  length: number;
  /** How many columns apart the chart's dates are, so that they fit a phone. */
  tickEvery: number;
}

export interface Bucket {
  start: number;
  counts: Counts;
}

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

export const LONGEST: Period = { label: "30 days", unit: "day", length: 30, tickEvery: 9 };
export const PERIODS: Period[] = [
  { label: "24 hours", unit: "hour", length: 24, tickEvery: 9 },
  { label: "7 days", unit: "day", length: 7, tickEvery: 2 },
  LONGEST,
];

/** The start of the hour or day that is `back` before the one that holds `at`. */
function startOf(unit: Period["unit"], at: number, back = 0): number {
  const date = new Date(at);
  if (unit === "hour") {
    const local = at - date.getTimezoneOffset() * MINUTE;
    return at - (local % HOUR) - back * HOUR;
  }
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - back).getTime();
}

/** Every hour or day of the period, oldest first, empty ones too. */
export function bucketsOf(hours: Hours, { unit, length }: Period, now: number): Bucket[] {
  // The viewer's clock may be behind the service's.
  const end = Math.max(now, ...hours.map(({ hour }) => Date.parse(hour)));
  return Array.from({ length }, (_, index) => {
    const start = startOf(unit, end, length - 1 - index);
    const own = hours.filter(({ hour }) => startOf(unit, Date.parse(hour)) === start);
    return { start, counts: sumOf(own) };
  });
}

/** The shortest period that leaves nothing out. */
export function fittingPeriod(hours: Hours, now: number): Period {
  const oldest = Math.min(now, ...hours.map(({ hour }) => Date.parse(hour)));
  return PERIODS.find(({ unit, length }) => startOf(unit, now, length - 1) <= oldest) ?? LONGEST;
}
