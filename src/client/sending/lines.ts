import { limits } from "../../../schema/constants.ts";
import { Recent } from "../recent.ts";
import { toJson } from "../transport.ts";
import type { Outgoing } from "./types.ts";

interface Line {
  /** The messages that wait in the outbox, oldest first. */
  ids: string[];
  /** When the outbox will offer the last of them. */
  until: number;
  /** The `Dispatch` that added the last of them. */
  sender: symbol;
}

/** For each route that met a rate limit, the messages that no later one may overtake. */
export class Lines {
  readonly #lines = new Recent<Line>();

  /**
   * How long a message must wait behind earlier ones, or undefined where it may go. Once their wait
   * is over, another process may have sent them, so they hold back only the `Dispatch` that left them.
   */
  secondsBehind(message: Outgoing, sender: symbol): number | undefined {
    const line = this.#lineOf(message);
    if (!line || (line.ids[0] ?? message.id) === message.id) return undefined;
    const seconds = (line.until - Date.now()) / 1000;
    return seconds > 0 || line.sender === sender ? Math.max(0, seconds) : undefined;
  }

  /** Call this once the service has the `retry` receipt, so that no later message is due sooner. */
  join(message: Outgoing, seconds: number, sender: symbol): void {
    const { ids = [], until = 0 } = this.#lineOf(message) ?? {};
    this.#set(message, {
      ids: ids.includes(message.id) ? ids : [...ids, message.id].slice(-limits.parts),
      until: Math.max(until, Date.now() + seconds * 1000),
      sender,
    });
  }

  /** Forgets the messages ahead of one that is about to be tried. */
  advanceTo(message: Outgoing): void {
    const line = this.#lineOf(message);
    const index = line?.ids.indexOf(message.id) ?? -1;
    if (line) this.#set(message, { ...line, ids: index < 0 ? [] : line.ids.slice(index) });
  }

  leave(message: Outgoing): void {
    const line = this.#lineOf(message);
    if (line) this.#set(message, { ...line, ids: line.ids.filter((id) => id !== message.id) });
  }

  #lineOf(message: Outgoing): Line | undefined {
    return this.#lines.get(message.session, keyOf(message));
  }

  #set(message: Outgoing, line: Line): void {
    this.#lines.set(message.session, keyOf(message), line, line.ids.join().length);
  }
}

function keyOf({ to }: Outgoing): string {
  return toJson([to.channelType, to.platformId, to.threadId]);
}
