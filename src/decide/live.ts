// Chooses the records that a session keeps in memory, which are called live. The choice affects
// only speed: any other record is read when a rule asks for it.
import { bytesOf } from "../../schema/size.ts";
import type {
  Completion,
  RecordMaps,
  Round,
  Run,
  SessionRecord,
  SessionState,
} from "../../schema/state.ts";
import { type Live, liveTables } from "../../schema/tables/sessions.ts";
import { groupIdOf } from "./runs/groups.ts";
import { isAwaited } from "./runs/runs.ts";
import { put, valuesOf } from "./state.ts";

/**
 * Keep the latest two rounds, since one that has just ended still gets receipts while the next
 * runs.
 */
const ROUNDS = 2;
/**
 * Rounds without a `round-start` take no lock, so each chat of a session may have one under way.
 */
const UNENDED_ROUNDS = 64;
const UNENDED_ROUNDS_LENGTH = 100_000;
/**
 * How long to keep a round in memory for its end, or a row for its receipt. There must be a limit,
 * because some hosts never send either.
 */
const EXPECTED_MS = 60_000;
/** A whole group fits, since each run that does not costs its completion two more trips. */
const RUNS = 512;
const RUNS_LENGTH = 400_000;
const ROWS = 128;
const ROWS_LENGTH = 400_000;

function newestFirst<T extends { entry: number }>(records: T[]): T[] {
  return records.sort((a, b) => b.entry - a.entry);
}

/** The leading records that fit within a count and a total length. */
function within<T>(records: T[], count: number, length: number, lengthOf: (one: T) => number): T[] {
  let total = 0;
  return records.slice(0, count).filter((one) => {
    total += lengthOf(one);
    return total <= length;
  });
}

function isRecent(record: { at: number }, session: SessionRecord): boolean {
  return record.at > session.activeAt - EXPECTED_MS;
}

function liveRounds({ session, records }: SessionState): Round[] {
  const rounds = newestFirst(valuesOf(records, "rounds"));
  const recent = rounds.filter((round, index) => index < ROUNDS || round.id === session.lockRound);
  const unended = within(
    rounds.filter((round) => round.endSeq === null && isRecent(round, session)),
    UNENDED_ROUNDS,
    UNENDED_ROUNDS_LENGTH,
    (round) => [...round.inbound, ...round.announces].join().length,
  );
  const earlier = recent.flatMap((round) => [...round.earlier, ...round.later]);
  const ids = new Set([...recent, ...unended].map((round) => round.id).concat(earlier));
  return rounds.filter((round) => ids.has(round.id));
}

function unsettledOf({ records }: SessionState, run: Run): Completion[] {
  return run.unsettled.flatMap(({ id }) => records.completions?.get(id) ?? []);
}

function liveRuns(state: SessionState, rounds: Round[]): Run[] {
  const listed = new Set(rounds.flatMap((round) => round.announces));
  const runs = valuesOf(state.records, "runs").filter(
    (run) => isAwaited(run) || run.unsettled.length > 0 || listed.has(run.id),
  );
  return within(newestFirst(runs), RUNS, RUNS_LENGTH, (run) => {
    const findings = unsettledOf(state, run).map((completion) => completion.findings);
    return [run.label ?? "", run.task ?? "", ...findings].reduce((sum, t) => sum + t.length, 0);
  });
}

export function whatIsLive(state: SessionState): Live {
  const { session, records } = state;
  const rounds = liveRounds(state);
  const runs = liveRuns(state, rounds);
  const held = valuesOf(records, "completions").filter((one) => one.state === "held");
  const completions = [...held, ...runs.flatMap((run) => unsettledOf(state, run))];

  const groups = [...runs.map(groupIdOf), ...held.map(({ groupId }) => groupId)];
  const groupAnnounces = runs.map(({ groupAnnounceId }) => groupAnnounceId);
  const inMemory = (table: "groups" | "groupAnnounces", ids: (string | null)[]): string[] =>
    [...new Set(ids)].filter((id): id is string => id !== null && records[table]?.has(id) === true);

  const rows = newestFirst(valuesOf(records, "messages"));
  const unreceipted = rows.findLast((row) => row.state === "pending" && isRecent(row, session));
  const oldestWanted = Math.min(
    session.snapshotSeq,
    (unreceipted?.seq ?? Infinity) - 1,
    ...rounds.map((round) => round.afterSeq),
    ...runs.map((run) => run.snapshotSeq),
  );
  const wanted = rows.filter((row) => row.seq > Math.max(oldestWanted, session.live.afterSeq));
  const kept = within(
    wanted,
    ROWS,
    ROWS_LENGTH,
    (row) =>
      row.text.length +
      row.files.join().length +
      (row.whole?.length ?? 0) +
      (row.payload === null ? 0 : bytesOf(row.payload)),
  );
  return {
    rounds: rounds.map((round) => round.id),
    runs: runs.map((run) => run.id),
    completions: [...new Set(completions.map((completion) => completion.id))],
    groups: inMemory("groups", groups),
    groupAnnounces: inMemory("groupAnnounces", groupAnnounces),
    // Erasing leaves gaps in `seq`, so the rows cannot just be counted back.
    afterSeq: (kept.at(-1)?.seq ?? session.lastSeq + 1) - 1,
    sentUntil: rows
      .slice(kept.length)
      .reduce((at, row) => Math.max(at, row.sentAt), session.live.sentUntil),
  };
}

/** The state as a cold load would find it. */
export function onlyLive({ session, records }: SessionState): SessionState {
  const kept: RecordMaps = {};
  for (const table of liveTables) {
    for (const id of session.live[table]) {
      const record = records[table]?.get(id);
      if (record) put(kept, table, record);
    }
  }
  for (const row of valuesOf(records, "messages")) {
    if (row.seq > session.live.afterSeq) put(kept, "messages", row);
  }
  return { session, records: kept };
}
