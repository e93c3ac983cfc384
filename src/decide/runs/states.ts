// The one state machine of a run's result. docs/design/architecture.md draws it.
import type { Verdict } from "../../../schema/announce.ts";
import { limits } from "../../../schema/constants.ts";
import type { Completion, Records } from "../../../schema/state.ts";
import { assert } from "../assert.ts";
import { makeGood } from "../delivery/failures.ts";
import { idsOf, isAdvice, rowsOf } from "../delivery/rows.ts";
import type { Grounds } from "../delivery/wording.ts";
import type { Draft } from "../draft.ts";

type CompletionState = Completion["state"];
type MoveAction = Records["decisions"]["action"];

export interface Move {
  action: MoveAction;
  reason: string;
  grounds?: Grounds;
  /** The round that decided. */
  round?: string;
}

const STATE_AFTER: Record<MoveAction, CompletionState> = {
  hold: "held",
  announce: "announced",
  skip: "skipped",
  settle: "settled",
  abandon: "abandoned",
};

const MAY_BECOME: Record<CompletionState, readonly CompletionState[]> = {
  held: ["held", "announced", "skipped", "settled"],
  announced: ["held", "announced", "skipped", "settled", "abandoned"],
  abandoned: ["held", "announced", "skipped", "settled"],
  // A closed result is decided afresh when a reply that told it fails or is edited away.
  skipped: ["held", "announced", "skipped", "abandoned"],
  settled: ["held", "announced", "skipped", "abandoned"],
};

/** Whether nobody owes the user this result any longer. */
export function isClosed({ state }: Completion): boolean {
  return state === "skipped" || state === "settled";
}

/** Moves a completion to its next state, and records why. No other code changes that state. */
export function move(
  draft: Draft,
  known: Completion,
  decision: Move,
  fields: Partial<Completion> = {},
): Completion {
  const { action, reason, grounds, round = null } = decision;
  const before = draft.recall("completions", known.id) ?? known;
  const state = fields.state ?? STATE_AFTER[action];
  assert(MAY_BECOME[before.state].includes(state), `A ${before.state} result may become ${state}`);

  const evidence = idsOf(grounds?.replies ?? []);
  const moved = draft.change("completions", known, {
    state,
    heldBy: state === "held" ? before.heldBy : null,
    restsOn: action === "skip" || action === "settle" ? evidence : [],
    attentionAt: null,
    ...fields,
  });
  draft.note(action, reason);
  draft.add("decisions", {
    id: draft.newId("d"),
    ...draft.enter(),
    run: moved.run,
    completionId: moved.id,
    announceId: moved.announceId,
    round,
    action,
    reason,
    evidence,
    rule: grounds?.rule ?? null,
  });
  listOnRun(draft, moved);
  if (before.attentionAt !== null) passOnAttention(draft, before);
  if (isClosed(moved) && grounds) {
    linkEvidence(draft, moved, grounds);
    makeTellingsGood(draft, moved, grounds, reason === "already-delivered");
  }
  return moved;
}

/**
 * Moves a completion, and stores the verdict as the answer that `completion-announce` gives for it.
 */
export function moveWithVerdict(
  draft: Draft,
  completion: Completion,
  { grounds, ...decided }: Omit<Verdict, "evidence"> & { grounds?: Grounds },
  fields: Partial<Completion> = {},
): Completion {
  const verdict = { ...decided, evidence: idsOf(grounds?.replies ?? []) };
  return move(draft, completion, { ...decided, grounds }, { ...fields, verdict });
}

/** A run lists its unsettled completions, so that a round which lists the run can find them. */
function listOnRun(draft: Draft, completion: Completion): void {
  const run = draft.recall("runs", completion.run);
  if (!run) return;
  const others = run.unsettled.filter(({ id }) => id !== completion.id);
  const isListed = others.length < run.unsettled.length;
  if (isListed !== isClosed(completion)) return;
  const unsettled = isListed
    ? others
    : [...others, { id: completion.id, length: completion.bytes }];
  draft.change("runs", run, { unsettled: unsettled.slice(-limits.listLength) });
}

/**
 * An abandoned group announce is on the attention list through just one of its members. When that
 * member moves on, another abandoned member takes over the item.
 */
function passOnAttention(
  draft: Draft,
  { sharesAnnounce, announceId, attentionAt }: Completion,
): void {
  const members = sharesAnnounce ? draft.recall("groupAnnounces", announceId)?.members : [];
  const ids = (members ?? []).map(({ completion }) => completion);
  const next = draft
    .recallAll("completions", ids)
    .find((one) => one.state === "abandoned" && one.announceId === announceId);
  if (next) draft.change("completions", next, { attentionAt });
}

/** Notes on each row which results rest on it, so that its failure can reopen them. */
function linkEvidence(draft: Draft, completion: Completion, { replies }: Grounds): void {
  if (replies.length === 0) return;
  const { id, run, entry } = completion;
  const rowIds = new Set(rowsOf(replies).map((row) => row.id));
  for (const row of draft.recallAll("messages", [...rowIds])) {
    if (row.tells.some((told) => told.id === id)) continue;
    draft.change("messages", row, { tells: [...row.tells, { id, run, entry }] });
  }
  // Advice has no row to note this on, so it is noted on the round.
  const round = draft.recall("rounds", replies.find(isAdvice)?.round);
  if (round) draft.change("rounds", round, { advised: [...round.advised, id] });
}

/**
 * A failed row leaves the attention list once all that it carried has been told again. A reply from
 * before the failure may hold only the rest of the result, so it counts only if it holds the whole.
 */
function makeTellingsGood(
  draft: Draft,
  { failedRows }: Completion,
  { replies }: Grounds,
  isWhole: boolean,
): void {
  for (const failed of draft.recallAll("messages", failedRows)) {
    const teller = rowsOf(replies).find(({ seq }) => isWhole || seq > (failed.failedAfterSeq ?? 0));
    const isAllTold = failed.tells.every((told) => isTold(draft, told.id));
    if (teller && isAllTold && failed.state !== "delivered") makeGood(draft, failed, teller);
  }
}

function isTold(draft: Draft, completionId: string): boolean {
  const completion = draft.recall("completions", completionId);
  return completion !== undefined && isClosed(completion);
}
