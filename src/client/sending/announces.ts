import type { Announce } from "../../../schema/announce.ts";
import { Recent } from "../recent.ts";
import type { Id } from "../types.ts";

const ANNOUNCES_A_RUN = 100;

/** Remembers, by run, the ids of the announces that were handed to the host. */
export class Announces {
  readonly #taken = new Recent<string[]>();

  /** Whether to run this announce: true the first time that its id is seen. */
  take(session: Id, { id, run, action }: Announce): boolean {
    const taken = this.#taken.get(session, run) ?? [];
    if (action !== "announce" || taken.includes(id)) return false;
    const ids = [...taken, id].slice(-ANNOUNCES_A_RUN);
    this.#taken.set(session, run, ids, ids.join().length);
    return true;
  }

  /** No round handled these runs after all, so the outbox's next offer of them is no repeat. */
  giveBack(session: Id, runs: readonly Id[]): void {
    for (const run of runs) this.#taken.set(session, run, []);
  }
}
