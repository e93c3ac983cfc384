import type { Answer, Input } from "../../../schema/hooks/index.ts";
import type { Row } from "../../../schema/message.ts";
import type { Sender } from "../../../schema/sending.ts";
import type { Id } from "../types.ts";

/**
 * A message for the platform. Pass `id` on where the platform takes an idempotency key.
 *
 * @example
 * const send = ({ to, text, payload }: Outgoing) => chat.post(to.platformId, text, payload);
 */
export type Outgoing = Pick<Row, "id" | "to" | "text"> &
  Partial<Pick<Row, "kind" | "files" | "operation" | "edits" | "payload">> & {
    session: string;
    /** For an edit: the platform's id of the message to rewrite, where `send` reported one. */
    editsPlatformMessageId?: string;
  };

/**
 * What the platform said. `state` defaults to `delivered`.
 *
 * @example
 * const limited: SendResult = { state: "retry", afterSeconds: 3 };
 */
export type SendResult = Partial<Omit<Input<"receipts">, "session" | "id" | "try" | "sender">>;

/**
 * Sends one message. Return `failed` or `retry` only where it definitely did not arrive. A throw
 * counts as `unknown`, or as `retry` for a rate limit or a connection that was never made.
 *
 * @example
 * const send: Send = async ({ to, text }) => {
 *   const posted = await chat.post(to.platformId, text);
 *   return { platformMessageId: posted.id };
 * };
 */
export type Send = (message: Outgoing) => Promise<SendResult | undefined> | Promise<void>;

/**
 * What became of one message. After `failed` it may have a `notice` for the model, the texts that
 * were `withheld` because of it, and `announces` for the results that it was to tell.
 *
 * @example
 * const lost = result.sent.filter(({ state }: Sent) => state === "failed");
 */
export type Sent = Outgoing &
  Pick<Answer<"receipts">, "notice" | "withheld" | "announces"> & {
    /** `retry`: it waits in the outbox. */
    state: Receipt["state"];
    platformMessageId?: Id;
    error?: string;
  };

/** What the client tells the service of one try at sending. */
export interface Receipt {
  state: "delivered" | "failed" | "unknown" | "retry";
  afterSeconds?: number;
  platformMessageId?: Id;
  error?: string;
}

/**
 * The fields of `outbox`, and how its messages are sent.
 *
 * @example
 * await client.drainOutbox({ session, send });
 */
export type DrainOptions = Omit<Input<"outbox">, "sender"> & {
  send: Send;
  /** How long a row stays with this process if it dies. Default: 30. */
  leaseSeconds?: number;
};

/**
 * What a drain sent, and what it leaves for the host to do.
 *
 * @example
 * const { retryAfterSeconds } = await client.drainOutbox({ send });
 * if (retryAfterSeconds !== undefined) setTimeout(recover, retryAfterSeconds * 1000);
 */
export interface DrainResult {
  sent: Sent[];
  /** Completions that are due. Run a round for each, with its `prompt`, `origin` and `runs`. */
  announces: Answer<"outbox">["announces"];
  /** A rate limit left messages in the outbox. Drain it again after this long. */
  retryAfterSeconds?: number;
}

/** A message that waits to be sent. */
export interface Queued {
  message: Outgoing;
  round?: string;
  /** The service's number for this try. Absent where the client sends without being told to. */
  try?: number;
  isDraft?: boolean;
}

/** The messages that one decision has for one line. */
export interface Batch {
  /** By id, in order. */
  unsent: Map<string, Queued>;
  send: Send;
  sender: Sender | undefined;
  signal: AbortSignal | undefined;
  /** The client decided them, so no outbox can take them over. */
  isLocal: boolean;
  waitsUntil: number;
  /** Takes a message's last receipt, and the service's answer to it. */
  report(queued: Queued, receipt: Receipt, answer: Answer<"receipts">): void;
  /** Leaves the unsent messages to the outbox, which has more to do after that many seconds. */
  leave(seconds: number | undefined): void;
}

/** Names a line. */
export type Place = Pick<Outgoing, "session" | "to">;
