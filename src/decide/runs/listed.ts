// A result that a round handles: one of a run in the round's `announces`, or of another member of
// that run's group announce.
import { limits } from "../../../schema/constants.ts";
import type { Completion, Round, Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { waitsForChildren } from "./holds.ts";
import { type Result, resultsOf, unsettledOf } from "./runs.ts";

export interface Listed extends Result {
  /** False where another announce of it is still to come, so this round need not tell it. */
  isDue: boolean;
}

/**
 * How many closed results a round reads to look for repeats. The limit is low because each may hold
 * long findings.
 */
const CLOSED_RESULTS_READ = 4;

function listedRuns(draft: Draft, ids: readonly string[]): Run[] {
  return ids.flatMap((id) => draft.find("runs", id) ?? []);
}

/**
 * For each of these runs that is in a group, the id of its latest announce. A round stores them at
 * its start.
 */
export function latestAnnounces(draft: Draft, ids: readonly string[]): Round["startedFor"] {
  return listedRuns(draft, ids)
    .filter(({ group }) => group !== null)
    .flatMap((run) => {
      const latest = draft.recall("completions", run.unsettled.at(-1)?.id);
      return latest ? [{ run: run.id, announceId: latest.announceId }] : [];
    });
}

/**
 * Returns the round's results, up to the size of one answer. Any others stay unsettled, for the
 * outbox or the next round.
 */
export function listedResults(draft: Draft, round: Round): Listed[] {
  const wanted = new Map<string, { length: number; isDue: boolean }>();
  const expanded = new Set<string>();
  for (const run of listedRuns(draft, round.announces)) {
    const isDue = !isOutdated(draft, round, run);
    // A round may list every member of a group. Expand their shared announce only once.
    const key = `${run.groupAnnounceId} ${isDue}`;
    const members = expanded.has(key) ? [] : unsettledMembers(draft, run.groupAnnounceId);
    expanded.add(key);
    for (const { id, length } of [...members, ...run.unsettled]) {
      wanted.set(id, { length, isDue: isDue || (wanted.get(id)?.isDue ?? false) });
    }
  }
  let total = 0;
  const fitting = [...wanted].filter(([, { length }]) => {
    total += length;
    return total <= limits.pageBytes;
  });
  const completions = draft.recallAll(
    "completions",
    fitting.map(([id]) => id),
  );
  return resultsOf(draft, completions).map((result) => {
    const { completion } = result;
    return {
      ...result,
      isDue: wanted.get(completion.id)?.isDue === true && !isWaiting(draft, completion),
    };
  });
}

function unsettledMembers(draft: Draft, announceId: string | null): Run["unsettled"] {
  const members = draft.recall("groupAnnounces", announceId)?.members ?? [];
  return members.flatMap((member) => {
    const run = draft.recall("runs", member.run);
    const isInIt = run?.groupAnnounceId === announceId;
    return isInIt ? run.unsettled.filter(({ id }) => id === member.completion) : [];
  });
}

/**
 * Whether the round was started for one member's early announce, and the whole group's announce has
 * been handed out since. The host will start another round for the group.
 */
function isOutdated(draft: Draft, round: Round, run: Run): boolean {
  const started = round.startedFor.find((one) => one.run === run.id);
  if (!started) return false;
  const unsettled = unsettledOf(draft, run);
  if (unsettled.length === 0) return run.groupAnnounceId !== started.announceId;
  return !unsettled.some(({ announceId }) => announceId === started.announceId);
}

function isWaiting(draft: Draft, completion: Completion): boolean {
  if (completion.state !== "held") return false;
  return completion.groupId !== null || waitsForChildren(draft, completion);
}

/** The results that share these runs' latest announces. */
function fellowMembers(draft: Draft, listed: Run[]): { run: string; completion: string }[] {
  const announceIds = new Set(listed.flatMap(({ groupAnnounceId }) => groupAnnounceId ?? []));
  return draft.recallAll("groupAnnounces", [...announceIds]).flatMap((one) => one.members);
}

/**
 * Whether the round's answer could be about another result than this run's. A closed result counts,
 * since this round's answer may be what closed it. So does one that was dropped or overtaken after
 * its parent had been told of it.
 */
export function hasRival(draft: Draft, round: Round, runId: string | undefined): boolean {
  const listed = listedRuns(draft, round.announces);
  const isWanted = (run: Run): boolean => !run.cancelled && run.replacedBy === null;
  // A completed run with no `latest` completion was overdue, and counts as announced.
  const wasAnnounced = (completion: string | undefined): boolean =>
    draft.recall("completions", completion)?.announcedAt !== null;
  const others = listed.filter((run) => run.id !== runId && run.completed);
  return (
    others.some((run) => isWanted(run) || wasAnnounced(run.latest?.id)) ||
    fellowMembers(draft, listed).some((one) => one.run !== runId && wasAnnounced(one.completion))
  );
}

/** The runs that a round lists, and then the others that share their latest announces. */
function handledRuns(draft: Draft, round: Round): Run[] {
  const listed = listedRuns(draft, round.announces);
  const members = fellowMembers(draft, listed);
  const ids = new Set([...listed.map(({ id }) => id), ...members.map(({ run }) => run)]);
  return draft.recallAll("runs", [...ids]);
}

/**
 * The round's listed results, plus the latest result of each of its runs whose results are all
 * closed.
 */
export function latestResults(draft: Draft, round: Round): Result[] {
  const closed = handledRuns(draft, round)
    .filter(({ unsettled }) => unsettled.length === 0)
    .slice(0, CLOSED_RESULTS_READ)
    .flatMap(({ latest }) => draft.recall("completions", latest?.id) ?? []);
  return [...listedResults(draft, round), ...resultsOf(draft, closed)];
}
