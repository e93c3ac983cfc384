import type { Announce } from "../../../schema/announce.ts";
import type { Answer } from "../../../schema/hooks/index.ts";
import type { Next, NextRow, Sender } from "../../../schema/sending.ts";
import type { Sending } from "../context.ts";
import { toJson } from "../transport.ts";
import { Line } from "./line.ts";
import type { Batch, Outgoing, Place, Queued, Receipt, Send, Sent } from "./types.ts";

type Decided = Next & { degraded?: true };
type Consequences = Pick<Answer<"receipts">, "notice" | "withheld" | "announces">;

/** Hands the messages of one round or one drain to their lines, and collects what became of them. */
export class Dispatch {
  readonly sent: Sent[] = [];
  readonly notices: string[] = [];
  readonly announces: Announce[] = [];
  /** What to pass to the hooks. Observe mode has none, since the service must hold nothing back. */
  readonly sender: Sender | undefined;
  readonly #sending: Sending;
  readonly #send: Send;
  readonly #cancelled: AbortSignal | undefined;
  #retryAt: number | undefined;

  /** `cancelled` cuts a wait short. */
  constructor(sending: Sending, send: Send, leaseSeconds: number, cancelled?: AbortSignal) {
    this.#sending = sending;
    this.#send = send;
    this.#cancelled = cancelled;
    this.sender = sending.mode === "enforce" ? { id: sending.senderId, leaseSeconds } : undefined;
  }

  /** How long until the outbox has something for this process. */
  get retryAfterSeconds(): number | undefined {
    return this.#retryAt && Math.max(0, Math.ceil((this.#retryAt - Date.now()) / 1000));
  }

  /** Sends a decision's messages, and any rows that its `next` puts before them. */
  async send(messages: Queued[], decided: Decided): Promise<Sent[]> {
    const sent: Sent[] = [];
    const lines = new Map<string, { place: Place; own: Queued[]; first?: NextRow }>();
    const lineOf = (place: Place): { own: Queued[]; first?: NextRow } => {
      const line = lines.get(keyOf(place)) ?? { place, own: [] };
      lines.set(keyOf(place), line);
      return line;
    };
    for (const queued of messages) lineOf(queued.message).own.push(queued);
    for (const row of decided.next ?? []) lineOf(row).first = row;
    if (messages.length === 0) this.#retryIn(decided.nextInSeconds);
    await Promise.all(
      [...lines.values()].map(({ place, own, first }) =>
        this.#sendOn(place, this.#batchOf(own, decided, sent), first),
      ),
    );
    return sent;
  }

  /** Tells the service of a message that the host has sent by itself. */
  async record(message: Outgoing, receipt: Receipt): Promise<Sent> {
    const { session, id } = message;
    this.#sending.sentIds.note(message, receipt);
    const answer = await this.#sending.hooks.receipts({ session, id, ...receipt });
    return this.#keep(sentOf(message, receipt, answer));
  }

  /** Keeps what an answer asks the host to pass on to its agent. */
  collect({ notice, announces }: { notice?: string; announces: Announce[] }): void {
    if (notice) this.notices.push(notice);
    this.announces.push(...announces);
  }

  #retryIn(seconds: number | undefined): void {
    if (seconds === undefined) return;
    this.#retryAt = Math.min(this.#retryAt ?? Infinity, Date.now() + seconds * 1000);
  }

  #sendOn(place: Place, batch: Batch, first: NextRow | undefined): Promise<void> {
    const { lines } = this.#sending;
    const key = keyOf(place);
    const line = lines.get(key) ?? new Line(this.#sending, place, () => lines.delete(key));
    lines.set(key, line);
    return line.send(batch, first);
  }

  #batchOf(own: Queued[], { degraded }: Decided, sent: Sent[]): Batch {
    const unsent = new Map(own.map((queued) => [queued.message.id, queued]));
    const report = ({ message, isDraft }: Queued, receipt: Receipt, answer: Consequences): void => {
      unsent.delete(message.id);
      const one = sentOf(message, receipt, answer);
      // A draft that fails is no loss, since the finished text follows.
      sent.push(isDraft ? one : this.#keep(one));
    };
    return {
      unsent,
      send: this.#send,
      sender: this.sender,
      signal: this.#cancelled,
      isLocal: degraded === true || !this.sender,
      waitsUntil: Date.now() + this.#sending.rateLimitWaitSeconds * 1000,
      // The service has the last word, as when a `retry` comes after the row's hour.
      report: (queued, receipt, { state, ...answer }) =>
        report(queued, state === "pending" ? receipt : { ...receipt, state }, answer),
      leave: (seconds) => {
        this.#retryIn(seconds);
        const nothing = { withheld: [], announces: [] };
        for (const queued of unsent.values()) report(queued, { state: "retry" }, nothing);
      },
    };
  }

  #keep(sent: Sent): Sent {
    this.sent.push(sent);
    this.collect(sent);
    return sent;
  }
}

function keyOf({ session, to }: Place): string {
  return toJson([session, to.channelType, to.platformId, to.threadId]);
}

function sentOf(message: Outgoing, receipt: Receipt, consequences: Consequences): Sent {
  const { state, platformMessageId, error } = receipt;
  const { notice, withheld, announces } = consequences;
  return { ...message, state, platformMessageId, error, notice, withheld, announces };
}
