import type { Announce } from "../../../schema/announce.ts";
import { limits } from "../../../schema/constants.ts";
import { sameChat } from "../../../schema/routes.ts";
import type { Parts } from "../context.ts";
import { dismissRow } from "../fail-open/delivery.ts";
import { attempt, pause } from "./attempt.ts";
import type { Outgoing, Receipt, Send, Sent } from "./types.ts";

const TRIES_IN_PLACE = 4;
/** A drain that is following `more` must not be offered the same message again at once. */
const SHORTEST_RETRY_SECONDS = 1;
const CANCELLED: Receipt = { state: "failed", error: "Not sent: the round was cancelled" };

type OfRound = Outgoing & { round?: string };

/** How long a rate limit may be waited out before the outbox takes over. */
interface Patience {
  until: number;
  hasOutbox: boolean;
}

/** Sends the messages of one round, or of one page of the outbox: in order, and each id once. */
export class Dispatch {
  readonly sent: Sent[] = [];
  readonly notices: string[] = [];
  readonly announces: Announce[] = [];
  readonly #parts: Parts;
  readonly #send: Send;
  readonly #cancelled: AbortSignal | undefined;
  readonly #self = Symbol();
  #retryAt: number | undefined;

  /** `cancelled` cuts a wait for a rate limit short. */
  constructor(parts: Parts, send: Send, cancelled?: AbortSignal) {
    this.#parts = parts;
    this.#send = send;
    this.#cancelled = cancelled;
  }

  /** How long until the outbox offers all that was left to it. */
  get retryAfterSeconds(): number | undefined {
    return this.#retryAt && Math.max(0, Math.ceil((this.#retryAt - Date.now()) / 1000));
  }

  /** Leaves out the ids that were handled before. A `degraded` decision's messages have no rows. */
  async send(messages: OfRound[], { degraded }: { degraded?: true } = {}): Promise<Sent[]> {
    const { courier, mode, rateLimitWaitSeconds } = this.#parts;
    const hasOutbox = mode === "enforce" && !degraded;
    const patience = { until: Date.now() + rateLimitWaitSeconds * 1000, hasOutbox };
    // All are claimed at once, or a drain could send part 3 while part 2 waits here.
    const claimed = new Set(messages.filter((message) => courier.claim(message)));
    const sent: Sent[] = [];
    for (const message of messages) {
      const { round, ...outgoing } = message;
      if (!claimed.has(message)) await this.#repeatReceipt(outgoing);
      else sent.push(await this.report(outgoing, await this.#sendOne(message, patience)));
    }
    return sent;
  }

  /** Tells the service what became of a message. */
  async report(message: Outgoing, receipt: Receipt): Promise<Sent> {
    const { hooks, context, courier, lines } = this.#parts;
    const { session, id } = message;
    courier.settle(message, receipt);
    const answer = await hooks.receipts({ session, id, ...receipt });
    // The service takes the tenth `retry` as `failed`.
    const isOverruled = receipt.state === "retry" && answer.state !== "pending";
    const state = isOverruled ? (answer.state as Sent["state"]) : receipt.state;
    if (state === "retry") this.#leaveToOutbox(message, receipt.afterSeconds ?? 0);
    else lines.leave(message);
    // The user asked to stop this message, so it does not belong on the attention list.
    if (receipt === CANCELLED) await dismissRow(context, session, id);

    const { platformMessageId, error } = receipt;
    const { withheld, announces } = answer;
    const notice = receipt === CANCELLED ? undefined : answer.notice;
    const sent = { ...message, state, platformMessageId, error, notice, withheld, announces };
    this.sent.push(sent);
    this.collect(sent);
    return sent;
  }

  /** Keeps what an answer asks the host to pass on to its agent. */
  collect({ notice, announces }: { notice?: string; announces: Announce[] }): void {
    if (notice) this.notices.push(notice);
    this.announces.push(...announces);
  }

  async #sendOne({ round, ...message }: OfRound, { until, hasOutbox }: Patience): Promise<Receipt> {
    const { context, lines } = this.#parts;
    const isCancelled = (): boolean => context.journal.isCancelled(message.session, round);
    if (isCancelled()) return CANCELLED;
    const behind = hasOutbox ? lines.secondsBehind(message, this.#self) : undefined;
    if (behind !== undefined) return { state: "retry", afterSeconds: behind };
    lines.advanceTo(message);

    for (let tries = 1; !isCancelled(); tries++) {
      const receipt = await attempt(this.#send, this.#withEditTarget(message));
      const { state, afterSeconds = 0 } = receipt;
      if (state !== "retry") return receipt;
      if (hasOutbox && (tries >= TRIES_IN_PLACE || Date.now() + afterSeconds * 1000 >= until)) {
        return { ...receipt, afterSeconds: Math.max(afterSeconds, SHORTEST_RETRY_SECONDS) };
      }
      // With no outbox, the message is tried here as many times as the outbox would have tried it.
      if (tries >= limits.retries) return { state: "failed", error: receipt.error };
      await pause(afterSeconds, this.#cancelled);
    }
    return CANCELLED;
  }

  /** Adds the platform's id of the edited message, but only in its own chat: ids repeat across chats. */
  #withEditTarget(message: Outgoing): Outgoing {
    if (message.edits === undefined || message.editsPlatformMessageId) return message;
    const target = this.#parts.courier.recall(message.session, message.edits);
    if (!target || !sameChat(target.to, message.to)) return message;
    return { ...message, editsPlatformMessageId: target.receipt?.platformMessageId?.toString() };
  }

  #leaveToOutbox(message: Outgoing, seconds: number): void {
    this.#parts.lines.join(message, seconds, this.#self);
    this.#retryAt = Math.max(this.#retryAt ?? 0, Date.now() + seconds * 1000);
  }

  /** A message that was sent is offered again only because its receipt never arrived. */
  async #repeatReceipt({ session, id }: Outgoing): Promise<void> {
    const receipt = this.#parts.courier.recall(session, id)?.receipt;
    if (receipt) await this.#parts.hooks.receipts({ session, id, ...receipt });
  }
}
