import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { sameChat } from "../../../schema/routes.ts";
import type { Client, Route } from "../../client/index.ts";
import type { Sending, Sent, Verdict } from "./api.ts";
import type { ExpectedSends } from "./expected.ts";
import { fingerprint, visibleText } from "./fingerprint.ts";
import type { SessionQueue } from "./queue.ts";
import { ShortList } from "./short-list.ts";
import type { Turn } from "./turns.ts";

const WAIT_FOR_TWIN_MS = 4_000;

/** A send whose outcome is not yet known. */
interface Flight {
  id: string;
  turn: Turn;
  to: Route;
  print: string;
  endsTurn: boolean;
  landed: Promise<void>;
  land(): void;
}

/** Has each send of a turn judged, and reports what became of it. */
export class Sends {
  readonly #client: Client;
  readonly #queue: SessionQueue;
  readonly #expected: ExpectedSends;
  readonly #flights = new ShortList<Flight>();

  constructor(client: Client, queue: SessionQueue, expected: ExpectedSends) {
    this.#client = client;
    this.#queue = queue;
    this.#expected = expected;
  }

  /** Undefined lets the message go as it is. */
  async judge(to: Route, { content: text, metadata }: Sending): Promise<Verdict | undefined> {
    const print = fingerprint(text);
    const files = metadata?.mediaUrls ?? [];
    const expected = this.#expected.take(to, print);
    // With no text and no file it is something that this hook does not show, such as a location.
    if (!expected?.turn || (text.trim() === "" && files.length === 0)) return undefined;

    const { turn, source, isPlain, isFinal } = expected;
    const endsTurn = isFinal && (source !== "tool" || sameChat(to, turn.origin));
    // A repeat is better than OpenClaw's notice that the turn has failed.
    const isNeeded = (): boolean => endsTurn && turn.owesFinal;
    const isUnwanted = isPlain && files.length === 0 && turn.unwanted.includes(print);
    if (isUnwanted && !isNeeded()) return cancel("duplicate");

    const flight = await this.#takeOff({ turn, to, print, endsTurn });
    const { session, round } = turn;
    const kind = isPlain ? "chat" : "card";
    // The gateway's clock also gives each run's `endedAt`, and a call may be made up after an outage.
    const sentAt = new Date().toISOString();
    const message = { session, round, id: flight.id, to, kind, text, files, sentAt } as const;
    const decision = await this.#queue.run(session, () => this.#client.messages(message));
    if (decision.action === "send") return rewrite(text, decision.text ?? text);
    if (decision.reason === "duplicate" && isNeeded()) return rewrite(text, visibleText(text));
    this.#land(flight);
    return cancel(decision.reason);
  }

  async report(to: Route, { content, success, messageId }: Sent): Promise<void> {
    const [flight] = this.#flightsOf(to, fingerprint(content));
    if (!flight) return;
    const { turn, id, endsTurn } = flight;
    const { session } = turn;
    if (success && endsTurn) turn.owesFinal = false;
    const state = success ? "delivered" : "failed";
    const receipt = { session, id, state, platformMessageId: messageId || undefined } as const;
    const stored = this.#queue.run(session, () => this.#client.receipts(receipt));
    this.#land(flight);
    await stored;
  }

  #flightsOf(to: Route, print: string): Flight[] {
    return this.#flights.items().filter((one) => one.print === print && sameChat(one.to, to));
  }

  /** Tools run side by side, and only a send that has arrived makes its twin a duplicate. */
  async #takeOff(send: Omit<Flight, "id" | "landed" | "land">): Promise<Flight> {
    const twin = this.#flightsOf(send.to, send.print).at(-1);
    let land = (): void => {};
    const landed = new Promise<void>((resolve) => {
      land = resolve;
    });
    const flight = { ...send, id: randomUUID(), landed, land };
    this.#flights.add(flight);
    if (twin) await Promise.race([twin.landed, sleep(WAIT_FOR_TWIN_MS, undefined, { ref: false })]);
    return flight;
  }

  #land(flight: Flight): void {
    this.#flights.remove((other) => other === flight);
    flight.land();
  }
}

function cancel(reason = "withheld"): Verdict {
  return { cancel: true, cancelReason: `replyonce: ${reason}` };
}

/** Returning an unchanged text would undo another plugin's rewrite. */
function rewrite(text: string, cleaned: string): Verdict | undefined {
  return cleaned.trim() === text.trim() ? undefined : { content: cleaned };
}
