const MAX_CALLS = 2_000;
const MAX_CHARACTERS = 8_000_000;

export interface MissedCall {
  session: string;
  characters: number;
  replay(deadline: number): Promise<unknown>;
}

/** Calls that were decided locally, oldest first, until the service has them too. */
export class Backlog {
  readonly #calls = new Set<MissedCall>();
  #characters = 0;

  get isEmpty(): boolean {
    return this.#calls.size === 0;
  }

  add(call: MissedCall): void {
    this.#calls.add(call);
    this.#characters += call.characters;
    for (const oldest of this.#calls) {
      if (this.#calls.size <= MAX_CALLS && this.#characters <= MAX_CHARACTERS) break;
      this.#remove(oldest);
    }
  }

  /**
   * Replays one session's calls, or all, and throws at the first that fails. Two callers may replay
   * the same call: its key makes that harmless, whereas a lock could outlive a Worker's request.
   */
  async replay(session: string | undefined, deadline: number): Promise<void> {
    for (const call of this.#calls) {
      if (session !== undefined && call.session !== session) continue;
      await call.replay(deadline);
      this.#remove(call);
    }
  }

  has(session: string): boolean {
    return [...this.#calls].some((call) => call.session === session);
  }

  drop(session: string): void {
    for (const call of this.#calls) if (call.session === session) this.#remove(call);
  }

  #remove(call: MissedCall): void {
    if (this.#calls.delete(call)) this.#characters -= call.characters;
  }
}
