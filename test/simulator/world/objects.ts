// Stands in for the Durable Object namespace: real sessions, which it evicts and replaces.
import type { Call, CallOutcome, Operation } from "../../../schema/call.ts";
import { Refused } from "../../../schema/problem.ts";
import type { SessionAddress } from "../../../schema/state.ts";
import { BrokenInvariant } from "../../../src/decide/assert.ts";
import { type Platform, SessionQueue } from "../../../src/session/session.ts";
import { connect } from "../../../src/store/database.ts";
import type { Records } from "../oracle/records.ts";
import { forever } from "./clock.ts";
import { type Storage, travel, variables } from "./database.ts";
import type { Place, World } from "./world.ts";

/** A cold load costs as much as a call, so only some answers are followed by one. */
const CACHE_CHECKS = 0.05;

interface Instance {
  address: SessionAddress;
  place: Place;
  session: SessionQueue;
  /** The calls in hand, each with the means to break its caller's connection. */
  calls: Map<Call, (error: Error) => void>;
  /** How many of them had arrived since its last request to the database. */
  arrivals: number;
  isEvicted: boolean;
}

export class Objects {
  readonly #world: World;
  readonly #storage: Storage;
  readonly #records: Records;
  readonly #current = new Map<string, Instance>();

  constructor(world: World, storage: Storage, records: Records) {
    this.#world = world;
    this.#storage = storage;
    this.#records = records;
  }

  async call<O extends Operation>(address: SessionAddress, call: Call<O>): Promise<CallOutcome<O>> {
    const instance = this.#instanceAt(address);
    instance.arrivals += 1;
    const outcome = await new Promise<CallOutcome<O>>((resolve, reject) => {
      instance.calls.set(call, reject);
      instance.session.call(call).then(resolve, reject);
    });
    instance.calls.delete(call);
    if (this.#world.random.chance(CACHE_CHECKS)) await this.#checkCache(instance);
    return outcome;
  }

  async checkCaches(): Promise<void> {
    for (const instance of this.#current.values()) await this.#checkCache(instance);
  }

  #checkCache({ address, session }: Instance): Promise<void> {
    return this.#records.checkCache(address, session.cache);
  }

  #instanceAt(address: SessionAddress): Instance {
    const known = this.#current.get(address.key);
    if (known?.calls.size === 0 && this.#world.strikes("object evicted while idle", known.place)) {
      this.#evict(known);
    } else if (known) {
      return known;
    }
    const instance: Instance = {
      address,
      place: { tenant: address.tenant, session: address.name },
      session: new SessionQueue(
        address,
        this.#platform((): Instance => instance),
      ),
      calls: new Map(),
      arrivals: 0,
      isEvicted: false,
    };
    this.#current.set(address.key, instance);
    return instance;
  }

  #evict(instance: Instance): void {
    instance.isEvicted = true;
    this.#current.delete(instance.address.key);
    for (const reject of instance.calls.values()) {
      const retryable = this.#world.random.chance(0.7);
      reject(Object.assign(new Error("The object was reset."), { retryable }));
    }
  }

  #platform(self: () => Instance): Platform {
    const world = this.#world;
    return {
      db: connect(variables, (request) => this.#fetch(self(), request)),
      now: () => world.clock.now,
      nonce: () => world.random.letters(8),
      after(milliseconds, wake) {
        world.count("path", "round waits for the lock");
        return world.clock.after(milliseconds, () => self().isEvicted || wake());
      },
      log: {
        decision: (_address, _hook, { action, reason }) =>
          world.count("decision", `${action} ${reason}`),
        fault(_address, error) {
          if (error instanceof Refused) return;
          const check = error instanceof BrokenInvariant ? "no assertion trips" : "nothing throws";
          world.fail(check, (error as Error).stack ?? String(error), self().place);
        },
      },
    };
  }

  /** An object is lost at the worst moment: with a request to the database on its way. */
  async #fetch(instance: Instance, request: Request): Promise<Response> {
    const world = this.#world;
    const { address, place } = instance;
    if (instance.arrivals > 1) world.count("path", "calls share a trip");
    instance.arrivals = 0;
    const isCurrent = this.#current.get(address.key) === instance;
    let held = 0;
    if (isCurrent && world.strikes("object evicted while busy", place)) {
      this.#evict(instance);
      held = world.random.between(0, 1_000);
    } else if (isCurrent && world.strikes("object replaced", place)) {
      // It does not know, and carries on with its queue and its waiting rounds beside the new one.
      this.#current.delete(address.key);
      held = world.random.between(0, 5_000);
    }
    const response = travel(world, this.#storage, place, request, held);
    await Promise.allSettled([response]);
    return instance.isEvicted ? forever() : response;
  }
}
