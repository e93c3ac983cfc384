// Builds the announces that a host gets from the stored completions.
import type { Announce, Verdict } from "../../../schema/announce.ts";
import type { Completion } from "../../../schema/state.ts";
import type { Draft } from "../draft.ts";
import { groupPrompt, whoIsRunning } from "./prompts.ts";
import { resultOf, resultsOf } from "./runs.ts";
import { isClosed } from "./states.ts";

/**
 * Returns one announce for each announce id among these completions, in its present state. Settled
 * and held completions are left out.
 */
export function announcesOf(
  draft: Draft,
  completions: Completion[],
  replayed: boolean,
): Announce[] {
  const ids = completions.map(({ id }) => id);
  const open = draft
    .recallAll("completions", ids)
    .filter(({ state }) => state !== "settled" && state !== "held");
  const oneOfEach = new Map(open.map((completion) => [completion.announceId, completion]));
  return [...oneOfEach.values()].map((completion) => announceOf(draft, completion, replayed));
}

export function announceOf(draft: Draft, completion: Completion, replayed: boolean): Announce {
  if (!completion.sharesAnnounce) return view(draft, completion, completion.verdict, replayed);
  const members = sharersOf(draft, completion);
  const owed = members.filter((one) => !isClosed(one));
  const [first] = owed;
  if (!first) {
    const skipped = members.filter(({ state }) => state === "skipped");
    const shown = skipped[0] ?? completion;
    const verdict = { ...shown.verdict, evidence: evidenceOf(skipped) };
    return { ...view(draft, shown, verdict, replayed), runs: [] };
  }
  const branch = branchFor(owed);
  const prompt = groupPrompt(resultsOf(draft, owed), branch, whoIsRunning(draft, first));
  const leading = owed.find(({ verdict }) => verdict.branch === branch) ?? first;
  const verdict = { ...leading.verdict, branch, prompt, evidence: evidenceOf(owed) };
  const runs = [...new Set(owed.map(({ run }) => run))];
  return { ...view(draft, first, verdict, replayed), runs };
}

/** A completion's own announce, with this verdict. */
export function view(
  draft: Draft,
  completion: Completion,
  verdict: Verdict,
  replayed: boolean,
): Announce {
  const run = resultOf(draft, completion)?.run;
  return {
    id: completion.announceId,
    run: completion.run,
    runs: [completion.run],
    completion: completion.completion ?? undefined,
    origin: run?.origin ?? undefined,
    parent: run?.parent ?? undefined,
    ...verdict,
    replayed,
  };
}

/** The results of a completion's announce that are waiting for a round to handle them. */
export function owedWith(draft: Draft, completion: Completion): Completion[] {
  return sharersOf(draft, completion).filter(({ state }) => state === "announced");
}

/** All the completions that share this completion's announce, in the order of their spawns. */
function sharersOf(draft: Draft, completion: Completion): Completion[] {
  if (!completion.sharesAnnounce) return [completion];
  const members = draft.recall("groupAnnounces", completion.announceId)?.members ?? [];
  const ids = members.map((member) => member.completion);
  return draft
    .recallAll("completions", ids)
    .filter((one) => one.announceId === completion.announceId);
}

function evidenceOf(completions: Completion[]): string[] {
  return [...new Set(completions.flatMap(({ verdict }) => verdict.evidence))];
}

/** A group takes the most demanding branch among its members: `completion`, then `guarded`. */
function branchFor(completions: Completion[]): NonNullable<Announce["branch"]> {
  const branches = completions.map(({ verdict }) => verdict.branch);
  if (branches.includes("completion")) return "completion";
  return branches.includes("guarded") ? "guarded" : "internal";
}
