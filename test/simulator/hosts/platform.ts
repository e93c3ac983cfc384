// The chat platform: what it does with a message, and what it tells the host.
import type { Route } from "../../../schema/message.ts";
import { excuseBadSend } from "../oracle/facts.ts";
import type { Users } from "../oracle/users.ts";
import type { Place, World } from "../world/world.ts";

export type Fate = "delivered" | "failed" | "unknown" | "retry" | "pending";

export interface Outgoing {
  id: string;
  to: Route;
  text: string;
  round?: string;
  role?: "progress" | "final";
  operation?: "edit" | "reaction";
  edits?: string;
}

export interface Send {
  /** What the platform says of it at present. */
  fate: Fate;
  /** What it will say later, where it is going to change its word. */
  correction?: "delivered" | "failed";
}

export class Platform {
  readonly sends = new Map<string, Send>();
  readonly #world: World;
  readonly #users: Users;
  readonly #place: Required<Place>;
  /** The ids that meet a rate limit at every try. */
  readonly #throttled = new Set<string>();

  constructor(world: World, users: Users, place: Required<Place>) {
    this.#world = world;
    this.#users = users;
    this.#place = place;
  }

  /** Takes each id once, unless it asked for a retry. Only a send that gets receipts is corrected. */
  transmit({ id, to, text, edits }: Outgoing, getsReceipts = true): Send {
    const known = this.sends.get(id);
    if (known) return known;
    if (getsReceipts && this.#isRateLimited(id)) return { fate: "retry" };

    const world = this.#world;
    const facts = this.#users.factsIn(text);
    const fate = this.#fate();
    const mayBounce = getsReceipts && fate === "delivered" && facts.length > 0;
    const bounces = mayBounce && world.strikes("send bounces after its receipt", this.#place);
    const arrives = fate === "delivered" ? !bounces : fate !== "failed" && world.random.chance(0.5);
    const isClearedUp = getsReceipts && fate === "unknown" && world.random.chance(0.5);
    const send: Send = { fate };
    if (bounces || isClearedUp) send.correction = arrives ? "delivered" : "failed";
    this.sends.set(id, send);

    if (arrives) this.#users.receive(this.#place, edits ?? id, to, text);
    if (fate !== "delivered" || bounces) excuseBadSend(facts, id);
    return send;
  }

  /** The service has counted too many retries, and takes the send to have failed. */
  giveUp({ id, text }: Outgoing): void {
    this.sends.set(id, { fate: "failed" });
    excuseBadSend(this.#users.factsIn(text), id);
  }

  #isRateLimited(id: string): boolean {
    if (this.#throttled.has(id)) return true;
    if (!this.#world.strikes("send rate-limited", this.#place)) return false;
    if (this.#world.strikes("rate limit never lifts", this.#place)) this.#throttled.add(id);
    return true;
  }

  #fate(): Fate {
    const world = this.#world;
    if (world.strikes("send failed", this.#place)) return "failed";
    if (world.strikes("send unknown", this.#place)) return "unknown";
    return world.strikes("send never ends", this.#place) ? "pending" : "delivered";
  }
}
