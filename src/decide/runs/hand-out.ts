// Decides completions on the evidence of this moment, for a host to act on.
import { limits } from "../../../schema/constants.ts";
import type { Completion } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { batchesOf, fitsOnHold, heldCompletions, holdOn } from "./holds.ts";
import { announcePrompt, whoIsRunning } from "./prompts.ts";
import { type Result, resultOf, resultsOf } from "./runs.ts";
import { moveWithVerdict } from "./states.ts";
import { judgeResult } from "./verdict.ts";

type CompletionFields = Partial<Completion>;

/** The bytes to allow for each member in a group's prompt, besides its findings. */
const BYTES_A_MEMBER = 2_000;

/** Announces a batch, or skips what the user already has. What does not fit stays held. */
export function handOut(
  draft: Draft,
  batch: Completion[],
  fields: CompletionFields = {},
): Completion[] {
  const results = thoseThatFit(resultsOf(draft, batch).sort(byOrderOfSpawn));
  const [first] = results;
  if (!first) return [];
  // A host ignores an announce id that it has already seen, so an announce with new content needs a
  // new id.
  const isSameAnnounce = first.completion.groupId === null && first.completion.announcedAt === null;
  const announceId =
    fields.announceId ?? (isSameAnnounce ? first.completion.announceId : draft.newId("a"));
  const sharesAnnounce = results.length > 1;
  if (sharesAnnounce) {
    const members = results.map(({ run, completion }) => ({
      run: run.id,
      completion: completion.id,
    }));
    draft.add("groupAnnounces", { id: announceId, members });
  }
  const groupAnnounceId = sharesAnnounce ? announceId : null;
  return results.map((result) => {
    const { run } = result;
    if (run.groupAnnounceId !== groupAnnounceId) draft.change("runs", run, { groupAnnounceId });
    return decideResult(draft, result, { ...fields, announceId, sharesAnnounce });
  });
}

/** Decides an announce's results again under the same id, because no round has settled them. */
export function offerAgain(
  draft: Draft,
  batch: Completion[],
  fields: CompletionFields,
): Completion[] {
  return resultsOf(draft, batch).map((result) => decideResult(draft, result, fields));
}

/**
 * Announces results again under new ids. A result whose group is still running goes back on hold.
 */
export function announceAnew(draft: Draft, completions: Completion[]): Completion[] {
  return batchesOf(draft, completions).flatMap((batch) => {
    const hold = holdOn(draft, batch);
    const waits = hold !== undefined && fitsOnHold([...heldCompletions(draft), ...batch]);
    const fresh = { offers: 0, offeredTo: null, sharesAnnounce: false };
    const isLarge = thoseThatFit(resultsOf(draft, batch)).length < batch.length;
    if (!waits && !isLarge)
      return handOut(draft, batch, { ...fresh, announceId: draft.newId("a") });
    // A batch too large for one announce goes on hold too, so that what is left over stays owed.
    const verdict = { action: "hold", reason: hold?.reason ?? "group-open" } as const;
    const held = batch.map((completion) =>
      moveWithVerdict(draft, completion, verdict, { ...fresh, announceId: draft.newId("a") }),
    );
    return waits ? [] : handOut(draft, held);
  });
}

/**
 * Announces a result that should wait for its group or its children, to a host that cannot hold it
 * back (`canHold: false`). The parent is woken on the `guarded` branch. The result also stays held,
 * so if the parent says nothing now, it is announced again later.
 */
export function announceEarly(draft: Draft, completion: Completion): Completion {
  const result = resultOf(draft, completion);
  if (!result) return completion;
  if (result.run.groupAnnounceId) draft.change("runs", result.run, { groupAnnounceId: null });
  return decideResult(draft, result, { state: "held" });
}

function decideResult(draft: Draft, result: Result, fields: CompletionFields): Completion {
  const { completion } = result;
  const { state, ...common } = fields;
  const judged = judgeResult(draft, result);
  if (judged.action === "skip") return moveWithVerdict(draft, completion, judged, common);

  const isEarly = state === "held";
  const branch = isEarly && judged.branch === "completion" ? "guarded" : judged.branch;
  // A group's prompt is not stored. `announceOf` builds it each time from the members that are
  // still owed.
  const prompt =
    (fields.sharesAnnounce ?? completion.sharesAnnounce)
      ? undefined
      : announcePrompt(result, {
          branch,
          isEarly,
          partly: judged.partly,
          running: whoIsRunning(draft, completion),
        });
  const { action, reason, partly: grounds } = judged;
  const times = { offeredAt: draft.now, announcedAt: completion.announcedAt ?? draft.now };
  const verdict = { action, reason, branch, prompt, grounds };
  return moveWithVerdict(draft, completion, verdict, { ...fields, ...times });
}

function byOrderOfSpawn(a: Result, b: Result): number {
  return a.run.place - b.run.place || a.completion.entry - b.completion.entry;
}

/** Returns the leading results that fit in one answer. The first is included whatever its size. */
function thoseThatFit(results: Result[]): Result[] {
  let total = 0;
  return results.slice(0, limits.listLength).filter(({ completion }, index) => {
    total += completion.bytes + BYTES_A_MEMBER;
    return index === 0 || total <= limits.pageBytes;
  });
}
