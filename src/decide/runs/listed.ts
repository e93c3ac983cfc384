// The results that a round handles: those of the runs that it lists, and of their groups' announces.
import { limits } from "../../../schema/constants.ts";
import type { Completion, Round, Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { waitsForChildren } from "./holds.ts";
import { type Result, resultsOf, unsettledOf } from "./runs.ts";

export interface Listed extends Result {
  /** False where another announce of it is still to come, so this round need not tell it. */
  isDue: boolean;
}

/** Each may hold long findings, and all are read in one trip. */
const CLOSED_RESULTS_READ = 4;

export function listedRuns(draft: Draft, ids: readonly string[]): Run[] {
  return ids.flatMap((id) => draft.find("runs", id) ?? []);
}

/** What a round remembers at its start: for each listed member of a group, which announce woke it. */
export function latestAnnounces(draft: Draft, ids: readonly string[]): Round["startedFor"] {
  return listedRuns(draft, ids)
    .filter(({ group }) => group !== null)
    .flatMap((run) => {
      const latest = draft.recall("completions", run.unsettled.at(-1)?.id);
      return latest ? [{ run: run.id, announceId: latest.announceId }] : [];
    });
}

/** As many as one answer could carry. The rest stay unsettled, for the outbox or the next round. */
export function listedResults(draft: Draft, round: Round): Listed[] {
  const wanted = new Map<string, { length: number; isDue: boolean }>();
  const expanded = new Set<string>();
  for (const run of listedRuns(draft, round.announces)) {
    const isDue = !isOutdated(draft, round, run);
    // Every member names the same announce, and a round may list them all.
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
 * The round was started for one member's early announce, and the whole group's has been handed out
 * since. The host will start another round for that one.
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

/** The runs that a round lists, and then the others that share their latest announces. */
export function handledRuns(draft: Draft, round: Round): Run[] {
  const listed = listedRuns(draft, round.announces);
  const announceIds = new Set(listed.flatMap(({ groupAnnounceId }) => groupAnnounceId ?? []));
  const members = draft.recallAll("groupAnnounces", [...announceIds]).flatMap((one) => one.members);
  const ids = new Set([...listed.map(({ id }) => id), ...members.map(({ run }) => run)]);
  return draft.recallAll("runs", [...ids]);
}

/** The listed results, with the latest result of each of the round's runs that has none unsettled. */
export function latestResults(draft: Draft, round: Round): Result[] {
  const closed = handledRuns(draft, round)
    .filter(({ unsettled }) => unsettled.length === 0)
    .slice(0, CLOSED_RESULTS_READ)
    .flatMap(({ latest }) => draft.recall("completions", latest?.id) ?? []);
  return [...listedResults(draft, round), ...resultsOf(draft, closed)];
}
