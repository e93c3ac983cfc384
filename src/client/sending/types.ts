import type { Answer, Input } from "../../../schema/hooks/index.ts";
import type { Row } from "../../../schema/message.ts";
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
export type SendResult = Partial<Omit<Input<"receipts">, "session" | "id">>;

/**
 * Sends one message. Return `failed` or `retry` only where it surely did not arrive. A throw
 * counts as `unknown`.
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
export type DrainOptions = Input<"outbox"> & { send: Send };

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
