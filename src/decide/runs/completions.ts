// Takes in the end of a run, whether its host reports it or its deadline passes.

import type { Policy } from "../../../schema/policy.ts";
import { bytesOf } from "../../../schema/size.ts";
import type { Completion, Run } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { groupIdOf } from "./groups.ts";
import { resultsOf, unsettledOf } from "./runs.ts";
import { moveWithVerdict } from "./states.ts";
import { whyUnwanted } from "./verdict.ts";

type Reported = Pick<Completion, "id" | "status" | "findings"> & Partial<Completion>;

/** Every completion begins as `held`. The call that adds it then decides whether it stays so. */
export function addCompletion(
  draft: Draft,
  run: Run,
  policy: Policy,
  fields: Reported,
): Completion {
  const { matcher, evidence, silentTokens } = policy;
  return draft.put("completions", {
    ...draft.enter(),
    run: run.id,
    completion: null,
    fingerprint: "",
    endedAt: null,
    // Store only the first token, since it is the only one that a prompt names.
    policy: { matcher, evidence, silentTokens: silentTokens.slice(0, 1) },
    state: "held",
    announceId: draft.newId("a"),
    heldBy: null,
    offers: 0,
    offeredAt: draft.now,
    restsOn: [],
    description: null,
    verdict: { action: "hold", reason: "round-open", evidence: [] },
    bytes: bytesOf(fields.findings),
    previous: run.latest && { seq: run.latest.seq, at: run.latest.at },
    isOverdue: false,
    deadlineAt: null,
    isPause: false,
    groupId: groupIdOf(run),
    sharesAnnounce: false,
    announcedAt: null,
    offeredTo: null,
    failedRows: [],
    lastResort: null,
    releasedAs: null,
    attentionAt: null,
    dismissal: null,
    ...fields,
  });
}

/** Skips a result that nobody needs, and takes it out of any group announce that it was in. */
export function dropResult(
  draft: Draft,
  completion: Completion,
  reason: "cancelled" | "superseded",
): Completion {
  const own = completion.sharesAnnounce
    ? { announceId: draft.newId("a"), sharesAnnounce: false }
    : {};
  return moveWithVerdict(draft, completion, { action: "skip", reason }, own);
}

/** Drops each of a run's unsettled results that a cancel, a retry or a success has made needless. */
export function dropUnwanted(draft: Draft, run: Run): void {
  for (const result of resultsOf(draft, unsettledOf(draft, run))) {
    const reason = whyUnwanted(result);
    if (reason) dropResult(draft, result.completion, reason);
  }
}
