// A session's timeline. It is read straight from the database, and waits for no lock.
import type { Query, ReadAnswer } from "../../schema/reads.ts";
import type { RecordMaps, Round, SessionRecord } from "../../schema/state.ts";
import { Draft } from "../decide/draft.ts";
import { put } from "../decide/state.ts";
import { endedUninterrupted, isAnswered } from "../decide/turns/standing.ts";
import { createJudge } from "../judge/index.ts";
import type { Database } from "../store/database.ts";
import { readReferences } from "../store/references.ts";
import { readRounds, readRowOpenings } from "../store/round-rows.ts";
import { readTimelinePage } from "../store/timeline.ts";
import { entriesOf } from "./entries.ts";

export async function readTimeline(
  db: Database,
  key: string,
  query: Query<"timeline">,
  now: number,
): Promise<ReadAnswer<"timeline">> {
  const { session, records } = await readTimelinePage(db, key, query);
  if (!session) return { entries: [], total: 0 };
  const [answered, { cited, ...references }] = await Promise.all([
    answeredAmong(db, session, records.rounds, now),
    readReferences(db, key, records),
  ]);
  const entries = entriesOf(records, { session, answered, now, ...references });
  const last = query.after + entries.length;
  return {
    entries,
    cited: cited.length > 0 ? cited : undefined,
    total: session.lastEntry,
    next: last < session.lastEntry ? last : undefined,
  };
}

/**
 * Finds which of these rounds are answered. It uses the same rule as `round-start`, so that the
 * timeline and `alreadyAnswered` agree.
 */
async function answeredAmong(
  db: Database,
  session: SessionRecord,
  rounds: Round[],
  now: number,
): Promise<Set<string>> {
  const ended = rounds.filter((round) => endedUninterrupted(round) && round.origin);
  if (ended.length === 0) return new Set();
  const earlier = await readRounds(db, session.key, [
    ...new Set(ended.flatMap((round) => round.earlier)),
  ]);
  const records: RecordMaps = {};
  const all = [...ended, ...earlier];
  for (const round of all) put(records, "rounds", round);
  for (const row of await readRowOpenings(db, session.key, all)) put(records, "messages", row);
  const draft = new Draft({ session, records }, { now, nonce: "", judge: createJudge() });
  return new Set(ended.filter((round) => isAnswered(draft, round)).map(({ id }) => id));
}
