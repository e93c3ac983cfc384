import type { Lookups, RecordMaps, SessionAddress, SessionState } from "../../schema/state.ts";
import { addLookups, blankSession, mustRead, noLookups, putAll } from "../decide/state.ts";
import { commit } from "../store/commit.ts";
import { type Database, unavailable } from "../store/database.ts";
import { load, lookUp } from "../store/load.ts";
import type { Batch } from "./batch.ts";
import type { Consultation } from "./consultation.ts";

/**
 * The most times that a batch is decided. Each pass reads the records that the last one asked for,
 * which may name further records, but no such chain is this long.
 */
const PASSES = 32;
/** The most times that a batch starts over because another writer has changed the session. */
const RELOADS = 12;
/** After a long pass or commit, this lets other sessions' calls finish before the next long step. */
const REST_MS = 20;

export async function loadState(
  db: Database,
  { key, tenant }: SessionAddress,
): Promise<SessionState> {
  const { session, records } = await load(db, key);
  return { session: session ?? blankSession(key, tenant, 0), records };
}

/**
 * Decides a batch of calls from the cache, and commits it. That usually takes one trip to the
 * database. If the rules need a record that is not cached, or the commit's fence fails, it reads
 * what is missing and decides again.
 *
 * A batch that changes nothing has no commit, but still reads the session's version. Another object
 * may have taken over this session and written to it, which would make the cache stale.
 *
 * A model is asked only once the database has confirmed all that the questions rest on. So a replay
 * finds its stored answer first, and asks nothing.
 */
export async function transact(
  { db, sleep }: { db: Database; sleep(milliseconds: number): Promise<void> },
  address: SessionAddress,
  cached: SessionState,
  decideOn: (state: SessionState) => Batch,
  consultation?: Consultation,
): Promise<{ batch: Batch; state: SessionState }> {
  let known = cached;
  let reloads = 0;
  for (let pass = 0; pass < PASSES && reloads < RELOADS; pass++) {
    const batch = decideOn(known);
    const { lookups, judging } = batch;
    if (batch.hasLargeCall) await sleep(REST_MS);
    // Read what is missing first, since it may change the questions.
    if (judging.isBehind && !mustRead(lookups)) {
      await judging.catchUp(() => sleep(0));
      continue;
    }
    const { changes, state } = batch.finish();
    const hasQuestions = lookups.questions.size > 0;
    if (changes && !mustRead(lookups) && !hasQuestions) {
      const isStored = await commit(db, known, changes, lookups.assumed);
      if (batch.hasLargeCall) await sleep(REST_MS);
      if (isStored) return { batch, state };
    }

    const found = await lookUp(db, known.session, lookups);
    const isStale = (found.session?.version ?? 0) !== known.session.version;
    const isConfirmed = !isStale && Object.keys(found.records).length === 0;
    if (isConfirmed && !judging.isBehind) {
      if (hasQuestions) await consultation?.ask(lookups.questions);
      else if (!changes) return { batch, state };
    }
    if (isStale) reloads += 1;
    known = isStale ? await loadState(db, address) : withFound(known, lookups, found.records);
  }
  throw unavailable("Another writer keeps changing this session. Try again.");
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
