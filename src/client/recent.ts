import type { Id } from "./types.ts";

const ENTRY_OVERHEAD = 100;

/** A map by session and id that forgets what was set longest ago, to stay within a size. */
export class Recent<V> {
  readonly #entries = new Map<string, { value: V; size: number }>();
  readonly #capacity: number;
  #size = 0;

  /** `capacity` counts characters of keys, and those that `set` is told of. */
  constructor(capacity = 2_000_000) {
    this.#capacity = capacity;
  }

  get(session: Id, id: Id): V | undefined {
    return this.#entries.get(keyOf(session, id))?.value;
  }

  set(session: Id, id: Id, value: V, characters = 0): void {
    const key = keyOf(session, id);
    const size = ENTRY_OVERHEAD + key.length + characters;
    this.#remove(key);
    this.#entries.set(key, { value, size });
    this.#size += size;
    for (const oldest of this.#entries.keys()) {
      if (this.#size <= this.#capacity || oldest === key) break;
      this.#remove(oldest);
    }
  }

  delete(session: Id, id: Id): void {
    this.#remove(keyOf(session, id));
  }

  #remove(key: string): void {
    this.#size -= this.#entries.get(key)?.size ?? 0;
    this.#entries.delete(key);
  }
}

function keyOf(session: Id, id: Id): string {
  return JSON.stringify([String(session), String(id)]);
}
