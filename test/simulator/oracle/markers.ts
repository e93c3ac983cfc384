// The last word on each marker, once faults have stopped and every host has nothing left to do.
import type { Entry } from "../../../schema/timeline.ts";
import type { World } from "../world/world.ts";
import type { Fact } from "./facts.ts";
import { type EntryOf, only } from "./records.ts";
import { isSameRoute, showRoute } from "./users.ts";

export function checkMarker(world: World, fact: Fact, entries: Entry[]): void {
  const { marker, place, owedAt, received, duty, excuses } = fact;
  if (owedAt.length === 0) world.count("marker", "hidden, and stayed so");
  for (const route of new Set(owedAt)) {
    const owed = owedAt.filter((one) => isSameRoute(one, route)).length;
    const ids = received.filter(({ to }) => isSameRoute(to, route)).map(({ id }) => id);
    const detail = `${marker} was ${duty} ${owed}× at ${showRoute(route)}, and came as [${ids}].`;
    const reasons = [...new Set(excuses.values())].sort().join("; ");
    if (duty === "forbidden" && ids.length > 0) {
      world.fail("nothing cancelled or superseded is told", detail, place);
    } else if (ids.length > owed + excuses.size) {
      world.fail("no marker is delivered twice", `${detail} Excuses: ${reasons || "none"}.`, place);
    } else if (ids.length > owed) {
      world.count("marker", `repeated: ${reasons}`);
    } else if (ids.length === owed) {
      world.count("marker", reasons ? "delivered once, though it might repeat" : "delivered once");
    } else if (duty !== "owed") {
      world.count("marker", `${duty}, and not delivered`);
    } else {
      const listing = listingOf(fact, entries);
      if (listing) world.count("marker", `listed as ${listing}`);
      else world.fail(promiseOf(fact), detail, place);
    }
  }
}

function promiseOf({ inbound, run }: Fact): string {
  if (inbound) return "every inbound message is answered or visibly not";
  return run ? "every run is told or visibly owed" : "every owed marker is delivered or listed";
}

/**
 * Where an operator sees that the user lacks a fact: on the attention list. "Withheld as a
 * duplicate" excuses nothing, since that is just what a wrongly lost reply looks like.
 */
function listingOf(fact: Fact, entries: Entry[]): string | undefined {
  const about = entries.filter((entry) => JSON.stringify(entry).includes(fact.marker));
  const rows = only("message", about);
  const edits = only("message", entries).filter((edit) => rows.some(({ id }) => id === edit.edits));
  const row = [...rows, ...edits].find((one) => isListedFor(fact, one));
  if (row) return row.state;
  if (rows.some((one) => isNeedlessProgress(one, entries))) return "progress, and then answered";

  const kept = only("withheld", about).find(
    ({ reason, needsAttention }) => fact.mayBeWithheld.includes(reason) && needsAttention,
  );
  if (kept) return `withheld, ${kept.reason}`;
  if (only("round", entries).some((round) => isUnanswered(fact, round))) return "unanswered";
  if (leftARun(fact, entries)) return "nothing, since its round left a subagent at work";
  return isAbandoned(fact, entries) ? "abandoned" : undefined;
}

/** A failed row is no excuse where something ought to have followed it: a re-run, or an announce. */
function isListedFor(fact: Fact, { id, state, needsAttention }: EntryOf<"message">): boolean {
  if (!needsAttention || fact.outdatedFailures.includes(id)) return false;
  return state === "unknown" || (fact.inbound !== undefined && fact.isLeftToService === true);
}

/** A progress note that may not have arrived leaves the list once its chat has had a later reply. */
function isNeedlessProgress(note: EntryOf<"message">, entries: Entry[]): boolean {
  const isLater = ({ seq, to }: EntryOf<"message">): boolean =>
    seq > note.seq && isSameRoute(to, note.to);
  return (
    note.role === "progress" && note.state === "unknown" && only("message", entries).some(isLater)
  );
}

function isUnanswered(
  { inbound, owedAt, isLeftToService }: Fact,
  round: EntryOf<"round">,
): boolean {
  const { origin, needsAttention } = round;
  if (!needsAttention || !isLeftToService || !inbound || !origin) return false;
  return round.inbound.includes(inbound) && owedAt.some((route) => isSameRoute(route, origin));
}

/** A spawn names no round, so one for the same chat counts as the work of the round that is open. */
function leftARun({ inbound, isLeftToService }: Fact, entries: Entry[]): boolean {
  const rounds = only("round", entries);
  return only("run", entries).some(({ entry, origin }) => {
    const open = rounds.findLast((round) => round.entry < entry && round.started);
    const isSameChat = open?.origin?.platformId === origin?.platformId;
    const isDead = open?.state === "unfinished";
    return isLeftToService && isSameChat && isDead && open.inbound.includes(inbound ?? "");
  });
}

/** One member stands for all of an announce on the attention list. */
function isAbandoned({ run }: Fact, entries: Entry[]): boolean {
  const abandoned = only("completion", entries).filter(({ state }) => state === "abandoned");
  const decisions = only("decision", entries).filter(({ action }) => action === "abandon");
  const ids = decisions.filter((decision) => decision.run === run).map(({ id }) => id);
  const sharers = decisions.filter(({ id }) => ids.includes(id)).map((decision) => decision.run);
  return (
    abandoned.some((one) => one.run === run) &&
    abandoned.some((one) => one.needsAttention && sharers.includes(one.run))
  );
}

/** What the outbox should have offered, or given up on, by now. */
export function leftOver(entries: Entry[]): Entry | undefined {
  return entries.find(
    (entry) => "state" in entry && ["pending", "held", "announced"].includes(entry.state),
  );
}
