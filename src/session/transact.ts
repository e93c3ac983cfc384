import type { Lookups, RecordMaps, SessionAddress, SessionState } from "../../schema/state.ts";
import { addLookups, blankSession, mustRead, noLookups, putAll } from "../decide/state.ts";
import { commit } from "../store/commit.ts";
import { type Database, unavailable } from "../store/database.ts";
import { load, lookUp } from "../store/load.ts";
import type { Batch } from "./batch.ts";

/** Each pass follows references one step further, and no chain of them is this long. */
const PASSES = 32;
/** How often a batch starts over because another writer has moved the session on. */
const RELOADS = 12;

export async function loadState(
  db: Database,
  { key, tenant }: SessionAddress,
): Promise<SessionState> {
  const { session, records } = await load(db, key);
  return { session: session ?? blankSession(key, tenant, 0), records };
}

/**
 * Decides from the cache and commits: one trip. Only where the database knows something that the
 * cache does not is there a read, and the calls are decided again. Calls that change nothing take
 * that read as their one trip, since a replaced object may have written behind this one's back.
 */
export async function transact(
  db: Database,
  address: SessionAddress,
  cached: SessionState,
  decideOn: (state: SessionState) => Batch,
): Promise<{ batch: Batch; state: SessionState }> {
  let known = cached;
  let reloads = 0;
  for (let pass = 0; pass < PASSES && reloads < RELOADS; pass++) {
    const batch = decideOn(known);
    const { lookups } = batch;
    const { changes, state } = batch.finish();
    if (changes && !mustRead(lookups)) {
      const isStored = await commit(db, known, changes, lookups.assumed);
      if (isStored) return { batch, state };
    }

    const found = await lookUp(db, known.session, lookups);
    const isStale = (found.session?.version ?? 0) !== known.session.version;
    const isConfirmed = !isStale && Object.keys(found.records).length === 0;
    if (isConfirmed && !changes) return { batch, state };
    if (isStale) reloads += 1;
    known = isStale ? await loadState(db, address) : withFound(known, lookups, found.records);
  }
  throw unavailable("Another writer keeps changing this session. Repeat the call.");
}

function withFound(
  { session, records, asked }: SessionState,
  lookups: Lookups,
  found: RecordMaps,
): SessionState {
  return {
    session,
    records: putAll(found, records),
    asked: addLookups(asked ?? noLookups(), lookups),
  };
}
