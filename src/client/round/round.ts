import type { Announce } from "../../../schema/announce.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import type { Route, Withheld } from "../../../schema/message.ts";
import { hasRow } from "../aliases.ts";
import type { Parts } from "../context.ts";
import { exactRoute } from "../degraded/routes.ts";
import { Dispatch } from "../sending/dispatch.ts";
import type { Id } from "../types.ts";
import { Lease, type Stop } from "./lease.ts";
import { NO_CHAT } from "./open-rounds.ts";
import { ToolMessages } from "./tools.ts";
import type { OpenRound, OpenRoundOptions, RoundActions, RoundResult } from "./types.ts";

/** One turn, from the lock to the last receipt. */
export class ClientRound {
  readonly session: string;
  readonly id: string;
  readonly origin: Route | undefined;
  readonly lease: Lease;
  /** `ending` lasts from the end of the model's run to the last receipt. */
  phase: "waiting" | "running" | "ending" | "closed" = "waiting";
  skip: OpenRound["skip"];
  inboundState: OpenRound["inboundState"] = "new";

  readonly #parts: Parts;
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
  #stopped: Stop | undefined;
  #cancelsRuns = false;

  constructor(parts: Parts, options: OpenRoundOptions) {
    const { send, destinations, policy, ...start } = options;
    const session = String(options.session);
    const round = String(options.round ?? crypto.randomUUID());
    this.session = session;
    this.id = round;
    this.origin = exactRoute(options.origin);
    this.lease = new Lease(parts.context, { ...start, session, round }, (why) => this.stop(why));
    this.#parts = parts;
    this.#options = options;
    this.#dispatch = new Dispatch(parts, send, this.#cancellation.signal);
    this.#tools = new ToolMessages({
      ...parts,
      dispatch: this.#dispatch,
      session,
      round,
      origin: this.origin,
      policy,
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

  async open(): Promise<void> {
    const { hooks, rounds } = this.#parts;
    rounds.add(this);
    const start = await this.lease.take(hooks, this.#abort.signal);
    if (this.#options.takeover && !start.degraded && !start.cancelled) rounds.displaceBy(this);
    this.inboundState = start.inboundState;
    if (start.cancelled) this.stop("cancelled");
    if (this.#stopped === "cancelled") this.skip = "cancelled";
    else if (start.inboundState === "handled") this.skip = "handled";
    // A skipped round does not count as degraded, even where it was refused the lock.
    else this.#degraded = start.degraded ?? false;
    this.phase = "running";
    if (this.skip) await this.end("");
  }

  /** Tells the model to stop. A cancelled round also sends nothing more. */
  stop(reason: Stop): void {
    if (this.#stopped === "cancelled") return;
    this.#stopped = reason;
    if (reason === "cancelled") {
      this.#parts.context.journal.cancelled(this.#key);
      this.#cancellation.abort();
    }
    this.#abort.abort(new DOMException(`The round was ${reason}.`, "AbortError"));
  }

  /** Returns the nudge, where the round stays open for one. Once it is closed, this does nothing. */
  end(text: string, interrupted?: true): Promise<string | undefined> {
    const nudge = this.#endings.then(() => this.#end(text, interrupted));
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
      this.#parts.announces.take(this.session, announce);
    return {
      sent: [...sent],
      withheld: [...this.#withheld],
      notices: [...notices],
      announces: nudge === undefined ? announces.splice(0).filter(isNew) : [],
      alreadyAnswered: this.skip === "handled",
      degraded: this.#degraded,
      nudge,
      stopped: this.#stopped,
      retryAfterSeconds,
    };
  }

  get #key(): { session: string; round: string } {
    return { session: this.session, round: this.id };
  }

  async #end(text: string, interrupted?: true): Promise<string | undefined> {
    if (this.phase === "closed") return undefined;
    this.phase = "ending";
    let nudge: string | undefined;
    try {
      await this.#tools.settled;
      nudge = await this.#decideAndSend(text, interrupted);
      if (interrupted) this.#parts.announces.giveBack(this.session, this.#options.announces ?? []);
      return nudge;
    } finally {
      this.phase = nudge === undefined ? "closed" : "running";
      if (nudge === undefined) this.#release();
    }
  }

  async #decideAndSend(text: string, interrupted?: true): Promise<string | undefined> {
    const { origin, destinations, policy } = this.#options;
    this.lease.noteActivity();
    const decision = await this.#parts.hooks.endOfTurn({
      ...this.#key,
      text,
      attempt: this.#attempt++,
      origin,
      destinations,
      interrupted,
      policy: { ...policy, sender: "adapter" },
    });
    this.#degraded ||= decision.degraded ?? false;
    this.#withheld.push(...decision.withheld);
    if (decision.withheld.some(({ reason }) => reason === "cancelled")) this.stop("cancelled");
    this.#dispatch.collect(decision);
    // A replayed answer shows each row's present state, and a row with a receipt is done with.
    const unsent = decision.deliveries.filter(hasRow).filter(({ state }) => state === "pending");
    const messages = unsent.map(({ id, to, text }) => ({ ...this.#key, id, to, text }));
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
    return this.#parts.hooks.spawn({ ...run, session, origin });
  }

  async #cancel(call: Input<"cancel">): Promise<void> {
    const decision = await this.#parts.hooks.cancel(call);
    this.#degraded ||= decision.degraded ?? false;
    this.#dispatch.collect(decision);
  }

  #release(): void {
    this.lease.stopRenewing();
    this.#parts.rounds.delete(this);
  }
}
