import type { Announce, Verdict } from "../../../schema/announce.ts";
import type { Call } from "../../../schema/call.ts";
import type { Completion } from "../../../schema/state.ts";
import { parseText } from "../../text/clean.ts";
import { keepHidden, withhold } from "../delivery/rows.ts";
import { cleaning } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";
import { requireReplay } from "../refusals.ts";
import { openRound } from "../turns/lock.ts";
import { announceOf, view } from "./announces.ts";
import { addCompletion, dropResult, dropUnwanted } from "./completions.ts";
import { clearDeadline, completeOverdue } from "./deadlines.ts";
import { endPauses, hasUnfinishedChildren, settleChildren } from "./family.ts";
import { leaveGroup } from "./groups.ts";
import { announceEarly, handOut } from "./hand-out.ts";
import { batchesOf, fitsOnHold, type Hold, heldCompletions, holdOn } from "./holds.ts";
import { describe, expectedRun, resultOf, unsettledOf, wasSpawned } from "./runs.ts";
import { startRun } from "./spawn.ts";
import { moveWithVerdict } from "./states.ts";
import { isAtOrAfter } from "./telling.ts";
import { whyUnwanted } from "./verdict.ts";

type AnnounceCall = Call<"completion-announce">;

// Most holds end long before their limit, so a host that polls is told to ask again this soon.
const POLL_SECONDS = 5;

export function completionAnnounce(draft: Draft, call: AnnounceCall): Announce {
  if (expectedRun(draft, call.body.run).erasedSpawn !== null) return erased(draft, call);
  const id = JSON.stringify([call.body.run, call.body.completion ?? null]);
  const known = draft.find("completions", id);
  if (known?.state === "settled") return alreadyAnnounced(draft, known, call);
  if (known) requireReplay(known, call, "run and completion");
  const completion = known ?? takeIn(draft, id, call);

  const result = resultOf(draft, completion);
  const unwanted = result && whyUnwanted(result);
  if (unwanted && unwanted !== completion.verdict.reason) {
    return announceOf(draft, dropResult(draft, completion, unwanted), false);
  }
  if (completion.state !== "held") return announceOf(draft, completion, true);
  return holdOrHandOut(draft, completion, call, known !== undefined);
}

/** Records a new completion, and applies all that follows from its run having ended. */
function takeIn(draft: Draft, id: string, { body, policy, fingerprint }: AnnounceCall): Completion {
  const { status, endedAt = null, completion: name = null } = body;
  const round = openRound(draft);
  const isListed = round?.announces.includes(body.run);
  const known = draft.find("runs", body.run) ?? startRun(draft, body);
  // Take the open round's origin only if that round lists the run. Otherwise it may be for another
  // chat.
  const origin = known.origin ?? (isListed ? round?.origin : null);
  const description = wasSpawned(known) ? null : describe(body, { ...known, origin });
  const { text: findings, hidden } = parseText(body.findings, cleaning(policy));
  const overtakes = unsettledOf(draft, known).some(({ announcedAt }) => announcedAt !== null);
  // A success that was delayed on its way here does not undo a failure that followed it.
  const isOutOfOrder = endedAt !== null && !isAtOrAfter(endedAt, known.endedAt ?? 0);

  const completion = addCompletion(draft, { ...known, ...description }, policy, {
    id,
    completion: name,
    fingerprint,
    status,
    findings,
    endedAt,
    description,
    isPause: hasUnfinishedChildren(draft, known),
    // A child's result goes to its parent run and not to the user, so it never waits for a round.
    heldBy: round && !isListed && known.parent === null ? round.id : null,
  });
  const run = draft.change("runs", known, {
    ...description,
    completed: true,
    endedAt,
    latest: { id, seq: draft.session.lastSeq, at: draft.now, overtakes },
    lastSuccess: status === "ok" && !isOutOfOrder ? completion.entry : known.lastSuccess,
  });
  keepHidden(draft, hidden, { to: run.parent === null ? run.origin : null, round: null });
  clearDeadline(draft, run);
  if (!completion.isPause) leaveGroup(draft, run);
  endPauses(draft, run, completion);
  dropUnwanted(draft, draft.recall("runs", run.id) ?? run);
  if (status === "ok") settleChildren(draft, run, completion);
  return completion;
}

function holdOrHandOut(
  draft: Draft,
  completion: Completion,
  { body, policy }: AnnounceCall,
  isRepeat: boolean,
): Announce {
  // Check deadlines here too. A host may never call the outbox, and a member that has died must not
  // block its group.
  if (completion.groupId !== null) completeOverdue(draft, policy);
  const held = heldCompletions(draft);
  const batch =
    batchesOf(draft, held).find((one) => one.some(({ id }) => id === completion.id)) ?? [];
  const hold = isRepeat || fitsOnHold(held) ? holdOn(draft, batch) : undefined;
  const mayWaitForRound = body.canHold && !openRound(draft)?.announces.includes(body.run);

  if (!hold || (hold.reason === "round-open" && !mayWaitForRound)) {
    const handedOut = handOut(draft, batch);
    const own = handedOut.find(({ id }) => id === completion.id);
    // A group too large for one announce leaves its last members held.
    if (!own && !isRepeat)
      moveWithVerdict(draft, completion, { action: "hold", reason: "group-open" });
    return announceOf(draft, own ?? handedOut[0] ?? completion, false);
  }
  if (completion.verdict.action === "announce") return announceOf(draft, completion, true);
  if (!body.canHold) return announceOf(draft, announceEarly(draft, completion), false);
  if (!isRepeat) moveWithVerdict(draft, completion, { action: "hold", reason: hold.reason });
  return holding(draft, completion, hold, isRepeat);
}

function holding(draft: Draft, completion: Completion, hold: Hold, replayed: boolean): Announce {
  const verdict: Verdict = { action: "hold", reason: hold.reason, evidence: [] };
  const retryAfterSeconds = Math.min(POLL_SECONDS, Math.ceil((hold.until - draft.now) / 1000));
  return { ...view(draft, completion, verdict, replayed), retryAfterSeconds };
}

/** The run was at work when its chat was erased, so nothing of this call is stored. */
function erased(draft: Draft, { body: { run, completion } }: AnnounceCall): Announce {
  const verdict: Verdict = { action: "skip", reason: "cancelled", evidence: [] };
  return { id: draft.newId("a"), run, runs: [run], completion, ...verdict, replayed: false };
}

function alreadyAnnounced(draft: Draft, settled: Completion, call: AnnounceCall): Announce {
  if (call.fingerprint !== settled.fingerprint) keepLateFindings(draft, settled, call);
  const verdict: Verdict = {
    action: "skip",
    reason: "already-announced",
    evidence: settled.restsOn,
  };
  return view(draft, settled, verdict, true);
}

/**
 * Keeps different findings that arrive under a settled key. A host that resumes a run without a new
 * `completion` id may bring real news this way.
 */
function keepLateFindings(draft: Draft, settled: Completion, call: AnnounceCall): void {
  const id = `late-${settled.entry}-${call.fingerprint}`;
  const { text } = parseText(call.body.findings, cleaning(call.policy));
  if (text === "" || text === settled.findings || draft.find("withheld", id)) return;
  const run = resultOf(draft, settled)?.run;
  const to = run?.parent === null ? run.origin : null;
  withhold(draft, { id, to, text, reason: "late-findings", round: null });
}
