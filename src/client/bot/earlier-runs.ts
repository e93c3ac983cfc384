// A turn that is run again may start the subagents of its earlier tries again. Refusing to could
// lose a result, since two functions with one label may do different work. So the work always
// runs, and only a result that is certain to come twice is dropped.
import type { Answer } from "../../../schema/hooks/index.ts";
import { NAMES_LISTED, named, quote, toldExcerpt } from "../../decide/quoting.ts";
import type { Subagent } from "./types.ts";

type EarlierRun = NonNullable<Answer<"round-start">["earlierRuns"]>[number];

/** What a new run makes of the earlier ones. */
export interface Succession {
  /** The runs that it takes the place of. */
  cancels: string[];
  /** What the same work found before, which the user has or is about to get. */
  knownFindings?: string;
}

/** Each earlier run is matched by one new run at most, since several may share a label. */
export class EarlierRuns {
  #runs: EarlierRun[];

  constructor(runs: EarlierRun[] = []) {
    this.#runs = runs;
  }

  /** The id of the same job, where an earlier try handed it to a worker and it has not failed. */
  takeUnfinished(subagent: Subagent): string | undefined {
    const same = this.#runs.find((run) => isSame(run, subagent) && run.state !== "failed");
    if (!same || same.state === "dead") return undefined;
    this.#runs = this.#runs.filter((run) => run !== same);
    return same.id;
  }

  succeed(subagent: Subagent): Succession {
    const same = this.#runs.find((run) => isSame(run, subagent));
    // Every run that died with its process is replaced, or each would bring a notice of failure.
    const gone = this.#runs.filter((run) => run === same || run.state === "dead");
    this.#runs = this.#runs.filter((run) => !gone.includes(run));
    // Findings are never cancelled: the new run may fail, and so may the reply that told them.
    const cancels = gone.filter(({ findings }) => findings === undefined).map(({ id }) => id);
    return { cancels, knownFindings: same?.findings };
  }

  /** Prompts that let the model leave out the work that is done, or sure to report. */
  notices(): string[] {
    const told = this.#runs.filter(({ state }) => state === "told");
    const coming = this.#runs.filter(({ state }) => state === "due" || state === "running");
    const replies = new Set(told.flatMap((run) => run.told ?? []));
    const quoted = quote("already-told", toldExcerpt([...replies]));
    const done = `An earlier try at this turn ran ${labelsOf(told)}, and the user already has this:\n${quoted}\nDo only what that leaves to do.`;
    return [...(told.length > 0 ? [done] : []), ...startedNotice(coming)];
  }
}

function isSame(run: EarlierRun, { label, task }: Subagent): boolean {
  return run.label === label && (run.task ?? "") === (task ?? "");
}

/** Says which runs are under way, if any are. */
export function startedNotice(runs: Pick<EarlierRun, "label">[]): string[] {
  if (runs.length === 0) return [];
  return [
    `You have already started ${labelsOf(runs)}, and will get the results. Do not repeat that.`,
  ];
}

function labelsOf(runs: Pick<EarlierRun, "label">[]): string {
  const labels = runs.slice(0, NAMES_LISTED).map(({ label = "" }) => named(label));
  return `the ${runs.length === 1 ? "subagent" : "subagents"} ${labels.join(", ")}`;
}
