import type { Announce } from "../../../schema/announce.ts";
import type { Answer, Input } from "../../../schema/hooks/index.ts";
import type { Route, Withheld } from "../../../schema/message.ts";
import { hasRow } from "../aliases.ts";
import type { Sending } from "../context.ts";
import { exactRoute } from "../degraded/routes.ts";
import { DEFAULT_LEASE_SECONDS } from "../renewals.ts";
import { Dispatch } from "../sending/dispatch.ts";
import type { Id } from "../types.ts";
import { Lease, type Stop } from "./lease.ts";
import { NO_CHAT } from "./open-rounds.ts";
import { ToolMessages } from "./tools.ts";
import type { OpenRound, OpenRoundOptions, RoundActions, RoundResult } from "./types.ts";

type Ending = Pick<
  Input<"end-of-turn">,
  "text" | "interrupted" | "sendWasLast" | "isFixed" | "errorText"
>;

/** One turn, from the lock to the last receipt. */
export class ClientRound {
  readonly session: string;
  readonly id: string;
  readonly origin: Route | undefined;
  readonly lease: Lease;
  /** `ending` lasts from the end of the model's run to the last receipt. */
  phase: "waiting" | "running" | "ending" | "closed" = "waiting";
  skip: OpenRound["skip"];

  readonly #sending: Sending;
  readonly #options: OpenRoundOptions;
  readonly #abort = new AbortController();
  /** Stops the sending. `#abort` stops only the model, since a displaced round still sends. */
  readonly #cancellation = new AbortController();
  readonly #dispatch: Dispatch;
  readonly #tools: ToolMessages;
  readonly #withheld: Withheld[] = [];
  readonly #spawned: Id[] = [];
  #endings: Promise<unknown> = Promise.resolve();
  #attempt = 1;
  #degraded = false;
  #interrupted: true | undefined;
  #stopped: Stop | undefined;
  #cancelsRuns = false;

