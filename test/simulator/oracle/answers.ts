// Holds the service to every answer that it gave, even one that was lost on its way.
import type { Announce } from "../../../schema/announce.ts";
import type { Entry } from "../../../schema/timeline.ts";
import { type Exchange, nameOf } from "../world/network.ts";
import type { Place, World } from "../world/world.ts";
import type { Users } from "./users.ts";

/** Some fields of a timeline entry. */
type Claim = { type: Entry["type"] } & Record<string, unknown>;

/** The fields in which a replay shows how things stand now. */
const PRESENT = new Set([
  "ended",
  "replayed",
  "state",
  "error",
  "retryAt",
  "madeGoodBy",
  "inboundState",
  "alreadyAnswered",
  "isOwed",
  "handled",
  "earlierRuns",
  "notices",
  "cancelled",
]);

export class Answers {
  readonly #world: World;
  readonly #users: Users;
  readonly #exchanges: Exchange[] = [];
  readonly #firsts = new Map<string, string>();

  constructor(world: World, users: Users) {
    this.#world = world;
    this.#users = users;
  }

  witness(exchange: Exchange): void {
    const { place, answer } = exchange;
    this.#exchanges.push(exchange);
    for (const fact of this.#users.factsIn(JSON.stringify(answer))) {
      if (fact.place.tenant === place.tenant) continue;
      this.#world.fail("nothing reaches another tenant", `${fact.marker} is in an answer.`, place);
    }
    if ("replayed" in answer && answer.replayed) this.#world.count("path", "replay");
  }

  /** Every answer that a session gave, in order. A tenant's outbox answers for all of its sessions. */
  givenTo({ tenant, session }: Required<Place>): Exchange[] {
    return this.#exchanges.filter(
      ({ place }) => place.tenant === tenant && (place.session ?? session) === session,
    );
  }

  /** Not for a session that was erased, which may forget its answers and reuse their keys. */
  check(place: Required<Place>, entries: Entry[]): void {
    for (const exchange of this.givenTo(place)) {
      if (exchange.place.session === place.session) this.#checkReplay(exchange);
      const missing = claimsOf(exchange, place.session).find((claim) => !holds(entries, claim));
      if (!missing) continue;
      const detail = `${nameOf(exchange)} was answered, but there is no ${JSON.stringify(missing)}.`;
      this.#world.fail("nothing acknowledged is missing", detail, place);
    }
  }

  #checkReplay(exchange: Exchange): void {
    // The others say how things stand now, which changes.
    if (["completion-announce", "receipts", "outbox", "cancel"].includes(exchange.hook)) return;
    const { place } = exchange;
    const key = `${place.tenant} ${place.session} ${nameOf(exchange)}`;
    const isPresent = (field: string): boolean =>
      PRESENT.has(field) || (exchange.hook === "messages" && field === "announces");
    const lasting = JSON.stringify(exchange.answer, (field, value) =>
      isPresent(field) ? undefined : value,
    );
    const first = this.#firsts.get(key) ?? lasting;
    this.#firsts.set(key, first);
    if (first === lasting) return;
    const detail = `${nameOf(exchange)} was answered ${first}, then ${lasting}.`;
    this.#world.fail("a replay gets the first answer", detail, place);
  }
}

function holds(entries: Entry[], claim: Claim): boolean {
  const fields = Object.entries(claim);
  return entries.some((entry: Claim) => fields.every(([field, value]) => entry[field] === value));
}

function rowClaim({ id, seq, text }: { id: unknown; seq?: number; text?: string }): Claim {
  return { type: "message", id, seq, text };
}

function announceClaim({ id, run }: Announce): Claim {
  return { type: "decision", id, run };
}

/** What an answer says is stored in a session. */
function claimsOf({ place, hook, input, answer }: Exchange, session: string): Claim[] {
  if (hook === "outbox") {
    const isHere = (entry: { session: string }): boolean => entry.session === session;
    const { deliveries, announces } = answer;
    return [
      ...deliveries.filter(isHere).map(rowClaim),
      ...announces.filter(isHere).map(announceClaim),
    ];
  }
  if (place.session !== session) return [];
  switch (hook) {
    case "round-start":
      return [{ type: "round", id: input.round, started: true, snapshotSeq: answer.snapshotSeq }];
    case "messages":
      return answer.action === "send"
        ? [rowClaim({ ...answer, id: input.id })]
        : [{ type: "withheld", id: input.id, reason: answer.reason }];
    case "end-of-turn":
      return [
        { type: "ending", round: input.round, attempt: input.attempt, action: answer.action },
        ...(input.sent ?? []).map(({ id, text }): Claim => ({ type: "message", id, text })),
        ...answer.deliveries.flatMap((one) => ("id" in one ? [rowClaim(one)] : [])),
        ...answer.withheld.map(({ id, text }): Claim => ({ type: "withheld", id, text })),
        ...answer.announces.map(announceClaim),
      ];
    case "spawn":
      return [{ type: "run", id: input.run }];
    case "completion-announce":
      return [announceClaim(answer)];
    case "receipts":
      return [{ type: "message", id: input.id }];
    case "cancel":
      return [{ type: "cancel", round: input.round }, ...answer.announces.map(announceClaim)];
    case "release":
      return [rowClaim(answer.delivery), { type: "withheld", releasedAs: answer.delivery.id }];
    case "dismiss":
    case "erase":
      return [];
  }
}
