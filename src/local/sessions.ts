import type { Call, CallOutcome, Operation } from "../../schema/call.ts";
import type { SessionAddress } from "../../schema/state.ts";
import { type Platform, SessionQueue } from "../session/session.ts";

/** How many idle sessions stay in memory. Any other costs one read on its next call. */
export const SESSIONS_KEPT = 256;
/** A session with long texts holds far more than most, so their `bytes` are limited too. */
const BYTES_KEPT = 8 * 1024 * 1024;
/** Another process on the same file can free a round's lock, and nothing tells this one. */
const LOCK_POLL_MS = 250;

interface Loaded {
  queue: SessionQueue;
  /** Calls that have no answer yet. */
  calls: number;
  /** The size of all its calls since it was loaded, which stands in for the memory that it holds. */
  bytes: number;
}

/** Stands in for the Durable Objects: one queue for each session, in this process's memory. */
export class Sessions {
  readonly #platform: Platform;
  /** The least recently used comes first. */
  readonly #loaded = new Map<string, Loaded>();
  #bytes = 0;

  constructor(platform: Platform) {
    this.#platform = {
      ...platform,
      after: (milliseconds, wake) => platform.after(Math.min(milliseconds, LOCK_POLL_MS), wake),
    };
  }

  get size(): number {
    return this.#loaded.size;
  }

  async call<O extends Operation>(address: SessionAddress, call: Call<O>): Promise<CallOutcome<O>> {
    const session = this.#loaded.get(address.key) ?? {
      queue: new SessionQueue(address, this.#platform),
      calls: 0,
      bytes: 0,
    };
    this.#loaded.delete(address.key);
    this.#loaded.set(address.key, session);
    session.calls += 1;
    session.bytes += call.size;
    this.#bytes += call.size;
    try {
      return await session.queue.call(call);
    } finally {
      session.calls -= 1;
      this.#evict();
    }
  }

  #evict(): void {
    for (const [key, { calls, bytes }] of this.#loaded) {
      if (this.#loaded.size <= SESSIONS_KEPT && this.#bytes <= BYTES_KEPT) return;
      if (calls > 0) continue;
      this.#loaded.delete(key);
      this.#bytes -= bytes;
    }
  }
}
