import type { Call } from "../../../schema/call.ts";
import type { Answer, Body } from "../../../schema/hooks/index.ts";
import { sameRoute } from "../../../schema/routes.ts";
import type { Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { invalidField, requireReplay } from "../refusals.ts";
import { openRound } from "../turns/lock.ts";
import { cancelRuns } from "./cancel.ts";
import { dropUnwanted } from "./completions.ts";
import { clearDeadline, setDeadline } from "./deadlines.ts";
import { adopt, isCancelled } from "./family.ts";
import { joinGroup, leaveGroup } from "./groups.ts";
import { addRun, describe, wasSpawned } from "./runs.ts";

export function spawn(draft: Draft, call: Call<"spawn">): Answer<"spawn"> {
  const { body } = call;
  const known = draft.find("runs", body.run);
  if (known && wasSpawned(known)) {
    requireReplay(known, call, "run");
    return { snapshotSeq: known.snapshotSeq, replayed: true };
  }
  const replaced = runToReplace(draft, body);
  // Where its completion came first, the run has already been judged without this call.
  const run = known ?? startRun(draft, call, replaced);
  if (replaced && replaced.replacedBy === null) retire(draft, replaced, run);
  return { snapshotSeq: run.snapshotSeq, replayed: false };
}

/** The run that this one retries. A run of another chat, or an unknown one, is not replaced. */
function runToReplace(draft: Draft, { run, replaces, origin }: Body<"spawn">): Run | undefined {
  if (replaces === run) throw invalidField("/replaces", "must name another run than this one");
  const replaced = draft.recall("runs", replaces);
  if (replaced?.replaces === run) throw invalidField("/replaces", "names this run's own retry");
  return origin && replaced?.origin && !sameRoute(origin, replaced.origin) ? undefined : replaced;
}

function startRun(draft: Draft, { body, fingerprint }: Call<"spawn">, replaced?: Run): Run {
  const round = openRound(draft);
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

  if (run.cancelled || (parent !== null && isCancelled(draft, parent))) {
    cancelRuns(draft, [run.id]);
    return run;
  }
  joinGroup(draft, run);
  if (body.deadlineSeconds !== undefined) setDeadline(draft, run, body.deadlineSeconds);
  return run;
}

/** Nobody waits for a replaced run any longer, and its failure is no news. */
function retire(draft: Draft, replaced: Run, retry: Run): void {
  const run = draft.change("runs", replaced, { replacedBy: retry.id });
  clearDeadline(draft, run);
  leaveGroup(draft, run);
  dropUnwanted(draft, run);
}
