import { limits } from "../../../schema/constants.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import type { Route } from "../../../schema/message.ts";
import { shorten } from "../../text/shorten.ts";
import type { Client } from "../client.ts";
import { expectReplyonceError } from "../error.ts";
import { renewEvery } from "../renewals.ts";
import type { OpenRound } from "../round/types.ts";
import type { Decision } from "../types.ts";
import type { BotContext } from "./context.ts";
import type { EarlierRuns } from "./earlier-runs.ts";
import { newJobId } from "./job-ids.ts";
import { checkSeconds } from "./settings.ts";
import type { Findings, Subagent, Work } from "./types.ts";

/** This process reports a timeout itself, so the service's deadline must come a little later. */
const GRACE_SECONDS = 2;

type Report = Omit<Input<"completion-announce">, "findings"> & { findings?: Findings };
type SubagentEnd = Pick<Report, "status" | "findings" | "completion">;

/** What a run has from the turn that spawns it. */
interface Spawner {
  round: OpenRound;
  origin: Route;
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

/**
 * It gives no `endedAt`. The service compares that with times from its own clock, so a slow clock
 * here would let an earlier reply pass for a summary of the result.
 */
export function reportEnd(client: Client, end: Report): Promise<Decision<"completion-announce">> {
  return client.completionAnnounce({ ...end, findings: textOf(end.findings) });
}

function textOf(findings: Findings): string {
  const isObject = typeof findings === "object" && findings;
  const text = isObject ? JSON.stringify(findings, withContents) : String(findings ?? "");
  return shorten(text, limits.textLength - 1);
}

/** JSON would give `{}` for these, or throw. */
function withContents(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value];
  return value instanceof Error || typeof value === "bigint" ? String(value) : value;
}

/** Runs one chat's subagents in this process, and reports how each ends. */
export class Subagents {
  readonly #context: BotContext;
  readonly #running = new Set<RunningSubagent>();

  constructor(context: BotContext) {
    this.#context = context;
  }

  /** Resolves once the service knows of the run. With no `work`, something else carries it out. */
  async spawn(spawner: Spawner, subagent: Subagent, work: Work | undefined): Promise<string> {
    const { settings, track, memory } = this.#context;
    const byDefault = work ? settings.deadlineSeconds : settings.jobDeadlineSeconds;
    const { label, task, deadlineSeconds = byDefault } = subagent;
    checkSeconds("deadlineSeconds", deadlineSeconds);
    if (typeof label !== "string") throw new TypeError("replyonce: a subagent needs a label");
    const { round, origin, earlier } = spawner;
    const subject = {
      label: shorten(label, limits.subjectLength),
      task: task && shorten(task, limits.subjectLength),
    };
    // A queue that drops the repeated job will report it under the id that it was first given.
    const queued = work ? undefined : earlier.takeUnfinished(subject);
    if (queued) return queued;

    const { cancels, knownFindings } = earlier.succeed(subject);
    const id = work ? crypto.randomUUID() : await newJobId({ session: round.session, origin });
    const call = { ...subject, run: id, group: round.id, deadlineSeconds };
    if (work) {
      const run = { ...spawner, id, abort: new AbortController(), isStopped: false, knownFindings };
      const lease = {
        deadlineSeconds: deadlineSeconds + GRACE_SECONDS,
        leaseSeconds: settings.leaseSeconds,
      };
      this.#running.add(run);
      const spawned = round.spawn({ ...call, ...lease });
      const renewal = { ...call, ...lease, session: round.session, origin };
      const stopRenewing = renewEvery(lease.leaseSeconds, () => this.#renew(run, renewal));
      const ended = this.#run(run, spawned, deadlineSeconds, work).finally(stopRenewing);
      track(ended.finally(() => this.#running.delete(run)));
      await spawned;
    } else {
      memory.spawned(round.session, id);
      await round.spawn(call);
    }
    await this.cancel(round.session, cancels);
    return id;
  }

  /** The service then expects nothing of these runs, and announces what was waiting for them. */
  async cancel(session: string, runs: string[]): Promise<void> {
    if (runs.length === 0) return;
    this.#context.follow(session, await this.#context.client.cancel({ session, runs }));
  }

  /** Aborts the runs of one round, or all of them. */
  stop(round?: string): void {
    for (const run of this.#running) if (round === undefined || run.round.id === round) stop(run);
  }

  get ids(): string[] {
    return [...this.#running].map(({ id }) => id);
  }

  get isEmpty(): boolean {
    return this.#running.size === 0;
  }

  /** A renewal that fails is not kept for later, so an outage does not queue thousands. */
  async #renew(run: RunningSubagent, call: Input<"spawn">): Promise<void> {
    try {
      const { ended } = await this.#context.client.strict.spawn(call);
      if (ended === "cancelled" || ended === "replaced") stop(run);
    } catch (error) {
      expectReplyonceError(error);
    }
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
      return { status: "ok", findings: textOf(await work(signal)) };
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
    const isRepeat =
      outcome.status === "ok" && textOf(outcome.findings).trim() === run.knownFindings;
    if (isRepeat) await this.cancel(session, [run.id]);
    const announce = await reportEnd(this.#context.client, { ...outcome, session, run: run.id });
    if (!run.isStopped) this.#context.follow(session, { announces: [announce] });
  }
}

function stop(run: RunningSubagent): void {
  run.isStopped = true;
  run.abort.abort();
  run.onStop();
}
