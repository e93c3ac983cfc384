// In a fan-out the plugin cancels OpenClaw's own send of each child's text, so that the parent can
// give one answer. OpenClaw never offers those results again, and a plugin cannot wake a parent for
// a chosen chat. So whatever the parent has not told in the end, the plugin must send by itself.
import { randomUUID } from "node:crypto";
import { limits } from "../../../schema/constants.ts";
import { hasRow } from "../../client/aliases.ts";
import type { Client, Decision, Route } from "../../client/index.ts";
import { split } from "../../text/split.ts";
import type { Chats } from "./chats.ts";
import type { CallQueue } from "./queue.ts";

/** OpenClaw sends a turn's final text after the turn has ended, and that text may tell a result. */
export const GRACE_MS = 15_000;
export const HOLD_MS = limits.holdSeconds * 1000 + GRACE_MS;
/** Discord's limit, which is the lowest among the common channels. */
const MAX_LENGTH = 2_000;

/** Results that are to be told, or else sent. */
export interface Owed {
  session: string;
  runs: string[];
  origin?: Route;
  /** The round whose turn was to tell them. It is still open. */
  round?: string;
}

interface FanOutsOptions {
  client: Client;
  queue: CallQueue;
  chats: Chats;
  /** Whether a turn is running, which may yet tell the results. */
  isBusy(session: string): boolean;
  warn(message: string): void;
}

export class FanOuts {
  readonly #parts: FanOutsOptions;
  /** The text of each run whose send was cancelled, in case the service is down when it is due. */
  readonly #findings = new Map<string, string>();

  constructor(parts: FanOutsOptions) {
    this.#parts = parts;
  }

  /**
   * Keeps a result that waits for its siblings. If it is still waiting when the service's hold
   * ends, it is settled alone.
   */
  wait({ session, origin }: Omit<Owed, "runs">, run: string, findings: string): void {
    if (this.#findings.has(run)) return;
    this.#findings.set(run, findings);
    this.#after(HOLD_MS, async () => {
      if (this.#findings.has(run)) await this.#settle({ session, origin, runs: [run] });
      this.#findings.delete(run);
    });
  }

  settleSoon(owed: Owed): void {
    this.#after(GRACE_MS, async () => {
      if (this.#parts.isBusy(owed.session)) return this.settleSoon(owed);
      await this.#settle(owed);
      for (const run of owed.runs) this.#findings.delete(run);
    });
  }

  /** Takes on the announces in a hook's answer, since OpenClaw will run no turn for them. */
  takeOver(session: string, announces: Decision<"end-of-turn">["announces"]): void {
    if (this.#parts.client.mode === "observe") return;
    for (const { action, parent, runs, origin } of announces) {
      if (action === "announce" && !parent) this.settleSoon({ session, runs, origin });
    }
  }

  /** Ends a round with no text, so that only what has reached the chat can count as telling. */
  async #settle({ session, runs, origin, round = randomUUID() }: Owed): Promise<void> {
    const { client, queue } = this.#parts;
    const policy = { sender: "adapter", maxLength: MAX_LENGTH } as const;
    const call = { session, round, origin, announces: runs, policy };
    const ending = await queue.run(session, async () => {
      const first = await client.endOfTurn(call);
      return first.action === "nudge" ? client.endOfTurn({ ...call, attempt: 2 }) : first;
    });
    this.takeOver(session, ending.announces);
    for (const { id, to, text } of ending.deliveries.filter(hasRow)) {
      const error = await this.#send(to, text);
      await client.receipts({ session, id, state: error ? "unknown" : "delivered", error });
    }
    if (!ending.degraded || !origin) return;
    const texts = runs.flatMap((run) => this.#findings.get(run) || []);
    for (const part of texts.flatMap((text) => split(text, MAX_LENGTH))) {
      await this.#send(origin, part);
    }
  }

  /** Gives the error, if there was one. */
  async #send(to: Route, text: string): Promise<string | undefined> {
    try {
      await this.#parts.chats.send(to, text);
      return undefined;
    } catch (error) {
      this.#parts.warn("replyonce: a subagent's result could not be sent to its chat.");
      return String(error);
    }
  }

  #after(ms: number, task: () => Promise<void>): void {
    // A rejection that nothing handles would end the gateway.
    const run = (): Promise<void> =>
      task().catch(() => this.#parts.warn("replyonce: a fan-out's results could not be checked."));
    setTimeout(run, ms).unref();
  }
}
