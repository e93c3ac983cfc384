import type { Answer } from "../../schema/hooks/index.ts";
import type { Delivery } from "../../schema/message.ts";
import { sameRoute } from "../../schema/routes.ts";
import { Recent } from "./recent.ts";
import type { Id } from "./types.ts";

type Deliveries = Answer<"end-of-turn">["deliveries"];

/**
 * What the client decided by itself, the service may know under another id. The host is only ever
 * shown the first id, so that it can go on telling repeats by id.
 */
export class Aliases {
  readonly #atHost = new Recent<string>();
  readonly #atService = new Recent<string>();

  link(session: Id, hostId: string, serviceId: string): void {
    this.#atHost.set(session, serviceId, hostId);
    this.#atService.set(session, hostId, serviceId);
  }

  /** Pairs deliveries of the same route and text. Returns the service's that have no partner. */
  linkDeliveries(session: Id, ours: Deliveries, theirs: Deliveries): Delivery[] {
    const unpaired = theirs.filter(hasRow);
    for (const { id, to, text } of ours.filter(hasRow)) {
      const index = unpaired.findIndex((row) => row.text === text && sameRoute(row.to, to));
      const [partner] = index < 0 ? [] : unpaired.splice(index, 1);
      if (partner) this.link(session, id, partner.id);
    }
    return unpaired;
  }

  forHost<T extends object>(session: Id, entry: T): T {
    const id = "id" in entry ? this.#atHost.get(session, String(entry.id)) : undefined;
    return id === undefined ? entry : { ...entry, id };
  }

  forService(session: Id, id: Id): Id {
    return this.#atService.get(session, id) ?? id;
  }
}

/** Under `sender: "host"` a delivery is only advice. */
export function hasRow(delivery: Deliveries[number]): delivery is Delivery {
  return "id" in delivery;
}
