import { Recent } from "../recent.ts";
import type { RoundResult } from "../round/types.ts";

/**
 * Holds what `end-of-turn` had to tell the model, until its session's next turn. The service itself
 * keeps the notices of failed sends, since it knows whether they are still true.
 */
export class Notices {
  readonly #waiting = new Recent<string[]>();

  keep(session: string, { notices = [], sent = [] }: Partial<RoundResult>): void {
    const kept = notices.filter((text) => !sent.some(({ notice }) => notice === text));
    if (kept.length > 0) this.#waiting.set(session, "notices", kept, kept.join().length);
  }

  /** Taking them empties the list. */
  take(session: string): string[] {
    const taken = this.#waiting.get(session, "notices") ?? [];
    if (taken.length > 0) this.#waiting.set(session, "notices", []);
    return taken;
  }
}
