import { limits } from "../../../schema/constants.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import { pause } from "../sending/attempt.ts";
import type { BotContext } from "./context.ts";
import type { Place } from "./place.ts";
import { Subagents } from "./subagents.ts";
import { type Cause, inboundOf, RunningTurn, type TurnOutcome } from "./turn.ts";
import type { Incoming, Notification } from "./types.ts";

/** A steady flow of messages must not put their answer off for ever. */
const LONGEST_BURST = 10;

/** A turn that has yet to run, or is running. */
interface Job {
  cause: Cause;
  onOutcome: ((outcome: TurnOutcome) => void)[];
}

/** One session's turns, one at a time. Messages that wait are answered in one turn. */
export class Conversation {
  readonly #context: BotContext;
  readonly #place: Place;
  readonly #subagents: Subagents;
  #queue: Job[] = [];
  #current: { job: Job; turn: RunningTurn } | undefined;
  #isWorking = false;
  #stopping: Promise<unknown> | undefined;
  #lastMessageAt = 0;

  constructor(context: BotContext, place: Place) {
    this.#context = context;
    this.#place = place;
    this.#subagents = new Subagents(context);
  }

  get isIdle(): boolean {
    return !this.#isWorking && !this.#stopping && this.#subagents.isEmpty;
  }

  get isInTurn(): boolean {
    return this.#current !== undefined;
  }

  /** Resolves when the turn that answers the message is over. */
  async answer(message: Incoming): Promise<TurnOutcome> {
    // A message that follows a stop is not stopped by it.
    if (this.#stopping) await this.#stopping;
    this.#lastMessageAt = Date.now();
    const job = this.#waitingMessages(1);
    job?.cause.messages.push(message);
    const { turn } = this.#current ?? {};
    if (this.#context.settings.midTurn === "supersede" && turn?.cause.messages.length) {
      turn.abort("supersede");
    }
    return outcomeOf(job ?? this.#add({ messages: [message] }));
  }

  async notify(notification: Notification): Promise<TurnOutcome> {
    if (this.#stopping) await this.#stopping;
    const waiting = this.#find(({ cause }) => cause.notification?.id === notification.id);
    return outcomeOf(waiting ?? this.#add({ messages: [], notification }));
  }

  /** Queues a turn for subagents' results. One with a `parent` is another host's, and is ignored. */
  announce({ id, prompt, runs, parent }: Answer<"completion-announce">): void {
    if (prompt === undefined || parent !== undefined) return;
    if (this.#find(({ cause }) => cause.announce?.id === id)) return;
    this.#add({ messages: [], announce: { id, prompt, runs } });
  }

  /** Resolves when an announce's turn is over, unless it waits behind the turn that spawned its run. */
  async told({ id, run }: Answer<"completion-announce">): Promise<void> {
    const job = this.#find(({ cause }) => cause.announce?.id === id);
    // That turn may be the caller, and would then wait for itself.
    if (job && !this.#current?.turn.hasSpawned(run)) await outcomeOf(job);
  }

  stop(id: string): Promise<void> {
    const stopped = Promise.allSettled([this.#stopping]).then(() => this.#stop(id));
    const stopping = Promise.allSettled([stopped]).then(() => {
      if (this.#stopping === stopping) this.#stopping = undefined;
    });
    this.#stopping = stopping;
    this.#context.track(stopping);
    return stopped;
  }

  /** The service goes first, since only it knows whether this stop has been carried out before. */
  async #stop(id: string): Promise<void> {
    const { client, follow, memory } = this.#context;
    const turn = this.#current?.turn;
    // A notification is not the user's to stop until it has begun.
    const dropped = this.#queue.filter(({ cause }) => !cause.notification);
    const causes = [...(turn ? [turn.cause] : []), ...dropped.map(({ cause }) => cause)];
    const jobs = memory.jobs(this.#place.session);
    // These are named, since `all` does nothing for a cancel that is made in an outage.
    const runs = [
      ...jobs,
      ...this.#subagents.ids,
      ...causes.flatMap(({ announce }) => announce?.runs ?? []),
    ];
    const decision = await client.cancel({
      ...this.#place,
      id,
      all: true,
      round: turn?.id,
      runs: runs.slice(-limits.listLength),
      inbound: causes.flatMap(inboundOf).slice(-limits.listLength),
    });
    if (decision.replayed) return;
    turn?.abort("stop");
    this.#subagents.stop();
    memory.forgetJobs(this.#place.session, jobs);
    this.#queue = this.#queue.filter((job) => !dropped.includes(job));
    for (const job of dropped) finish(job, "handled");
    follow(this.#place.session, decision);
  }

  #find(matches: (job: Job) => boolean): Job | undefined {
    return [...(this.#current ? [this.#current.job] : []), ...this.#queue].find(matches);
  }

  /** The last job for messages, where it has room for that many more. */
  #waitingMessages(more: number): Job | undefined {
    const job = this.#queue.findLast(({ cause }) => cause.messages.length > 0);
    return job && job.cause.messages.length + more <= limits.listLength ? job : undefined;
  }

  #add(cause: Omit<Cause, keyof Place>): Job {
    const job = { cause: { ...this.#place, ...cause }, onOutcome: [] };
    this.#queue.push(job);
    if (!this.#isWorking) this.#context.track(this.#work());
    return job;
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    while (true) {
      await this.#endOfBurst();
      while (this.#stopping) await this.#stopping;
      const job = this.#queue.shift();
      if (!job) break;
      const turn = new RunningTurn(this.#context, this.#subagents, job.cause);
      this.#current = { job, turn };
      const outcome = await turn.run().catch((error): TurnOutcome => {
        this.#context.settings.onError(error);
        return "failed";
      });
      this.#current = undefined;
      if (outcome === "superseded") this.#putBack(job);
      else finish(job, outcome);
    }
    this.#isWorking = false;
  }

  async #endOfBurst(): Promise<void> {
    const { burstMs } = this.#context.settings;
    const latest = Date.now() + burstMs * LONGEST_BURST;
    while (this.#queue[0]?.cause.messages.length) {
      const milliseconds = Math.min(this.#lastMessageAt + burstMs, latest) - Date.now();
      if (milliseconds <= 0 || burstMs === 0) return;
      await pause(milliseconds / 1000);
    }
  }

  /** A superseded turn's messages are answered with those that superseded it. */
  #putBack(job: Job): void {
    const next = this.#waitingMessages(job.cause.messages.length);
    if (!next) return void this.#queue.unshift(job);
    next.cause.messages.unshift(...job.cause.messages);
    next.onOutcome.push(...job.onOutcome);
  }
}

function outcomeOf({ onOutcome }: Job): Promise<TurnOutcome> {
  return new Promise((resolve) => onOutcome.push(resolve));
}

function finish({ onOutcome }: Job, outcome: TurnOutcome): void {
  for (const tell of onOutcome) tell(outcome);
}
