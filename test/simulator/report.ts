import type { Run } from "./simulate.ts";
import type { Event, Tally } from "./world/world.ts";

const TRACE_LINES = 30;
const LINE_LENGTH = 220;

function lineOf({ at, tenant, session, what }: Event): string {
  const place = [tenant, session].filter(Boolean).join("/");
  return `${(at / 1000).toFixed(3).padStart(8)} ${place.padEnd(12)} ${what}`;
}

export function wholeTrace({ trace }: Run): string {
  return trace.map(lineOf).join("\n");
}

/** The seed, the check, and the last events that bear on it. */
export function failureReport({ seed, only, failure, trace }: Run): string {
  if (!failure) return "";
  const { check, detail, place } = failure;
  const isHere = ({ tenant, session = place?.session }: Event): boolean =>
    !place || (tenant === place.tenant && session === place.session);
  const bearing = about(detail.match(/^\d+/)?.[0], trace.filter(isHere));
  return [
    `Seed ${seed} fails the check that ${check}.`,
    detail,
    ...bearing.slice(-TRACE_LINES).map((event) => lineOf(event).slice(0, LINE_LENGTH)),
    `For the whole trace: npm run simulate -- --seed ${seed}${only ? ` --stories ${only.join(" ")}` : ""}`,
  ].join("\n");
}

/** The events that name a marker, or a round, run or send that is named beside it. */
function about(marker: string | undefined, events: Event[]): Event[] {
  if (!marker) return events;
  const idsOf = ({ what }: Event): string[] => what.match(/\b(round|run|send)\d+/g) ?? [];
  const ids = new Set(events.filter(({ what }) => what.includes(marker)).flatMap(idsOf));
  return events.filter((one) => one.what.includes(marker) || idsOf(one).some((id) => ids.has(id)));
}

export function addTally(into: Tally, from: Tally): void {
  for (const [key, count] of from) into.set(key, (into.get(key) ?? 0) + count);
}

export function tallyReport(tally: Tally): string {
  const keys = [...tally.keys()].sort();
  return keys.map((key) => `${`${tally.get(key)}`.padStart(9)}  ${key}`).join("\n");
}
