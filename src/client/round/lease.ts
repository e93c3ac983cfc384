import { limits } from "../../../schema/constants.ts";
import type { Input } from "../../../schema/hooks/index.ts";
import type { ClientContext } from "../context.ts";
import { isRefusal } from "../error.ts";
import { DEFAULT_LEASE_SECONDS, renewEvery } from "../renewals.ts";
import type { Decision, OpenHooks } from "../types.ts";

/** A model that hangs, or a round that is never ended, must not keep the lock for ever. */
const IDLE_SECONDS = 900;

type Start = Input<"round-start">;
type LeaseOptions = Start & { idleSeconds?: number };
export type Stop = "cancelled" | "displaced";

/** A round's hold on its session's lock. It is short, and renewed for as long as the host lives. */
export class Lease {
  readonly #context: ClientContext;
  readonly #start: Start;
  readonly #milliseconds: number;
  readonly #idleMilliseconds: number;
  readonly #onStop: (reason: Stop) => void;
  #heldUntil = 0;
  #activeAt = 0;
  #stopRenewing: (() => void) | undefined;

  constructor(context: ClientContext, options: LeaseOptions, onStop: (reason: Stop) => void) {
    const { idleSeconds = IDLE_SECONDS, ...start } = options;
    const leaseSeconds = start.leaseSeconds ?? DEFAULT_LEASE_SECONDS;
    this.#context = context;
    this.#start = { ...start, leaseSeconds };
    this.#milliseconds = leaseSeconds * 1000;
    this.#idleMilliseconds = idleSeconds * 1000;
    this.#onStop = onStop;
  }

  get isHeld(): boolean {
    return Date.now() < this.#heldUntil;
  }

  /** Starts the round. Another round that is running the same message is waited for to its end. */
  async take(hooks: OpenHooks, signal: AbortSignal): Promise<Decision<"round-start">> {
    let decision = await hooks.roundStart(this.#start);
    while (decision.inboundState === "running" && !signal.aborted) {
      decision = await hooks.roundStart({ ...this.#start, waitSeconds: limits.waitSeconds });
    }
    if (!decision.degraded) this.#heldUntil = Date.now() + this.#milliseconds;
    // A refused round must not renew, because a renewal could start it late. If a twin had answered
    // by then, the service would assume that this host knew, and would let a second answer through.
    const { session, round } = this.#start;
    if (!this.#context.journal.round(session, round).wasRefused) this.#keepRenewing();
    return decision;
  }

  noteActivity(): void {
    this.#activeAt = Date.now();
  }

  stopRenewing(): void {
    this.#stopRenewing?.();
    this.#stopRenewing = undefined;
  }

  #keepRenewing(): void {
    this.noteActivity();
    this.#stopRenewing = renewEvery(this.#milliseconds / 1000, async () => {
      if (Date.now() - this.#activeAt > this.#idleMilliseconds) this.stopRenewing();
      else await this.#renew();
    });
  }

  /** A repeated `round-start` renews the lease, and tells of a cancel by another process. */
  async #renew(): Promise<void> {
    const { connection, transport } = this.#context;
    const call = { ...this.#start, waitSeconds: 0, takeover: false };
    const askedAt = Date.now();
    const { answer, error } = await connection.attempt("round-start", call, (deadline) =>
      transport.post("round-start", call, deadline),
    );
    if (!this.#stopRenewing) return;
    if (answer) this.#heldUntil = askedAt + this.#milliseconds;
    if (answer?.cancelled) this.#onStop("cancelled");
    if (!error || !isRefusal(error)) return;
    // Where the lease had lapsed in an outage, nobody meant to displace this round, so it goes on.
    if (error.code === "round-in-progress" && this.isHeld) this.#onStop("displaced");
    this.#heldUntil = 0;
    this.stopRenewing();
  }
}
