import type { Route } from "../../../schema/message.ts";
import type { Reply } from "../delivery/replies.ts";
import { deliver, type TurnEnd } from "../turns/turn-end.ts";

/** With more untold results than this, a chat gets their lines in one message, and not a flood. */
const SEPARATE_LINES = 5;

/** Sends the fallbacks of one `end-of-turn`. */
export class Fallbacks {
  readonly #turn: TurnEnd;
  readonly #gathers: boolean;
  readonly #sent = new Map<string, Reply[]>();
  readonly #gathered = new Map<string, { to: Route; lines: Set<string> }>();

  constructor(turn: TurnEnd, untoldResults: number) {
    this.#turn = turn;
    this.#gathers = untoldResults > SEPARATE_LINES;
  }

  sendOnce(to: Route, text: string): Reply[] {
    const key = JSON.stringify([to, text]);
    const replies = this.#sent.get(key) ?? deliver(this.#turn, { source: "fallback", to, text });
    this.#sent.set(key, replies);
    return replies;
  }

  sendLine(to: Route, line: string): void {
    if (!this.#gathers) {
      this.sendOnce(to, line);
      return;
    }
    const key = JSON.stringify(to);
    const lines = this.#gathered.get(key)?.lines ?? new Set();
    this.#gathered.set(key, { to, lines: lines.add(line) });
  }

  sendGathered(): void {
    for (const { to, lines } of this.#gathered.values()) this.sendOnce(to, [...lines].join("\n"));
  }
}