  constructor(sending: Sending, options: OpenRoundOptions) {
    const { send, destinations, policy, topic, quietSeconds, ...start } = options;
    const session = String(options.session);
    const round = String(options.round ?? crypto.randomUUID());
    this.session = session;
    this.id = round;
    this.origin = exactRoute(options.origin);
    this.lease = new Lease(sending.context, { ...start, session, round }, (why) => this.stop(why));
    this.#sending = sending;
    this.#options = options;
    this.#dispatch = new Dispatch(
      sending,
      send,
      options.leaseSeconds ?? DEFAULT_LEASE_SECONDS,
      this.#cancellation.signal,
    );
    this.#tools = new ToolMessages({
      hooks: sending.hooks,
      sentIds: sending.sentIds,
      dispatch: this.#dispatch,
      common: { session, round, destinations, policy, topic, quietSeconds },
      origin: this.origin,
      onDecision: ({ degraded, reason, announces = [] }) => {
        this.lease.noteActivity();
        this.#degraded ||= degraded ?? false;
        this.#dispatch.announces.push(...announces);
        if (reason === "cancelled") this.stop("cancelled");
      },
    });
  }

  get actions(): RoundActions {
    return {
      session: this.session,
      id: this.id,
      signal: this.#abort.signal,
      send: (message) => this.#tools.send(message),
      edit: (id, message) => this.#tools.edit(id, message),
      record: (message) => this.#tools.record(message),
      spawn: (run) => this.#spawn(run),
    };
  }

  async open(): Promise<Answer<"round-start">> {
    const { hooks, rounds } = this.#sending;
    rounds.add(this);
    const start = await this.lease.take(hooks, this.#abort.signal);
    if (this.#options.takeover && !start.degraded && !start.cancelled) rounds.displaceBy(this);
    if (start.cancelled) this.stop("cancelled");
    if (this.#stopped === "cancelled") this.skip = "cancelled";
    else if (start.inboundState === "handled") this.skip = "handled";
    // A skipped round does not count as degraded, even where it was refused the lock.
    else this.#degraded = start.degraded ?? false;
    this.phase = "running";
    if (this.skip) await this.end({});
    return start;
  }

  /** Tells the model to stop. A cancelled round also sends nothing more. */
  stop(reason: Stop): void {
    if (this.#stopped === "cancelled") return;
    this.#stopped = reason;
    if (reason === "cancelled") {
      this.#sending.context.journal.cancelled(this.#key);
      this.#cancellation.abort();
    }
    this.#abort.abort(new DOMException(`The round was ${reason}.`, "AbortError"));
  }

  /** Returns the nudge, where the round stays open for one. Once it is closed, this does nothing. */
  end(ending: Ending): Promise<string | undefined> {
    const nudge = this.#endings.then(() => this.#end(ending));
    this.#endings = nudge.catch(() => undefined);
    return nudge;
  }

  /** This does not wait for a tool or for `end`: either may be its caller, and would deadlock. */
  async cancel(keepRuns: boolean): Promise<void> {
    this.stop("cancelled");
    this.#release();
    this.#cancelsRuns ||= !keepRuns;
    await this.#cancel({ ...this.#key, runs: keepRuns ? [] : this.#spawned });
  }

  /** All that the round has done so far. An announce is in only one result, and never before the end. */
  result(nudge?: string): RoundResult {
    const { announces, notices, sent, retryAfterSeconds } = this.#dispatch;
    const isNew = (announce: Announce): boolean =>
      this.#sending.announces.take(this.session, announce);
    return {
      sent: [...sent],
      withheld: [...this.#withheld],
      notices: [...notices],
      announces: nudge === undefined ? announces.splice(0).filter(isNew) : [],
      alreadyAnswered: this.skip === "handled",
      degraded: this.#degraded,
      nudge,
      interrupted: this.#interrupted,
      stopped: this.#stopped,
      retryAfterSeconds,
    };
  }

  get #key(): { session: string; round: string } {
    return { session: this.session, round: this.id };
  }

  async #end(ending: Ending): Promise<string | undefined> {
    if (this.phase === "closed") return undefined;
    this.phase = "ending";
    let nudge: string | undefined;
    try {
      await this.#tools.settled;
      nudge = await this.#decideAndSend(ending);
      if (this.#interrupted)
        this.#sending.announces.giveBack(this.session, this.#options.announces ?? []);
      return nudge;
    } finally {
      this.phase = nudge === undefined ? "closed" : "running";
      if (nudge === undefined) this.#release();
    }
  }

  async #decideAndSend(ending: Ending): Promise<string | undefined> {
    const { origin, destinations, policy, topic, quietSeconds } = this.#options;
    this.lease.noteActivity();
    const decision = await this.#sending.hooks.endOfTurn({
      ...this.#key,
      ...ending,
      text: ending.text ?? "",
      attempt: this.#attempt++,
      origin,
      destinations,
      topic,
      quietSeconds,
      sender: this.#dispatch.sender,
      policy: { ...policy, sender: "adapter" },
    });
    this.#degraded ||= decision.degraded ?? false;
    this.#interrupted = ending.interrupted || decision.interrupted || undefined;
    this.#withheld.push(...decision.withheld);
    if (decision.withheld.some(({ reason }) => reason === "cancelled")) this.stop("cancelled");
    this.#dispatch.collect(decision);
    // A replayed answer shows each row's present state, and a row with a receipt is done with.
    const unsent = decision.deliveries.filter(hasRow).filter(({ state }) => state === "pending");
    const { session, id: round } = this;
    const messages = unsent.map(({ id, to, text }) => ({
      message: { session, id, to, text },
      round,
    }));
    await this.#dispatch.send(messages, decision);
    return decision.nudge;
  }

  async #spawn(run: Omit<Input<"spawn">, "session">): ReturnType<RoundActions["spawn"]> {
    const { session } = this;
    this.lease.noteActivity();
    this.#spawned.push(run.run);
    // A model can spawn just after its round was cancelled, and that run is cancelled too.
    if (this.#cancelsRuns) await this.#cancel({ session, runs: [run.run] });
    const origin = run.origin ?? this.origin ?? (run.replaces ? undefined : NO_CHAT);
    return this.#sending.hooks.spawn({ ...run, session, origin });
  }

  async #cancel(call: Input<"cancel">): Promise<void> {
    const decision = await this.#sending.hooks.cancel(call);
    this.#degraded ||= decision.degraded ?? false;
    this.#dispatch.collect(decision);
  }

  #release(): void {
    this.lease.stopRenewing();
    this.#sending.rounds.delete(this);
  }
}
