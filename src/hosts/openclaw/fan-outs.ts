// In a fan-out the plugin cancels OpenClaw's own send of each child's text, so that the parent can
// give one answer. OpenClaw never offers those results again, and a plugin cannot wake a parent for
// a chosen chat. So whatever the parent has not told in the end, the plugin must send by itself:
// the findings where OpenClaw would have sent them, and otherwise one line.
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
/** In an outage, nobody can say whether the parent has told a result. */
export const OUTAGE_LINE = "A task has ended. If I have not told you its result, ask me for it.";

/** Results that are to be told, or else sent. */
export interface Owed {
  session: string;
  runs: string[];
  origin?: Route;
  /** The round whose turn was to tell them. It is still open. */
  round?: string;
}

type WithAnnounces = Pick<Decision<"end-of-turn">, "announces">;

interface FanOutsOptions {
  /** It enforces in either mode. */
  client: Client;
  queue: CallQueue;
  chats: Chats;
  /** Whether a turn is running, which may yet tell the results. */
  isBusy(session: string): boolean;
  /** Lets a timer's task send after a change of settings. */
  outlasting<T>(task: () => T): () => T;
  warn(message: string): void;
}

/** A result of a fan-out. Its text is kept in case the service is down when it is due. */
interface Kept extends Pick<Owed, "session" | "origin"> {
  group?: string;
  text: string;
  /** OpenClaw tried to send this text to the user, and the plugin stopped it. */
  wasCancelled?: boolean;
}

export class FanOuts {
  readonly #parts: FanOutsOptions;
  /** By run. */
  readonly #kept = new Map<string, Kept>();

  constructor(parts: FanOutsOptions) {
    this.#parts = parts;
  }

  /**
   * Keeps a result that waits for its siblings. If it is still waiting when the service's hold
   * ends, it is settled alone.
   */
  wait(run: string, kept: Kept): void {
    if (this.#kept.has(run)) return;
    this.#kept.set(run, kept);
    const { session, origin } = kept;
    this.#after(HOLD_MS, async () => {
      if (this.#kept.has(run)) await this.#settleIfIdle({ session, origin, runs: [run] });
    });
  }

  noteCancelled(run: string): void {
    const kept = this.#kept.get(run);
    if (kept) kept.wasCancelled = true;
  }

  /** Call it with the runs of a group's last announce. The group's other results have been told. */
  keepOnly(group: string, runs: readonly string[]): void {
    for (const [run, kept] of this.#kept) {
      if (kept.group === group && !runs.includes(run)) this.#kept.delete(run);
    }
  }

  /** Whether a result of this session has been kept back, and may still be untold. */
  hasKept(session: string): boolean {
    return this.#keptOf(session).length > 0;
  }

  #keptOf(session: string): [run: string, kept: Kept][] {
    return [...this.#kept].filter(([, kept]) => kept.session === session);
  }

  settleSoon(owed: Owed): void {
    this.#after(GRACE_MS, () => this.#settleIfIdle(owed));
  }

  /** Takes on the announces in a hook's answer, since OpenClaw will run no turn for them. */
  takeOver(session: string, answer: WithAnnounces & { observed?: WithAnnounces }): void {
    // Observe mode shows no announces, but results from before the switch may be among them.
    const { announces } = answer.observed && this.hasKept(session) ? answer.observed : answer;
    for (const { action, parent, runs, origin } of announces) {
      if (action === "announce" && !parent) this.settleSoon({ session, runs, origin });
    }
  }

  async #settleIfIdle(owed: Owed): Promise<void> {
    if (this.#parts.isBusy(owed.session)) this.settleSoon(owed);
    else await this.#settle(owed);
  }

  /** Ends a round with no text, so that only what has reached the chat can count as telling. */
  async #settle({ session, runs, origin, round = randomUUID() }: Owed): Promise<void> {
    const { client, queue } = this.#parts;
    const policy = { sender: "adapter", maxLength: MAX_LENGTH } as const;
    const showFindings = this.#keptOf(session).flatMap(([run, kept]) =>
      kept.wasCancelled ? [run] : [],
    );
    const call = { session, round, origin, announces: runs, showFindings, policy };
    const ending = await queue.run(session, async () => {
      const first = await client.endOfTurn(call);
      return first.action === "nudge" ? client.endOfTurn({ ...call, attempt: 2 }) : first;
    });
    if (ending.degraded) return this.#sendKept(session, round);
    // A result whose hold has only now ended comes back as an announce, and is not settled yet.
    const due = ending.announces.flatMap((announce) => announce.runs);
    for (const run of runs) if (!due.includes(run)) this.#kept.delete(run);
    this.takeOver(session, ending);
    for (const { id, to, text } of ending.deliveries.filter(hasRow)) {
      await this.#send(session, id, to, text);
    }
  }

  /**
   * Sends all that the session has kept, and not only the results that were being checked. Once the
   * service is back it settles their whole group, and nobody is there to send what it answers.
   */
  async #sendKept(session: string, round: string): Promise<void> {
    const results = this.#keptOf(session);
    for (const [run] of results) this.#kept.delete(run);
    const alreadySent = new Set<string>();
    for (const [, { origin: to, text: findings, wasCancelled }] of results) {
      const whole = wasCancelled ? findings : OUTAGE_LINE;
      const key = JSON.stringify([to, whole]);
      if (!to || findings === "" || alreadySent.has(key)) continue;
      alreadySent.add(key);
      for (const text of split(whole, MAX_LENGTH)) {
        // The service hears of this send later, and then does not ask for the result again.
        const message = { session, round, id: randomUUID(), to, text };
        await this.#parts.queue.run(session, () => this.#parts.client.messages(message));
        await this.#send(session, message.id, to, text);
      }
    }
  }

  /** Sends a row, and reports what became of it. */
  async #send(session: string, id: string, to: Route, text: string): Promise<void> {
    const { client, chats, warn } = this.#parts;
    const error = await chats.send(to, text).then(() => undefined, String);
    if (error) warn("replyonce: a subagent's result could not be sent to its chat.");
    await client.receipts({ session, id, state: error ? "unknown" : "delivered", error });
  }

  #after(ms: number, task: () => Promise<void>): void {
    // A rejection that nothing handles would end the gateway.
    const run = (): Promise<void> =>
      task().catch(() => this.#parts.warn("replyonce: a fan-out's results could not be checked."));
    setTimeout(this.#parts.outlasting(run), ms).unref();
  }
}
