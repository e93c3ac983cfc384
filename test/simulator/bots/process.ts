// A bot's process: the real client, with a clock of its own, and timers that die with it.
import { AsyncLocalStorage } from "node:async_hooks";
import { createHash } from "node:crypto";
import { problemStatus } from "../../../schema/constants.ts";
import { forever } from "../world/clock.ts";
import type { Network } from "../world/network.ts";
import type { World } from "../world/world.ts";

export const TENANT = "acme";
const current = new AsyncLocalStorage<Process | undefined>();

export class Process {
  isDead = false;
  /** Its client has decided something without the service. */
  wasCutOff = false;
  /** What the platform has taken from it, by row, while the service has yet to hear of that. */
  readonly unreported = new Map<string, string>();
  readonly name: string;
  readonly skew: number;
  readonly #world: World;
  readonly #network: Network;
  readonly #onDeath: () => void;
  #cutOffUntil = 0;

  constructor(world: World, network: Network, name: string, onDeath: () => void) {
    this.name = name;
    this.skew = world.random.pick([0, 0, -60_000, 90_000]);
    this.#world = world;
    this.#network = network;
    this.#onDeath = onDeath;
  }

  run<T>(code: () => T): T {
    return current.run(this, code);
  }

  /** Every wait of a process is a moment at which it may be killed. */
  async wait<T>(start: () => Promise<T>): Promise<T> {
    await this.#mayDie();
    const [outcome] = await Promise.allSettled([current.run(undefined, start)]);
    await this.#mayDie();
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  pause(low: number, high: number): Promise<void> {
    return this.wait(() => this.#world.pause(low, high));
  }

  async #mayDie(): Promise<void> {
    if (!this.isDead && this.#world.strikes("bot killed", { tenant: TENANT, session: this.name })) {
      this.isDead = true;
      current.run(undefined, this.#onDeath);
    }
    if (this.isDead) await forever();
  }

  readonly fetch = (url: string, { body, signal }: RequestInit): Promise<Response> =>
    new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      this.wait(() => this.#call(url.split("/").at(-1), JSON.parse(String(body)))).then(
        resolve,
        reject,
      );
    });

  async #call(hook, input): Promise<Response> {
    const world = this.#world;
    const place = { tenant: TENANT, session: input.session };
    if (world.strikes("bot cut off", place)) {
      this.#cutOffUntil = world.clock.now + world.random.pick([2_000, 8_000, 30_000]);
    }
    const isCutOff = world.clock.now < this.#cutOffUntil;
    const outcome = isCutOff ? undefined : await this.#network.send({ place, hook, input });
    if (!outcome) throw new TypeError("fetch failed");
    const isAnswer = "answer" in outcome;
    if (isAnswer && hook === "receipts") this.unreported.delete(input.id);
    const text = async () => JSON.stringify(isAnswer ? outcome.answer : outcome.refusal);
    const status = isAnswer ? 200 : problemStatus[outcome.refusal.code];
    return { ok: isAnswer, status, headers: new Map([["retry-after", null]]), text } as never;
  }
}

/** On top of `takeOverRuntime`, gives each process its clock and its timers. Returns the undo. */
export function scopeRuntimeToProcesses(world: World): () => void {
  const { setTimeout, setInterval, clearInterval } = globalThis;
  const { now } = Date;
  const after = (wake: () => void, delay = 0) => {
    const owner = current.getStore();
    return world.clock.after(Math.ceil(delay), () => owner?.isDead || current.run(owner, wake));
  };
  const every = (wake: () => void, delay: number) => {
    const again = () => {
      cancel = after(again, delay);
      wake();
    };
    let cancel = after(again, delay);
    return () => cancel();
  };
  Date.now = () => world.clock.now + (current.getStore()?.skew ?? 0);
  performance.now = () => world.clock.elapsed;
  Object.assign(globalThis, { setTimeout: after, setInterval: every, clearInterval: clearTimeout });
  Object.assign(crypto, { randomUUID: () => world.random.letters(10) });
  // The real one hashes on another thread, and virtual time would run ahead of it.
  const digest = async (_, data) =>
    Uint8Array.from(createHash("sha256").update(data).digest()).buffer;
  Object.assign(crypto.subtle, { digest });
  return () => {
    Date.now = now;
    Reflect.deleteProperty(performance, "now");
    Object.assign(globalThis, { setTimeout, setInterval, clearInterval });
    Reflect.deleteProperty(crypto, "randomUUID");
    Reflect.deleteProperty(crypto.subtle, "digest");
    current.disable();
  };
}
