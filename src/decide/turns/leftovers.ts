// What a round's earlier tries left behind: rounds for the same messages or results that died,
// failed, or could not send their reply.
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Round, Run } from "../../../schema/state.ts";
import { shorten } from "../../text/shorten.ts";
import { failedRowsOfRound, STANDING } from "../delivery/evidence.ts";
import type { Draft } from "../draft.ts";
import { EXCERPT_LENGTH } from "../quoting.ts";
import { expectedRun } from "../runs/runs.ts";
import { shownDrafts } from "../sending/drafts.ts";

type Leftovers = Pick<Answer<"round-start">, "isRerun" | "earlierRuns" | "drafts">;
type EarlierRun = NonNullable<Leftovers["earlierRuns"]>[number];

const TRIES_REMEMBERED = 20;
const RUNS_LISTED = 100;

/** The earlier rounds that were to tell these results. The first listed run remembers the latest. */
export function triesAtResults(draft: Draft, round: Round): string[] {
  const [first] = round.announces;
  const run = first === undefined ? undefined : draft.find("runs", first);
  if (!run) return [];
  draft.change("runs", run, { lastRound: round.id });
  const last = run.lastRound === round.id ? undefined : draft.recall("rounds", run.lastRound);
  if (!last) return [];
  const hasFailed =
    last.outcome === null ||
    last.outcome === "interrupted" ||
    failedRowsOfRound(draft, last).length > 0;
  return hasFailed && !last.cancelled ? [...last.tries, last.id].slice(-TRIES_REMEMBERED) : [];
}

/** Whether any result that a round lists is still to be told. One that is unknown here may be. */
export function owesResults(draft: Draft, round: Round): boolean {
  return round.announces.some((id) => {
    const run = draft.find("runs", id);
    // A run that was erased is known only as cancelled.
    if (!run) return !expectedRun(draft, id).cancelled;
    return !run.cancelled && (!run.completed || run.unsettled.length > 0);
  });
}

/** Gives a round the streamed drafts of its earlier tries, so that no half answer stays. */
export function adoptDrafts(draft: Draft, round: Round): void {
  const owner = draft.recallAll("rounds", round.tries).findLast(({ drafts }) => drafts.length > 0);
  const last = draft.recall("messages", owner?.drafts.at(-1));
  // A draft that another message has followed is too far up the chat to hold the answer.
  if (!owner || last?.seq !== draft.session.lastSeq) return;
  draft.change("rounds", round, { drafts: owner.drafts });
  draft.change("rounds", owner, { drafts: [] });
}

export function leftoversOf(draft: Draft, round: Round): Leftovers {
  if (round.tries.length === 0) return {};
  const earlierRuns = draft
    .recallAll("rounds", round.tries)
    .flatMap((other) => runsLeftBy(draft, other, round))
    .slice(0, RUNS_LISTED);
  const drafts = shownDrafts(draft, round.id).map(({ id, platformMessageId }) => ({
    id,
    platformMessageId: platformMessageId ?? "",
  }));
  return { isRerun: true, earlierRuns, drafts };
}

function runsLeftBy(draft: Draft, other: Round, round: Round): EarlierRun[] {
  const owed = round.inbound.filter((id) => !round.handled.includes(id));
  const hadThemAll = owed.every((id) => other.inbound.includes(id));
  const isSameTurn = other.inbound.join("\0") === owed.join("\0");
  return (
    draft
      .recallAll("runs", other.runs)
      .filter(({ cancelled }) => !cancelled)
      .map((run) => earlierRun(draft, run, other))
      // Where the messages differ, the same label may stand for work on another question.
      .filter(({ state, findings }) => isSameTurn || state === "dead" || (hadThemAll && findings))
  );
}

function earlierRun(draft: Draft, run: Run, spawner: Round): EarlierRun {
  const known = { id: run.id, label: run.label ?? undefined, task: run.task ?? undefined };
  const end = draft.recall("completions", run.latest?.id);
  if (!end) {
    // A run with a lease lives in the process of its round.
    const hasDied = run.lease !== null && (run.completed || spawner.endSeq === null);
    return { ...known, state: hasDied ? "dead" : run.completed ? "failed" : "running" };
  }
  if (end.status !== "ok") return { ...known, state: "failed" };
  const findings = shorten(end.findings, EXCERPT_LENGTH);
  if (end.state === "held" || end.state === "announced") {
    return { ...known, state: "due", findings };
  }
  const rows = draft.recallAll("messages", end.restsOn);
  const wasTold =
    rows.length > 0 &&
    rows.every((row) => STANDING.includes(row.state) && row.source !== "fallback");
  if (!wasTold) return { ...known, state: "failed" };
  const told = shorten(rows.map(({ text }) => text).join("\n\n"), EXCERPT_LENGTH);
  return { ...known, state: "told", findings, told };
}
