import type { RunFields } from "../../../schema/announce.ts";
import type { Call } from "../../../schema/call.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { Round, Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { invalidField, requireReplay } from "../refusals.ts";
import { openRound, stoppedRound } from "../turns/lock.ts";
import { noteSpawn } from "../turns/unanswered.ts";
import { cancelRuns } from "./cancel.ts";
import { dropUnwanted } from "./completions.ts";
import { clearDeadline, overdueId, renewLease, setDeadline } from "./deadlines.ts";
import { adopt, isCancelled } from "./family.ts";
import { joinGroup, leaveGroup } from "./groups.ts";
import { addRun, describe, expectedRun, isAwaited, wasSpawned } from "./runs.ts";

type NewRun = RunFields & { run: string };

export function spawn(draft: Draft, call: Call<"spawn">): Answer<"spawn"> {
  const { body, fingerprint } = call;
  const { deadlineSeconds, leaseSeconds } = body;
  const expected = expectedRun(draft, body.run);
  if (expected.erasedSpawn !== null) {
    const isRenewal = leaseSeconds !== undefined && expected.erasedSpawn === fingerprint;
    if (isRenewal) return { snapshotSeq: 0, ended: "cancelled", replayed: true };
    // The host has used the id again, for a new run.
    draft.change("expectedRuns", expected, { cancelled: false, erasedSpawn: null });
  }

  const known = draft.find("runs", body.run);
  const replayed = known !== undefined && wasSpawned(known);
  if (replayed) requireReplay(known, call, "run");
  // If its completion came first, the run has already been judged without this call.
  else if (known) retire(draft, runToReplace(draft, body), known);
  else if (isOfStoppedRound(draft, body)) cancelRuns(draft, [body.run]);
  let run = known ?? startRun(draft, body, { fingerprint, round: openRound(draft) });

  if (isAwaited(run) && !known && deadlineSeconds) run = setDeadline(draft, run, deadlineSeconds);
  if (isAwaited(run) && leaseSeconds) run = renewLease(draft, run, leaseSeconds);
  const ended = whyEnded(draft, run);
  return { snapshotSeq: run.snapshotSeq, ...(ended && { ended }), replayed };
}

/** Whether this spawn was on its way when its user stopped the round. */
function isOfStoppedRound(draft: Draft, { origin, parent, replaces }: NewRun): boolean {
  const round = stoppedRound(draft);
  if (!round || parent !== undefined || replaces !== undefined) return false;
  return !origin || (round.origin !== null && sameRoute(origin, round.origin));
}

function whyEnded(draft: Draft, run: Run): Answer<"spawn">["ended"] {
  if (run.cancelled) return "cancelled";
  if (run.replacedBy !== null) return "replaced";
  if (!run.completed) return undefined;
  const status = run.latest ? undefined : draft.recall("completions", overdueId(run))?.status;
  if (status === undefined) return "completed";
  return status === "timeout" ? "overdue" : "lapsed";
}

/** Adds a run to its family and its group. `spawned` is absent where its completion came first. */
export function startRun(
  draft: Draft,
  body: NewRun,
  spawned?: { fingerprint: string; round: Round | undefined },
): Run {
  const { fingerprint = null, round } = spawned ?? {};
  const replaced = runToReplace(draft, body);
  const parent = body.parent ?? replaced?.parent ?? null;
  const relative = replaced ?? draft.recall("runs", parent);
  const origin = relative?.origin ?? (parent === null ? round?.origin : null);
  const run = addRun(draft, body.run, {
    ...describe(body, { origin, requesterIsSubagent: parent !== null }),
    ...(replaced && { replaces: replaced.id, place: replaced.place }),
    fingerprint,
    round: round?.id ?? null,
    group: replaced?.group ?? body.group ?? null,
    parent,
  });
  if (parent !== null) adopt(draft, parent, run);
  else if (round) noteSpawn(draft, round, run);

  const isStopped = run.cancelled || (parent !== null && isCancelled(draft, parent));
  if (isStopped) cancelRuns(draft, [run.id]);
  else if (spawned) joinGroup(draft, run);
  retire(draft, replaced, run);
  return draft.recall("runs", run.id) ?? run;
}

/** The run that this one retries. A run of another chat, or an unknown one, is not replaced. */
function runToReplace(draft: Draft, { run, replaces, origin }: NewRun): Run | undefined {
  if (replaces === run) throw invalidField("/replaces", "must name another run than this one");
  const replaced = draft.recall("runs", replaces);
  if (replaced?.replaces === run) throw invalidField("/replaces", "names this run's own retry");
  return origin && replaced?.origin && !sameRoute(origin, replaced.origin) ? undefined : replaced;
}

/** Nobody waits for a replaced run any longer, and its failure is no news. */
function retire(draft: Draft, replaced: Run | undefined, retry: Run): void {
  if (!replaced || replaced.replacedBy !== null) return;
  const run = draft.change("runs", replaced, { replacedBy: retry.id });
  clearDeadline(draft, run);
  leaveGroup(draft, run);
  dropUnwanted(draft, run);
}
