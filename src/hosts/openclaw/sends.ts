import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { sameChat } from "../../../schema/routes.ts";
import type { Client, Route } from "../../client/index.ts";
import type { MessageSent, Sending, SendVerdict } from "./api.ts";
import type { ExpectedSends } from "./expected.ts";
import type { FanOuts } from "./fan-outs.ts";
import { fingerprint, visibleText } from "./fingerprint.ts";
import type { CallQueue } from "./queue.ts";
import { ShortList } from "./short-list.ts";
import type { GatewayTurn } from "./turns.ts";

const WAIT_FOR_COPY_MS = 4_000;

/** A send whose outcome is not yet known. */
interface PendingSend {
  id: string;
  turn: GatewayTurn;
  to: Route;
  print: string;
  endsTurn: boolean;
  finished: Promise<void>;
  finish(): void;
}

interface SendsOptions {
  client: Client;
  queue: CallQueue;
  expected: ExpectedSends;
  fanOuts: FanOuts;
}

/** Has each send of a turn judged, and reports what became of it. */
export class Sends {
  readonly #parts: SendsOptions;
  readonly #pending = new ShortList<PendingSend>();

  constructor(parts: SendsOptions) {
    this.#parts = parts;
  }

  /** Undefined lets the message go as it is. */
  async judge(to: Route, { content: text, metadata }: Sending): Promise<SendVerdict | undefined> {
    const print = fingerprint(text);
    const files = metadata?.mediaUrls ?? [];
    const expected = this.#parts.expected.take(to, print);
    // With no text and no file it is something that this hook does not show, such as a location.
    if (!expected?.turn || (text.trim() === "" && files.length === 0)) return undefined;

    const { client, queue, fanOuts } = this.#parts;
    const { turn, source, isPlain, isFinal } = expected;
    const endsTurn = isFinal && (source !== "tool" || sameChat(to, turn.origin));
    // Let a repeat through if the turn needs a final reply. Otherwise OpenClaw tells the user that
    // the turn has failed, which is worse.
    const isNeeded = (): boolean => endsTurn && turn.owesFinal;
    const isUnwanted = isPlain && files.length === 0 && turn.unwanted.includes(print);
    if (isUnwanted && !isNeeded()) {
      if (source === "fallback" && turn.announce) fanOuts.noteCancelled(turn.announce.run);
      return cancel("duplicate");
    }
    // Only this hook shows which chat a tool call really sends to.
    const { lastCall } = turn;
    if (source === "tool" && lastCall && lastCall.id === expected.owner) {
      lastCall.isSendToChat = sameChat(to, turn.origin);
    }

    const pending = await this.#begin({ turn, to, print, endsTurn });
    const { session, round } = turn;
    const kind = isPlain ? "chat" : "card";
    // Give the time here, so that it comes from the same clock as each run's `endedAt`, and stays
    // right if the call is made later, after an outage.
    const sentAt = new Date().toISOString();
    const message = { session, round, id: pending.id, to, kind, text, files, sentAt } as const;
    const decision = await queue.run(session, () => client.messages(message));
    if (decision.action === "send") return rewrite(text, decision.text ?? text);
    if (decision.reason === "duplicate" && isNeeded()) return rewrite(text, visibleText(text));
    this.#finish(pending);
    return cancel(decision.reason);
  }

  async report(to: Route, { content, success, messageId }: MessageSent): Promise<void> {
    const [pending] = this.#pendingWith(to, fingerprint(content));
    if (!pending) return;
    const { turn, id, endsTurn } = pending;
    const { session } = turn;
    if (success && endsTurn) turn.owesFinal = false;
    const state = success ? "delivered" : "failed";
    const receipt = { session, id, state, platformMessageId: messageId || undefined } as const;
    const { client, queue } = this.#parts;
    const stored = queue.run(session, () => client.receipts(receipt));
    this.#finish(pending);
    await stored;
  }

  #pendingWith(to: Route, print: string): PendingSend[] {
    return this.#pending.items().filter((one) => one.print === print && sameChat(one.to, to));
  }

  /**
   * Registers a send as under way. If the same text is already under way to this chat, as with
   * parallel tool calls, it waits for that outcome first: only a send that has arrived makes this
   * one a duplicate.
   */
  async #begin(send: Omit<PendingSend, "id" | "finished" | "finish">): Promise<PendingSend> {
    const copy = this.#pendingWith(send.to, send.print).at(-1);
    let finish = (): void => {};
    const finished = new Promise<void>((resolve) => {
      finish = resolve;
    });
    const pending = { ...send, id: randomUUID(), finished, finish };
    this.#pending.add(pending);
    if (copy)
      await Promise.race([copy.finished, sleep(WAIT_FOR_COPY_MS, undefined, { ref: false })]);
    return pending;
  }

  #finish(pending: PendingSend): void {
    this.#pending.remove((other) => other === pending);
    pending.finish();
  }
}

function cancel(reason = "withheld"): SendVerdict {
  return { cancel: true, cancelReason: `replyonce: ${reason}` };
}

/** Returning an unchanged text would undo another plugin's rewrite. */
function rewrite(text: string, cleaned: string): SendVerdict | undefined {
  return cleaned.trim() === text.trim() ? undefined : { content: cleaned };
}
