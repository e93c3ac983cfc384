// Decides the calls that share one commit, in order, each on the changes of those before it.

import type { Call, CallOutcome } from "../../schema/call.ts";
import type { Verdicts } from "../../schema/judge.ts";
import type { Changes, Lookups, SessionAddress, SessionState } from "../../schema/state.ts";
import { openRoundId } from "../../schema/views.ts";
import type { Note } from "../decide/draft.ts";
import { type DecidedCall, decide } from "../decide/index.ts";
import { onlyLive, whatIsLive } from "../decide/live.ts";
import { addLookups, noLookups, putAll } from "../decide/state.ts";
import type { Judging } from "./judging.ts";

/** A call in the session's queue, with the function that answers it. */
export interface Ticket {
  call: Call;
  nonce: string;
  arrivedAt: number;
  /** For a `round-start` that may wait: the round that wants the lock, and for how long. */
  wait?: { round: string; until: number };
  resolve: (outcome: CallOutcome) => void;
}

export interface Answered {
  ticket: Ticket;
  outcome: CallOutcome;
  notes: Note[];
  /** What a rule threw. */
  fault?: unknown;
}

/** A call that changes more records than this takes many times as long as a usual one. */
const MANY_RECORDS = 200;

export class Batch {
  readonly answered: Answered[] = [];
  readonly lookups: Lookups = noLookups();
  readonly judging: Judging;
  /** The `round-start` calls that are still waiting for the lock, in order of arrival. */
  waiting: Ticket[];
  hasLargeCall = false;
  readonly #address: SessionAddress;
  readonly #now: number;
  readonly #verdicts: Verdicts | undefined;
  #state: SessionState;
  #changes: Omit<Changes, "session"> | undefined;

  constructor(
    address: SessionAddress,
    state: SessionState,
    waiting: Ticket[],
    now: number,
    judging: Judging,
    verdicts?: Verdicts,
  ) {
    this.waiting = waiting;
    this.#address = address;
    this.#now = now;
    this.judging = judging;
    judging.startPass();
    this.#verdicts = verdicts;
    this.#state = { ...state, records: putAll({}, state.records) };
    this.#admitWaiting();
  }

  add(ticket: Ticket): void {
    this.#decide(ticket);
    // This call may have freed the lock. Offer it to the waiting rounds now, before a later call
    // can take it.
    this.#admitWaiting();
  }

  /** Returns the changes to commit, if any, and the state to cache once they are stored. */
  finish(): { changes?: Changes; state: SessionState } {
    if (!this.#changes) return { state: onlyLive(this.#state) };
    const { session: last, records } = this.#state;
    const session = { ...last, version: last.version + 1, live: whatIsLive(this.#state) };
    return { changes: { ...this.#changes, session }, state: onlyLive({ session, records }) };
  }

  #admitWaiting(): void {
    const { waiting } = this;
    this.waiting = [];
    for (const ticket of waiting) {
      const holder = openRoundId(this.#state.session, this.#now);
      const isBlocked = holder !== undefined && holder !== ticket.wait?.round;
      if (isBlocked && this.#mayWait(ticket)) this.waiting.push(ticket);
      else this.#decide(ticket);
    }
  }

  #mayWait(ticket: Ticket): boolean {
    return ticket.wait !== undefined && this.#now < ticket.wait.until;
  }

  #decide(ticket: Ticket): void {
    let decision: DecidedCall;
    try {
      decision = decide(this.#state, ticket.call, {
        now: this.#now,
        nonce: ticket.nonce,
        judge: this.judging.judgeFor(ticket),
        verdicts: this.#verdicts,
      });
    } catch (fault) {
      // One call's fault must not fail those that share its commit.
      const refusal = { code: "internal-error", detail: "The call could not be decided." } as const;
      this.answered.push({ ticket, outcome: { refusal }, notes: [], fault });
      return;
    }
    const { outcome, changes, lookups, notes } = decision;
    addLookups(this.lookups, lookups);
    if (changes) this.#apply(changes);
    const isLockedOut = "refusal" in outcome && outcome.refusal.code === "round-in-progress";
    if (isLockedOut && this.#mayWait(ticket)) this.waiting.push(ticket);
    else this.answered.push({ ticket, outcome, notes });
  }

  #apply({ session, records, erase }: Changes): void {
    if (erase) {
      this.#state = { ...this.#state, session, records: {} };
      this.#changes = { records: {}, erase };
      return;
    }
    const count = Object.values(records).reduce((sum, { size }) => sum + size, 0);
    this.hasLargeCall ||= count > MANY_RECORDS;
    this.#state.session = { ...session, name: this.#address.name };
    this.#changes ??= { records: {}, erase };
    putAll(this.#state.records, records);
    putAll(this.#changes.records, records);
  }
}
