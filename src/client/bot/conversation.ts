import { limits } from "../../../schema/constants.ts";
import type { Route } from "../../../schema/message.ts";
import type { Answer } from "../index.ts";
import type { BotContext } from "./context.ts";
import { readPast, unfinishedIn } from "./past.ts";
import { Subagents } from "./subagents.ts";
import { type Cause, RunningTurn, type TurnOutcome } from "./turn.ts";
import type { Incoming } from "./types.ts";

/** A turn that has yet to run, or is running. */
interface Job {
  cause: Cause;
  onOutcome: ((outcome: TurnOutcome) => void)[];
}

/** One session's turns, one at a time. Messages that wait are answered in one turn. */
export class Conversation {
  readonly #context: BotContext;
  readonly #session: string;
  readonly #subagents: Subagents;
  #queue: Job[] = [];
  #current: { job: Job; turn: RunningTurn } | undefined;
  #isWorking = false;
  #stopping: Promise<unknown> | undefined;

  constructor(context: BotContext, session: string) {
    this.#context = context;
    this.#session = session;
    this.#subagents = new Subagents(context);
  }

  get isIdle(): boolean {
    return !this.#isWorking && !this.#stopping && this.#subagents.isEmpty;
  }

  /** Resolves when the turn that answers the message is over. */
  answer(origin: Route, message: Incoming): Promise<TurnOutcome> {
    const job =
      this.#waitingMessages(1) ?? this.#add({ session: this.#session, origin, messages: [] });
    job.cause.messages.push(message);
    const { turn } = this.#current ?? {};
    if (this.#context.settings.midTurn === "supersede" && !turn?.cause.announce)
      turn?.abort("supersede");
    return new Promise((resolve) => job.onOutcome.push(resolve));
  }

  /** Queues a turn for subagents' results. One with a `parent` is another host's, and is ignored. */
  announce({ id, origin, prompt, runs, parent }: Answer<"completion-announce">): void {
    if (!origin || prompt === undefined || parent !== undefined) return;
    if ([this.#current?.job, ...this.#queue].some((job) => job?.cause.announce?.id === id)) return;
    this.#add({ session: this.#session, origin, messages: [], announce: { id, prompt, runs } });
  }

  stop(): Promise<void> {
    const dropped = this.#queue.splice(0);
    const turn = this.#current?.turn;
    const causes = [turn?.cause, ...dropped.map(({ cause }) => cause)];
    const runs = [...this.#subagents.stop(), ...causes.flatMap((one) => one?.announce?.runs ?? [])];
    turn?.abort("stop");
    const stopped = this.#cancel(turn?.id, runs, dropped).finally(() => {
      for (const job of dropped) finish(job, "handled");
    });
    const stopping = Promise.allSettled([this.#stopping, stopped]).then(() => {
      if (this.#stopping === stopping) this.#stopping = undefined;
    });
    this.#stopping = stopping;
    this.#context.track(stopping);
    return stopped;
  }

  /** Cancels what this process knows of, and then what the timeline shows of other processes. */
  async #cancel(round: string | undefined, runs: string[], dropped: Job[]): Promise<void> {
    const { client } = this.#context;
    const session = this.#session;
    if (round || runs.length > 0)
      await client.cancel({ session, round, runs: runs.slice(-limits.listLength) });
    const others = unfinishedIn(await readPast(client, session));
    if (others.runs.length > 0) await client.cancel({ session, runs: others.runs });
    for (const other of others.rounds) {
      this.#context.follow(session, await client.cancel({ session, round: other }));
    }
    // Records the dropped messages in a cancelled round, so that a redelivery of them is `handled`.
    for (const { origin, messages } of dropped.map(({ cause }) => cause)) {
      if (messages.length === 0) continue;
      const unused = { session, round: crypto.randomUUID() };
      await client.cancel(unused);
      await client.roundStart({ ...unused, origin, inbound: messages.map(({ id }) => String(id)) });
    }
  }

  /** The last job for messages, where it has room for that many more. */
  #waitingMessages(more: number): Job | undefined {
    const job = this.#queue.findLast(({ cause }) => !cause.announce);
    return job && job.cause.messages.length + more <= limits.listLength ? job : undefined;
  }

  #add(cause: Cause): Job {
    const job = { cause, onOutcome: [] };
    this.#queue.push(job);
    if (!this.#isWorking) this.#context.track(this.#work());
    return job;
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    while (true) {
      // A turn that began while `stop` was reading the timeline would be cancelled with the rest.
      do await this.#stopping;
      while (this.#stopping);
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

  /** A superseded turn's messages are answered with those that superseded it. */
  #putBack(job: Job): void {
    const next = this.#waitingMessages(job.cause.messages.length);
    if (!next) return void this.#queue.unshift(job);
    next.cause.messages.unshift(...job.cause.messages);
    next.onOutcome.push(...job.onOutcome);
  }
}

function finish({ onOutcome }: Job, outcome: TurnOutcome): void {
  for (const tell of onOutcome) tell(outcome);
}
