// The round lock as hosts can know it, from their own calls and clocks alone.
import type { Place, World } from "../world/world.ts";

export interface Claim {
  round: string;
  isTakeover: boolean;
  /** The lock was granted at some moment between these two. */
  askedAt: number;
  grantedAt: number;
  /** The earliest that its lease can lapse. */
  safeUntil: number;
  isEnding: boolean;
}

export class Lock {
  readonly #world: World;
  readonly #place: Place;
  readonly #claims: Claim[] = [];
  readonly #cancelled = new Set<string>();

  constructor(world: World, place: Place) {
    this.#world = world;
    this.#place = place;
  }

  /** From the moment that a host asks for a round's cancel, that round may have lost the lock. */
  cancel(round: string): void {
    this.#cancelled.add(round);
  }

  ask(round: string, leaseSeconds: number, isTakeover: boolean): Claim {
    const askedAt = this.#world.clock.now;
    const safeUntil = askedAt + leaseSeconds * 1000;
    const claim = { round, isTakeover, askedAt, grantedAt: Infinity, safeUntil, isEnding: false };
    this.#claims.push(claim);
    return claim;
  }

  granted(claim: Claim): void {
    const { now } = this.#world.clock;
    claim.grantedAt = now;
    const unended = this.#claims.filter((one) => one.grantedAt <= now && !one.isEnding);
    if (unended.length > 1) {
      this.#world.count("path", claim.isTakeover ? "takeover" : "round starts after a lapse");
    }
    const open = unended.filter((one) => this.isUnbroken(one)).map((one) => one.round);
    if (open.length <= 1) return;
    this.#world.fail("one round is open at a time", `${open.join(" and ")} are.`, this.#place);
  }

  /** Whether the round can not have lapsed, nor have been displaced or cancelled, so far. */
  isUnbroken(claim: Claim): boolean {
    if (this.#cancelled.has(claim.round)) return false;
    const mayDisplace = (other: Claim): boolean =>
      other !== claim && other.isTakeover && other.grantedAt >= claim.askedAt;
    return this.#world.clock.now < claim.safeUntil && !this.#claims.some(mayDisplace);
  }
}
