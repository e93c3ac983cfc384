// A session's timeline. It is read straight from the database, and waits for no lock.
import type { Query, ReadAnswer } from "../../schema/reads.ts";
import type { RecordMaps, Round, SessionRecord } from "../../schema/state.ts";
import { type Link, standInFor } from "../decide/delivery/stand-ins.ts";
import { Draft } from "../decide/draft.ts";
import { put } from "../decide/state.ts";
import { endedUninterrupted, isAnswered } from "../decide/turns/standing.ts";
import { createJudge } from "../judge/index.ts";
import type { Database } from "../store/database.ts";
import { readReferences } from "../store/references.ts";
import { readRounds, readRowOpenings } from "../store/round-rows.ts";
import { readRoundSends } from "../store/round-sends.ts";
import { readTimelinePage } from "../store/timeline.ts";
import { entriesOf } from "./entries.ts";

export async function readTimeline(
  db: Database,
  key: string,
  query: Query<"timeline">,
  now: number,
): Promise<ReadAnswer<"timeline">> {
  const { session, records, next, previous } = await readTimelinePage(db, key, query);
  if (!session) return { entries: [], total: 0 };
  const [answered, sends] = await Promise.all([
    answeredAmong(db, session, records.rounds, now),
    readRoundSends(db, key, records.rounds),
  ]);
  const troubled = sends.troubled.map(({ id }) => id);
  const references = await readReferences(db, key, records, troubled);
  const rows = new Map([...references.cited, ...records.messages].map((row) => [row.id, row]));
  const rowOf = (id: string): Link | undefined => rows.get(id);
  const entries = entriesOf(records, { session, answered, sends, rowOf, now, ...references });
  const cited = references.cited.map((row) => ({ ...row, madeGoodBy: standInFor(row, rowOf)?.id }));
  const onPage = new Set(records.runs.map(({ id }) => id));
  const citedRuns = [...references.runs.values()]
    .filter(({ id }) => !onPage.has(id))
    .map(({ id, entry, label }) => ({ id, entry, label: label ?? undefined }));
  return {
    entries,
    cited: cited.length > 0 ? cited : undefined,
    citedRuns: citedRuns.length > 0 ? citedRuns : undefined,
    total: session.lastEntry,
    next,
    previous,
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
