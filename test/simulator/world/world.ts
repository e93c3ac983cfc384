import { Clock } from "./clock.ts";
import { Random } from "./random.ts";

/** How likely each fault is, each time that it could strike. */
export const faultRates = {
  "call dropped": 0.03,
  "call repeated": 0.06,
  "call overtaken": 0.03,
  "answer dropped": 0.04,
  "host killed": 0.025,
  "model outlasts its lease": 0.05,
  "send failed": 0.06,
  "send unknown": 0.03,
  "send never ends": 0.01,
  "send rate-limited": 0.05,
  "rate limit never lifts": 0.1,
  "send bounces after its receipt": 0.03,
  "receipt late": 0.04,
  "announce ignored": 0.04,
  "announce's round cancelled": 0.06,
  "bot killed": 0.004,
  "bot cut off": 0.004,
  "post is slow": 0.03,
  "post rate-limited": 0.08,
  "post cannot connect": 0.04,
  "post refused": 0.03,
  "post breaks off": 0.03,
  "post hangs": 0.01,
  "object evicted while idle": 0.03,
  "object evicted while busy": 0.015,
  "object replaced": 0.025,
  "read failed": 0.03,
  "commit failed before it applied": 0.02,
  "commit failed after it applied": 0.03,
  "commit applied after it failed": 0.015,
};

export type Fault = keyof typeof faultRates;
export type Tally = Map<string, number>;

export interface Place {
  tenant: string;
  session?: string;
}

export interface Failure {
  check: string;
  detail: string;
  place?: Place;
}

export interface Event extends Partial<Place> {
  at: number;
  what: string;
}

/** No fault strikes after this many milliseconds. */
const STORM = 16_000;

/** What every part of one run shares: chance, time, the faults, and the record of what happened. */
export class World {
  readonly random: Random;
  readonly clock = new Clock();
  readonly trace: Event[] = [];
  readonly tally: Tally;
  failure: Failure | undefined;
  readonly #rates = new Map<string, number>();

  constructor(seed: number, tally: Tally) {
    this.tally = tally;
    this.random = new Random(seed);
    // Each run has its own mix, since a fault that is always on can mask what another would show.
    for (const [fault, rate] of Object.entries(faultRates)) {
      this.#rates.set(fault, rate * this.random.pick([0, 1, 1, 3]));
    }
  }

  get isCalm(): boolean {
    return this.clock.elapsed >= STORM;
  }

  /** Whether a fault strikes here and now. */
  strikes(fault: Fault, place: Partial<Place>): boolean {
    if (this.isCalm || !this.random.chance(this.#rates.get(fault) ?? 0)) return false;
    this.count("fault", fault);
    this.note(place, `FAULT ${fault}`);
    return true;
  }

  count(group: "fault" | "path" | "decision" | "marker" | "group" | "total", name: string): void {
    const key = `${group}: ${name}`;
    this.tally.set(key, (this.tally.get(key) ?? 0) + 1);
  }

  note({ tenant, session }: Partial<Place>, what: string): void {
    this.trace.push({ at: this.clock.elapsed, tenant, session, what });
  }

  /** The first failure ends the run. */
  fail(check: string, detail: string, place?: Place): void {
    this.failure ??= { check, detail, place };
  }

  /** Runs a task beside the others. */
  start(task: Promise<unknown>): void {
    task.catch((error: Error) => this.fail("nothing throws", error.stack ?? String(error)));
  }

  pause(low: number, high: number): Promise<void> {
    return this.clock.sleep(this.random.between(low, high));
  }
}
