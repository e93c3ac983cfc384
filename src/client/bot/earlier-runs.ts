// A turn that is run again may start the subagents of its earlier tries again. Refusing to could
// lose a result, since two functions with one label may do different work. So the work always
// runs, and only a result that is certain to come twice is dropped.
import { NAMES_LISTED, named, quote, toldExcerpt } from "../../decide/quoting.ts";
import type { Subagent } from "./types.ts";

/** A run that an earlier try at the same turn spawned. */
export interface EarlierRun {
  id: string;
  label?: string;
  task?: string;
  /** `dead`: its process died before it reported. `due`: its findings are waiting for a turn. */
  state: "dead" | "due" | "told" | "other";
  /** Present where it is `due` or `told`. */
  findings?: string;
  /** The texts that told it. */
  replies?: string[];
}

/** What a new run makes of the earlier ones. */
export interface Succession {
  /** The runs that it takes the place of. */
  cancels: string[];
  /** What the same work found before, which the user has or is about to get. */
  knownFindings?: string;
}

export class EarlierRuns {
  #runs: EarlierRun[];

  constructor(runs: EarlierRun[] = []) {
    this.#runs = runs;
  }

  /** Each earlier run is matched by one new run at most, since several may share a label. */
  succeed({ label, task }: Subagent): Succession {
    const same = this.#runs.find((run) => run.label === label && (run.task ?? "") === (task ?? ""));
    // The dead go whatever their labels, or their deadlines would bring notices of failure.
    const gone = this.#runs.filter((run) => run === same || run.state === "dead");
    this.#runs = this.#runs.filter((run) => !gone.includes(run));
    // Findings are never cancelled: the new run may fail, and so may the reply that told them.
    const cancels = gone.filter(({ findings }) => findings === undefined).map(({ id }) => id);
    return { cancels, knownFindings: same?.findings };
  }

  /** Prompts that let the model leave out the work that is done, or sure to report. */
  notices(isRunningHere: (run: string) => boolean): string[] {
    const told = this.#runs.filter(({ state }) => state === "told");
    const coming = this.#runs.filter(({ id, state }) => state === "due" || isRunningHere(id));
    const replies = new Set(told.flatMap((run) => run.replies ?? []));
    const quoted = quote("already-told", toldExcerpt([...replies]));
    const done = `An earlier try at this turn ran ${labelsOf(told)}, and the user already has this:\n${quoted}\nDo only what that leaves to do.`;
    return [...(told.length > 0 ? [done] : []), ...startedNotice(coming)];
  }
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
