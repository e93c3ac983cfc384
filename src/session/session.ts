import type { Call, CallOutcome, Operation } from "../../schema/call.ts";
import { limits } from "../../schema/constants.ts";
import { Refused } from "../../schema/problem.ts";
import type { SessionAddress, SessionState } from "../../schema/state.ts";
import type { Model } from "../model/model.ts";
import { type Database, unavailable } from "../store/database.ts";
import { Batch, type Ticket } from "./batch.ts";
import { Consultation } from "./consultation.ts";
import { Judging } from "./judging.ts";
import type { Log } from "./log.ts";
import { loadState, transact } from "./transact.ts";

/** A session's database, log, clock and randomness. The simulator passes in its own. */
export interface Platform {
  db: Database;
  log: Log;
  now(): number;
  /** 20 random characters. */
  nonce(): string;
  /** Runs `wake` after a delay, unless the function that it returns is called first. */
  after(milliseconds: number, wake: () => void): () => void;
  /** The model as judge. Without one, no text leaves the service. */
  judge?: Model;
}

/** The most calls, and bytes, that one commit takes from the queue. */
const BATCH_CALLS = 256;
const BATCH_BYTES = 1024 * 1024;

/**
 * Puts one session's calls in a queue, and serves them one commit at a time. A Durable Object alone
 * is no lock across an `await fetch`, and `blockConcurrencyWhile` resets the object on a throw or
 * after 30 seconds.
 */
export class SessionQueue {
  readonly #address: SessionAddress;
  readonly #platform: Platform;
  readonly #queue: Ticket[] = [];
  #waiting: Ticket[] = [];
  #cache: SessionState | undefined;
  #unanswered = { calls: 0, bytes: 0 };
  #isServing = false;
  #cancelWake: (() => void) | undefined;

  constructor(address: SessionAddress, platform: Platform) {
    this.#address = address;
    this.#platform = platform;
  }

  /** What is in memory, which must always equal a cold load of its version. */
  get cache(): SessionState | undefined {
    return this.#cache;
  }

  async call<O extends Operation>(call: Call<O>): Promise<CallOutcome<O>> {
    const load = this.#unanswered;
    if (load.calls >= limits.waitingCalls || load.bytes + call.size > limits.waitingBytes) {
      const detail = "Too many calls are waiting on this session.";
      return { refusal: { code: "session-busy", detail, retryAfterSeconds: 1 } };
    }
    load.calls += 1;
    load.bytes += call.size;
    const outcome = await new Promise<CallOutcome>((resolve) => {
      const nonce = this.#platform.nonce();
      const arrivedAt = this.#platform.now();
      this.#queue.push({ call, nonce, arrivedAt, wait: this.#waitOf(call), resolve });
      void this.#serve();
    });
    load.calls -= 1;
    load.bytes -= call.size;
    return outcome as CallOutcome<O>;
  }

  #waitOf({ body }: Call): Ticket["wait"] {
    if (!("waitSeconds" in body)) return undefined;
    return { round: body.round, until: this.#platform.now() + body.waitSeconds * 1000 };
  }

  async #serve(): Promise<void> {
    if (this.#isServing) return;
    this.#isServing = true;
    this.#cancelWake?.();
    do await this.#serveBatch(this.#take());
    while (this.#queue.length > 0);
    this.#isServing = false;
    this.#setWake();
  }

  #take(): Ticket[] {
    let bytes = 0;
    const startsWithErase = this.#queue[0]?.call.hook === "erase";
    const end = this.#queue.findIndex(({ call }, index) => {
      bytes += call.size;
      // An outbox call starts a new batch. It searches the database for what is due, and would miss
      // the uncommitted changes of any call before it in the same batch. An erase marks the stored
      // runs in its commit, so it has a batch to itself.
      const isApart = call.hook === "outbox" || call.hook === "erase" || startsWithErase;
      return index > 0 && (index === BATCH_CALLS || bytes > BATCH_BYTES || isApart);
    });
    return this.#queue.splice(0, end === -1 ? this.#queue.length : end);
  }

  async #serveBatch(tickets: Ticket[]): Promise<void> {
    const { db, log } = this.#platform;
    const address = this.#address;
    try {
      const cached = this.#cache ?? (await loadState(db, address));
      const now = this.#platform.now();
      const consultation = this.#consultationFor(tickets);
      const judging = new Judging();
      const decideOn = (known: SessionState): Batch => {
        const next = new Batch(address, known, this.#waiting, now, judging, consultation?.verdicts);
        for (const ticket of tickets) next.add(ticket);
        return next;
      };
      const sleep = (milliseconds: number): Promise<void> =>
        new Promise((wake) => this.#platform.after(milliseconds, wake));
      const { batch, state } = await transact(
        { db, sleep },
        address,
        cached,
        decideOn,
        consultation,
      );
      this.#cache = state;
      this.#waiting = batch.waiting;
      for (const { ticket, outcome, notes, fault } of batch.answered) {
        ticket.resolve(outcome);
        if (fault) log.fault(address, fault);
        for (const note of notes) log.decision(address, ticket.call.hook, note, now);
      }
    } catch (error) {
      // The commit may or may not have been applied, so only the database knows the state now.
      this.#cache = undefined;
      log.fault(address, error);
      const { refusal } = error instanceof Refused ? error : unavailable("Try again.");
      for (const ticket of [...this.#waiting.splice(0), ...tickets]) ticket.resolve({ refusal });
    }
  }

  /**
   * The model's time runs from the arrival of the batch's oldest call. Its client's timeout began
   * then, and it may already have waited for the verdicts of the batch before.
   */
  #consultationFor([oldest]: Ticket[]): Consultation | undefined {
    const { judge, log } = this.#platform;
    if (!judge || !oldest) return undefined;
    return new Consultation(judge, {
      timeLeft: () => oldest.arrivedAt + judge.timeoutMs - this.#platform.now(),
      onFault: (sentence) => log.fault(this.#address, new Refused("internal-error", sentence)),
    });
  }

  /**
   * Sets a timer to retry the waiting rounds when the first wait runs out, or the lock's lease
   * does.
   */
  #setWake(): void {
    if (this.#waiting.length === 0) return;
    const deadlines = this.#waiting.map((ticket) => ticket.wait?.until ?? 0);
    const at = Math.min(this.#cache?.session.lockUntil ?? 0, ...deadlines);
    this.#cancelWake = this.#platform.after(at - this.#platform.now(), () => void this.#serve());
  }
}
