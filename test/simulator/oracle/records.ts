// What the database holds, read without faults while everything else stands still.
import { isDeepStrictEqual } from "node:util";
import { and, eq, gte } from "drizzle-orm";
import { limits } from "../../../schema/constants.ts";
import type { SessionAddress, SessionState } from "../../../schema/state.ts";
import { messages } from "../../../schema/tables/index.ts";
import type { Entry } from "../../../schema/timeline.ts";
import { addressOf } from "../../../src/session/hash.ts";
import { readTimeline } from "../../../src/session/timeline.ts";
import { loadState } from "../../../src/session/transact.ts";
import { connect, type Database } from "../../../src/store/database.ts";
import { faultless, type Storage, variables } from "../world/database.ts";
import type { Place, World } from "../world/world.ts";

export type EntryOf<T extends Entry["type"]> = Extract<Entry, { type: T }>;

export function only<T extends Entry["type"]>(type: T, entries: Entry[]): EntryOf<T>[] {
  return entries.filter((entry): entry is EntryOf<T> => entry.type === type);
}

export class Records {
  readonly #world: World;
  readonly #db: Database;

  constructor(world: World, storage: Storage) {
    this.#world = world;
    this.#db = connect(variables, faultless(storage));
  }

  /** A cache may be behind, since another object may have written. It is never ahead, or wrong. */
  async checkCache(address: SessionAddress, cache: SessionState | undefined): Promise<void> {
    if (!cache) return;
    const cold = await loadState(this.#db, address);
    if (cache.session.version < cold.session.version) return;
    this.#world.count("total", "caches compared");
    const parts = Object.keys({
      ...cache.records,
      ...cold.records,
    }) as (keyof SessionState["records"])[];
    const differing = [
      ...(isDeepStrictEqual(plain(cache.session), plain(cold.session)) ? [] : ["session"]),
      ...parts.filter(
        (at) => !isDeepStrictEqual(plain(cache.records[at]), plain(cold.records[at])),
      ),
    ];
    if (differing.length === 0) return;
    const detail = `Version ${cache.session.version} differs in: ${differing.join(", ")}.`;
    const place = { tenant: address.tenant, session: address.name };
    this.#world.fail("the cache equals a cold load", detail, place);
  }

  /** The whole timeline, as the read route gives it. */
  async timeline(place: Required<Place>): Promise<Entry[]> {
    const { key } = addressOf(place.tenant, place.session);
    const query = { session: place.session, after: 0, limit: 1_000 };
    const { entries, total } = await readTimeline(this.#db, key, query, this.#world.clock.now);
    const seqs = only("message", entries).map((row) => row.seq);
    if (seqs.some((seq, index) => seq !== index + 1)) {
      this.#world.fail("seq has no gaps", `The rows have seq ${seqs.join(", ")}.`, place);
    }
    if (entries.length !== total) {
      const detail = `It breaks off after ${entries.length} of ${total} entries.`;
      this.#world.fail("the timeline has no gaps", detail, place);
    }
    return entries;
  }

  /** The rows that the outbox may have given up on for a time, before a late receipt came. */
  async exhausted({ tenant, session }: Required<Place>): Promise<{ id: string; text: string }[]> {
    const { key } = addressOf(tenant, session);
    const isExhausted = and(eq(messages.sessionKey, key), gte(messages.offers, limits.offers));
    return this.#db
      .select({ id: messages.id, text: messages.text })
      .from(messages)
      .where(isExhausted);
  }
}

/** As JSON has it, where a field that is undefined is one that is absent. */
function plain(value: object = new Map()): unknown {
  return JSON.parse(JSON.stringify(value instanceof Map ? Object.fromEntries(value) : value));
}
