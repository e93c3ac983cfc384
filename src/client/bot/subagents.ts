import { limits } from "../../../schema/constants.ts";
import { shorten } from "../../text/shorten.ts";
import type { Input, OpenRound } from "../index.ts";
import { toJson } from "../transport.ts";
import type { BotContext } from "./context.ts";
import type { EarlierRuns } from "./earlier-runs.ts";
import { checkSeconds } from "./settings.ts";
import type { Subagent, Work } from "./types.ts";

/** This process reports a timeout itself. The service's later deadline is for when it has died. */
const GRACE_SECONDS = 2;

type SubagentEnd = Pick<Input<"completion-announce">, "status" | "findings" | "completion">;

/** What a run has from the turn that spawns it. */
interface Spawner {
  round: OpenRound;
  earlier: EarlierRuns;
  /** Called when the run is stopped, which may be long after the turn's end. */
  onStop(): void;
}

interface RunningSubagent extends Spawner {
  id: string;
  abort: AbortController;
  isStopped: boolean;
  knownFindings: string | undefined;
}

/** Runs one chat's subagents in this process, and reports how each ends. */
export class Subagents {
  readonly #context: BotContext;
  readonly #running = new Set<RunningSubagent>();

  constructor(context: BotContext) {
    this.#context = context;
  }

  /** Resolves once the service knows of the run. */
  async spawn(spawner: Spawner, subagent: Subagent, work: Work): Promise<string> {
    const { label, task, deadlineSeconds = this.#context.settings.deadlineSeconds } = subagent;
    checkSeconds("deadlineSeconds", deadlineSeconds);
    if (typeof label !== "string") throw new TypeError("replyonce: a subagent needs a label");
    const { round, earlier } = spawner;
    const subject = {
      label: shorten(label, limits.subjectLength),
      task: task && shorten(task, limits.subjectLength),
    };
    const { cancels, knownFindings } = earlier.succeed(subject);
    const id = crypto.randomUUID();
    const run = { ...spawner, id, abort: new AbortController(), isStopped: false, knownFindings };
    this.#running.add(run);
    const spawned = round.spawn({
      ...subject,
      run: id,
      group: round.id,
      deadlineSeconds: deadlineSeconds + GRACE_SECONDS,
    });
    const ended = this.#run(run, spawned, deadlineSeconds, work);
    this.#context.track(ended.finally(() => this.#running.delete(run)));
    await spawned;
    await this.cancel(round.session, cancels);
    return id;
  }

  /** The service then expects nothing of these runs, and announces what was waiting for them. */
  async cancel(session: string, runs: string[]): Promise<void> {
    if (runs.length === 0) return;
    this.#context.follow(session, await this.#context.client.cancel({ session, runs }));
  }

  /** Aborts the runs of one round, or all of them. Returns their ids, for `cancel`. */
  stop(round?: string): string[] {
    const runs = [...this.#running].filter((run) => round === undefined || run.round.id === round);
    for (const run of runs) {
      run.isStopped = true;
      run.abort.abort();
      run.onStop();
    }
    return runs.map(({ id }) => id);
  }

  has(id: string): boolean {
    return [...this.#running].some((run) => run.id === id);
  }

  get isEmpty(): boolean {
    return this.#running.size === 0;
  }

  async #run(
    run: RunningSubagent,
    spawned: Promise<unknown>,
    seconds: number,
    work: Work,
  ): Promise<void> {
    const { signal } = run.abort;
    const aborted = new Promise<void>((resolve) =>
      signal.addEventListener("abort", () => resolve()),
    );
    const timer = setTimeout(() => run.abort.abort(), seconds * 1000);
    await spawned;
    const working = this.#work(work, signal);
    const outcome = await Promise.race([aborted, working]);
    clearTimeout(timer);
    await this.#report(run, outcome ?? { status: "timeout" });
    if (outcome) return;
    // Work that ignores its signal may still find something, and the user is owed that.
    working.then((late) => {
      if (late?.status !== "ok" || !late.findings) return;
      this.#context.track(this.#report(run, { ...late, completion: "late" }));
    });
  }

  /** Undefined where the work gave up because it was aborted. */
  async #work(work: Work, signal: AbortSignal): Promise<SubagentEnd | undefined> {
    try {
      signal.throwIfAborted();
      const found: unknown = (await work(signal)) ?? "";
      return { status: "ok", findings: typeof found === "string" ? found : toJson(found) };
    } catch (error) {
      if (signal.aborted) return undefined;
      this.#context.settings.onError(error);
      return { status: "error", findings: String(error) };
    }
  }

  async #report(run: RunningSubagent, outcome: SubagentEnd): Promise<void> {
    if (run.isStopped) return;
    const { session } = run.round;
    // The findings are reported even so, which keeps them in the timeline.
    const isRepeat = outcome.status === "ok" && outcome.findings?.trim() === run.knownFindings;
    if (isRepeat) await this.cancel(session, [run.id]);
    const announce = await this.#context.client.completionAnnounce({
      ...outcome,
      session,
      run: run.id,
      findings: shorten(outcome.findings ?? "", limits.textLength - 1),
      endedAt: Date.now(),
    });
    if (!run.isStopped) this.#context.follow(session, { announces: [announce] });
  }
}
